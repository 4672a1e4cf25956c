from typing import get_args

from vidcause.planning import reasons
from vidcause.plugins import folder_name, method_name
from vidcause.whyact.clipset import GATHERED
from vidcause.whyact.visual import Kind

REASONS = reasons.settings_of(CONFIG)
VISUAL_MODELS = {kind: model_file(REASONS.visual.model_for(kind)) for kind in get_args(Kind)}
# What an offline run needs fetched.
WHYACT_FETCH = ["results/whyact/reasons_fetched.txt"] if CONFIG.has_whyact else []


def reason_method(wildcards):
    return checked(REASONS.method, method_name(wildcards.method))


def text_models(names):
    return [model_file(model) for name in names for model in REASONS.method(name).model_names]


def chat_models(methods):
    is_asked = any(map(REASONS.language_model_for, methods))
    return [model_file(name) for name in REASONS.language_model.local_models if is_asked]


TEXT_MODELS = text_models(REASONS.scored_methods)


def clip_descriptions(kinds):
    return [file for kind in kinds for file in shard_files(checkpoints.list_footage.get().output[0], kind)]


def located_footage(wildcards):
    return located_shard(Path(checkpoints.list_footage.get().output[0]), wildcards.shard, "videos")


def footage_downloads(wildcards):
    return download_files(checkpoints.list_footage.get().output[0], "videos") if REASONS.visual_kinds else []


localrules:
    fetch_whyact_annotations,
    gather_clips,
    list_footage,
    fetch_footage,
    fetch_reason_inputs,
    predict_reasons,
    evaluate_reasons,


rule fetch_whyact_annotations:
    output:
        out=reasons.PUBLISHED,
    log:
        "results/logs/whyact/fetch_whyact_annotations.log",
    retries: 0
    params:
        downloads=lambda wildcards: CONFIG.download.folder,
    script:
        JOB


rule gather_clips:
    input:
        annotations=lambda wildcards: checked(reasons.annotation_files, CONFIG),
        mined=reasons.mined_table(CONFIG),
    output:
        clips=GATHERED,
        answers="results/whyact/test_answers.json",
    log:
        "results/logs/whyact/gather_clips.log",
    script:
        JOB


checkpoint list_footage:
    input:
        clips=GATHERED,
    output:
        out=str(reasons.PLAN),
    log:
        "results/logs/whyact/list_footage.log",
    params:
        folder=lambda wildcards: REASONS.video_folder,
        shard_size=CONFIG.shard_size,
    script:
        JOB


rule fetch_footage:
    input:
        shard=shard_file(reasons.PLAN, "{shard}"),
        clips=GATHERED,
        models=[VISUAL_MODELS[kind] for kind in REASONS.visual_kinds],
    output:
        out=shard_file(reasons.PLAN, "{shard}", "videos"),
    log:
        "results/logs/whyact/fetch_footage/{shard}.log",
    retries: 0
    threads: DOWNLOAD_CORES
    resources:
        youtube=1,
    params:
        kinds=REASONS.visual_kinds,
        precision=REASONS.precision,
        download=CONFIG.download,
    script:
        JOB


rule fetch_reason_inputs:
    input:
        annotations=lambda wildcards: checked(reasons.annotation_files, CONFIG),
        models=[
            *TEXT_MODELS,
            *chat_models(map(REASONS.method, REASONS.methods)),
            *(VISUAL_MODELS[kind] for kind in REASONS.visual_kinds),
        ],
        shards=footage_downloads,
    output:
        out="results/whyact/reasons_fetched.txt",
    log:
        "results/logs/whyact/fetch_reason_inputs.log",
    script:
        JOB


rule describe_clips:
    input:
        shard=located_footage,
        clips=GATHERED,
        model=lambda wildcards: VISUAL_MODELS[wildcards.kind],
    output:
        out=shard_file(reasons.PLAN, "{shard}", "{kind}"),
    log:
        "results/logs/whyact/describe_clips/{shard}.{kind}.log",
    wildcard_constraints:
        kind="|".join(VISUAL_MODELS),
    threads: ALL_CORES
    resources:
        gpu=GPUS,
    params:
        precision=REASONS.precision,
        allow_missing=CONFIG.download.allow_missing,
    script:
        JOB


rule score_reasons:
    input:
        clips=GATHERED,
        models=lambda wildcards: [model_file(name) for name in reason_method(wildcards).model_names],
        descriptions=lambda wildcards: clip_descriptions(reason_method(wildcards).sees),
        chat_model=lambda wildcards: chat_models([reason_method(wildcards)]),
    output:
        out="results/whyact/scores/{method}.parquet",
    log:
        "results/logs/whyact/score_reasons/{method}.log",
    wildcard_constraints:
        method=r"[\w.]+",
    threads: lambda wildcards: ALL_CORES if reasons.is_heavy(reason_method(wildcards)) else 1
    resources:
        gpu=lambda wildcards: GPUS * reason_method(wildcards).wants_gpu,
    params:
        settings=lambda wildcards: reasons.scoring_settings(reason_method(wildcards)),
        version=lambda wildcards: reason_method(wildcards).version,
        language_model=lambda wildcards: REASONS.language_model_for(reason_method(wildcards)),
        precision=REASONS.precision,
        markers=lambda wildcards: REASONS.mentions.markers,
        min_confidence=lambda wildcards: REASONS.visual.min_confidence * ("objects" in reason_method(wildcards).sees),
    script:
        JOB


rule predict_reasons:
    input:
        clips=GATHERED,
        scores=[f"results/whyact/scores/{folder_name(name)}.parquet" for name in REASONS.scored_methods],
        models=list(dict.fromkeys(TEXT_MODELS)),
    output:
        predictions="results/whyact/predictions.parquet",
        fitted="results/whyact/fitted.json",
    log:
        "results/logs/whyact/predict_reasons.log",
    params:
        settings=lambda wildcards: reasons.all_settings(REASONS),
        versions=[REASONS.method(name).version for name in REASONS.run_methods],
    script:
        JOB


rule evaluate_reasons:
    input:
        clips=GATHERED,
        answers="results/whyact/test_answers.json",
        predictions="results/whyact/predictions.parquet",
        fitted="results/whyact/fitted.json",
        descriptions=lambda wildcards: clip_descriptions(REASONS.visual_kinds),
    output:
        out="results/whyact/metrics.json",
    log:
        "results/logs/whyact/evaluate_reasons.log",
    params:
        dataset=lambda wildcards: checked(reasons.dataset_name, CONFIG),
        methods=list(REASONS.methods),
    script:
        JOB

from vidcause.whyact.settings import METHODS as REASON_METHODS
from vidcause.whyact import networks, visual
from vidcause.whyact.methods import fusion
from vidcause.planning import reasons as reason_inputs

REASONS = reason_inputs.settings_of(CONFIG)
REASON_CLIPS = "results/whyact/study.json"
FOOTAGE_PLAN = str(reason_inputs.PLAN)
TEXT_MODELS = {method: list(map(model_file, REASONS.text_models(method))) for method in REASON_METHODS}
VISUAL_MODELS = {kind: model_file(REASONS.visual.model_for(kind)) for kind in ("objects", "captions", "features")}
# What an offline run needs fetched.
WHYACT_FETCH = ["results/whyact/reasons_fetched.txt"] if CONFIG.has_whyact else []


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
        reason_inputs.PUBLISHED,
    log:
        "results/logs/whyact/fetch_whyact_annotations.log",
    retries: 0
    params:
        downloads=str(CONFIG.download.folder),
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.fetch_whyact_annotations --downloads {params.downloads:q} --out {output:q}"
        " --log {log:q}"


rule gather_clips:
    input:
        annotations=lambda wildcards: checked(reason_inputs.annotation_files, CONFIG),
        mined=reason_inputs.mined_table(CONFIG),
    output:
        study=REASON_CLIPS,
        answers="results/whyact/test_answers.json",
    log:
        "results/logs/whyact/gather_clips.log",
    params:
        version=networks.SCORES_VERSION,
        watch=lambda wildcards: checked(reason_inputs.watch_annotations, CONFIG),
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.gather_clips --annotations {input.annotations:q} --mined {input.mined:q}"
        " --study {output.study:q} --answers {output.answers:q} --log {log:q}"


checkpoint list_footage:
    input:
        REASON_CLIPS,
    output:
        FOOTAGE_PLAN,
    log:
        "results/logs/whyact/list_footage.log",
    params:
        folder=str(REASONS.video_folder or ""),
        watch=lambda wildcards: checked(project.watch_inputs, [REASONS.video_folder]),
        shard_size=CONFIG.shard_size,
        round=lambda wildcards: plan_round(reason_inputs.PLAN),
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.list_footage --study {input:q} --folder {params.folder:q}"
        " --shard-size {params.shard_size:q} --plan-round {params.round:q} --out {output:q} --log {log:q}"


rule fetch_footage:
    input:
        shard=shard_file(reason_inputs.PLAN, "{shard}"),
        study=REASON_CLIPS,
        models=[VISUAL_MODELS[kind] for kind in REASONS.visual_kinds],
    output:
        shard_file(reason_inputs.PLAN, "{shard}", "videos"),
    log:
        "results/logs/whyact/fetch_footage/{shard}.log",
    retries: 0
    resources:
        youtube=1,
    params:
        kinds=REASONS.visual_kinds,
        precision=REASONS.precision,
        download=DOWNLOAD_RESULT,
        version=visual.VERSION,
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.fetch_footage --shard {input.shard:q} --study {input.study:q}"
        " --kinds {params.kinds:q} --models {input.models:q} --precision {params.precision:q}"
        " --download {DOWNLOAD:q} --out {output:q} --log {log:q}"


rule fetch_reason_inputs:
    input:
        lambda wildcards: checked(reason_inputs.annotation_files, CONFIG),
        [TEXT_MODELS[method] for method in REASONS.scored_methods],
        [VISUAL_MODELS[kind] for kind in REASONS.visual_kinds],
        footage_downloads,
    output:
        "results/whyact/reasons_fetched.txt",
    log:
        "results/logs/whyact/fetch_reason_inputs.log",
    shell:
        "date >{output:q} 2>{log:q}"


rule describe_clips:
    input:
        shard=located_footage,
        study=REASON_CLIPS,
        model=lambda wildcards: VISUAL_MODELS[wildcards.kind],
    output:
        shard_file(reason_inputs.PLAN, "{shard}", "{kind}"),
    log:
        "results/logs/whyact/describe_clips/{shard}.{kind}.log",
    wildcard_constraints:
        kind="|".join(VISUAL_MODELS),
    threads: ALL_CORES
    resources:
        gpu=GPUS,
    params:
        precision=REASONS.precision,
        allow_missing=str(CONFIG.download.allow_missing),
        version=visual.VERSION,
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.describe_clips --shard {input.shard:q} --study {input.study:q}"
        " --kind {wildcards.kind:q} --model {input.model:q} --precision {params.precision:q}"
        " --allow-missing {params.allow_missing:q} --out {output:q} --log {log:q}"


rule score_reasons:
    input:
        study=REASON_CLIPS,
        models=lambda wildcards: TEXT_MODELS[wildcards.method],
        descriptions=lambda wildcards: clip_descriptions(REASON_METHODS[wildcards.method][1]),
    output:
        "results/whyact/scores/{method}.parquet",
    log:
        "results/logs/whyact/score_reasons/{method}.log",
    wildcard_constraints:
        method="|".join(REASON_METHODS),
    threads: ALL_CORES
    resources:
        gpu=GPUS,
    params:
        settings=lambda wildcards: REASONS.scoring(wildcards.method),
        versions=(networks.SCORES_VERSION, fusion.VERSION),
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.score_reasons --method {wildcards.method:q} --study {input.study:q}"
        " --settings {params.settings:q} --models {input.models:q} --descriptions {input.descriptions:q}"
        " --out {output:q} --log {log:q}"


rule predict_reasons:
    input:
        study=REASON_CLIPS,
        scores=expand("results/whyact/scores/{method}.parquet", method=REASONS.scored_methods),
        models=TEXT_MODELS["fusion"] if "fusion" in REASONS.methods else [],
    output:
        predictions="results/whyact/predictions.parquet",
        fitted="results/whyact/fitted.json",
    log:
        "results/logs/whyact/predict_reasons.log",
    params:
        fusion=lambda wildcards: REASONS.fusion.model_dump_json(),
        watch=lambda wildcards: checked(reason_inputs.watch_coefficients, CONFIG),
        version=fusion.VERSION,
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.predict_reasons --study {input.study:q} --scores {input.scores:q}"
        " --fusion {params.fusion:q} --models {input.models:q} --out {output.predictions:q}"
        " --fitted {output.fitted:q} --log {log:q}"


rule evaluate_reasons:
    input:
        study=REASON_CLIPS,
        answers="results/whyact/test_answers.json",
        predictions="results/whyact/predictions.parquet",
        fitted="results/whyact/fitted.json",
        descriptions=lambda wildcards: clip_descriptions(REASONS.visual_kinds),
    output:
        "results/whyact/metrics.json",
    log:
        "results/logs/whyact/evaluate_reasons.log",
    params:
        dataset=lambda wildcards: checked(reason_inputs.dataset_name, CONFIG),
        methods=REASONS.methods,
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.evaluate_reasons --study {input.study:q} --answers {input.answers:q}"
        " --predictions {input.predictions:q} --fitted {input.fitted:q} --descriptions {input.descriptions:q}"
        " --dataset {params.dataset:q} --methods {params.methods:q} --out {output:q} --log {log:q}"

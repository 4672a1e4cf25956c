from vidcause.planning.changeit import DEMO_RECORD, MAIN, Study

STUDY = Study(CONFIG)
if workflow.is_main_process and CONFIG.changeit.categories:
    checked(STUDY.warn_of_stray_labels)


def study(wildcards):
    return STUDY if wildcards.run == MAIN else checked(lambda: STUDY.ablations[wildcards.run])


def ask(question):
    """A rule's input or parameter: `question(study, category)`."""
    return lambda wildcards: checked(question, study(wildcards), wildcards.get("category"))


def encoder_files(wildcards):
    return [model_file(name) for name in checked(study(wildcards).encoders_of, wildcards.category)]


def plan_of(wildcards):
    return Path(checkpoints.list_videos.get(run=wildcards.run, category=wildcards.category).output.plan)


wildcard_constraints:
    run=r"changeit|ablations/[\w-]+",
    category=r"[\w-]+",


localrules:
    draw_demo,
    list_videos,
    download_videos,
    collect_videos,


rule draw_demo:
    output:
        record=DEMO_RECORD,
    log:
        "results/logs/changeit/draw_demo.log",
    script:
        JOB


checkpoint list_videos:
    input:
        ask(lambda study, _: study.made_inputs),
    output:
        plan="results/{run}/{category}/plan.json",
    log:
        "results/logs/{run}/{category}/list_videos.log",
    priority: 1  # a bad source should show now, not after days of downloads
    retries: 0
    resources:
        youtube=1,
    params:
        sources=ask(lambda study, name: study.category(name).videos),
        examples=ask(lambda study, name: study.category(name).examples),
        annotations=ask(lambda study, name: study.category(name).annotations),
        video_folder=ask(lambda study, _: study.settings.video_folder),
        max_videos=ask(lambda study, _: study.settings.max_videos),
        annotated=ask(lambda study, _: study.annotated_sources if study.settings.max_videos else []),
        spared=ask(Study.spared),
        shard_size=ask(lambda study, _: study.config.shard_size),
        download=CONFIG.download,
    script:
        JOB


rule download_videos:
    input:
        shard="results/{run}/{category}/shards/{shard}.json",
        models=encoder_files,
    output:
        manifest="results/{run}/{category}/shards/{shard}.download.json",
    log:
        "results/logs/{run}/{category}/download_videos.{shard}.log",
    retries: 0
    threads: DOWNLOAD_CORES
    resources:
        youtube=1,
    params:
        options=ask(lambda study, _: study.encoding()),
        download=CONFIG.download,
    script:
        JOB


rule encode_videos:
    input:
        shard=lambda wildcards: located_shard(plan_of(wildcards), wildcards.shard, "download"),
        models=encoder_files,
    output:
        manifest="results/{run}/{category}/shards/{shard}.encode.json",
    log:
        "results/logs/{run}/{category}/encode_videos.{shard}.log",
    threads: ALL_CORES
    resources:
        gpu=GPUS,
    params:
        options=ask(lambda study, _: study.encoding()),
    script:
        JOB


rule collect_videos:
    input:
        plan=plan_of,
        shards=lambda wildcards: shard_files(plan_of(wildcards), "encode"),
    output:
        videos="results/{run}/{category}/videos.parquet",
    log:
        "results/logs/{run}/{category}/collect_videos.log",
    params:
        held_out=lambda wildcards: checked(study(wildcards).held_out, wildcards.category, plan_of(wildcards)),
    script:
        JOB


rule import_features:
    input:
        ask(lambda study, _: study.made_inputs),
    output:
        videos="results/{run}/{category}/videos.parquet",
        plan="results/{run}/{category}/plan.json",
        guides="results/{run}/{category}/guides.safetensors",
        relevance="results/{run}/{category}/relevance.parquet",
    log:
        "results/logs/{run}/{category}/import_features.log",
    wildcard_constraints:
        category="|".join(checked(lambda: STUDY.own_features)) or "(?!)",
    params:
        options=ask(Study.importing),
        held_out=ask(Study.own_held_out),
    script:
        JOB

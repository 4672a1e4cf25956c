from vidcause.planning.changeit import DEMO_VIDEOS, MAIN, Study

STUDY = Study(CONFIG)


def study(wildcards):
    return STUDY if wildcards.run == MAIN else checked(lambda: STUDY.ablations[wildcards.run])


def ask(question):
    """A rule's input or parameter: `question(study, category)`, as JSON if it is a group of settings."""

    def answer(wildcards):
        value = checked(question, study(wildcards), wildcards.get("category"))
        return value.model_dump_json() if hasattr(value, "model_dump_json") else value

    return answer


def encoder_files(wildcards):
    return [model_file(name) for name in study(wildcards).encoders]


def plan_of(wildcards):
    return Path(checkpoints.list_videos.get(run=wildcards.run, category=wildcards.category).output[0])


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
        directory(DEMO_VIDEOS),
    log:
        "results/logs/changeit/draw_demo.log",
    params:
        version=1,
    shell:
        "{PYTHON:q} -m vidcause.changeit.demo --out {output:q} --log {log:q}"


checkpoint list_videos:
    input:
        ask(lambda study, _: study.made_inputs),
    output:
        "results/{run}/{category}/plan.json",
    log:
        "results/logs/{run}/{category}/list_videos.log",
    retries: 0
    resources:
        youtube=1,
    params:
        options=ask(Study.listing),
        watch=ask(Study.watch_sources),
        download=DOWNLOAD_RESULT,
        # Not from `output`: Snakemake ignores changes in a parameter that takes it.
        round=lambda wildcards: plan_round(Path(f"results/{wildcards.run}/{wildcards.category}/plan.json")),
    shell:
        "{PYTHON:q} -m vidcause.changeit.listing --options {params.options:q} --plan-round {params.round:q}"
        " --download {DOWNLOAD:q} --out {output:q} --log {log:q}"


rule download_videos:
    input:
        shard="results/{run}/{category}/shards/{shard}.json",
        models=encoder_files,
    output:
        "results/{run}/{category}/shards/{shard}.download.json",
    log:
        "results/logs/{run}/{category}/download_videos.{shard}.log",
    retries: 0
    resources:
        youtube=1,
    params:
        options=ask(lambda study, _: study.encoding()),
        download=DOWNLOAD_RESULT,
    shell:
        "{PYTHON:q} -m vidcause.changeit.fetch --shard {input.shard:q} --models {input.models:q}"
        " --options {params.options:q} --download {DOWNLOAD:q} --out {output:q} --log {log:q}"


rule encode_videos:
    input:
        shard=lambda wildcards: located_shard(plan_of(wildcards), wildcards.shard, "download"),
        models=encoder_files,
    output:
        "results/{run}/{category}/shards/{shard}.encode.json",
    log:
        "results/logs/{run}/{category}/encode_videos.{shard}.log",
    threads: ALL_CORES
    resources:
        gpu=GPUS,
    params:
        options=ask(lambda study, _: study.encoding()),
    shell:
        "{PYTHON:q} -m vidcause.changeit.encode --shard {input.shard:q} --models {input.models:q}"
        " --options {params.options:q} --out {output:q} --log {log:q}"


rule collect_videos:
    input:
        plan=plan_of,
        shards=lambda wildcards: shard_files(plan_of(wildcards), "encode"),
    output:
        "results/{run}/{category}/videos.parquet",
    log:
        "results/logs/{run}/{category}/collect_videos.log",
    params:
        held_out=lambda wildcards: json.dumps(checked(study(wildcards).held_out, plan_of(wildcards))),
    shell:
        "{PYTHON:q} -m vidcause.changeit.collect --shards {input.shards:q} --held-out {params.held_out:q}"
        " --out {output:q} --log {log:q}"

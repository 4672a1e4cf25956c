from typing import get_args

from vidcause.planning.changeit import LEARNED, ON_DEVICE
from vidcause.changeit.settings import MethodName
from vidcause.planning.project import watch_inputs


def videos_of(study, category):
    """An ablation reads the main run's videos, unless it changes them."""
    return f"results/{MAIN if study.shares_videos(STUDY, category) else study.run}/{category}/videos.parquet"


def guides_of(study, category):
    return f"results/{MAIN if study.shares_guides(STUDY, category) else study.run}/{category}/guides.safetensors"


def method_files(study, category):
    names = ("predictions.parquet", "seconds.parquet", "weights.safetensors", "training.json")
    return [f"results/{study.run}/{category}/{method}/{name}" for method in study.methods(category) for name in names]


wildcard_constraints:
    method="|".join(get_args(MethodName)),


localrules:
    evaluate_category,
    average_categories,


rule embed_guides:
    input:
        models=encoder_files,
    output:
        "results/{run}/{category}/guides.safetensors",
    log:
        "results/logs/{run}/{category}/embed_guides.log",
    params:
        options=ask(Study.guiding),
        watch=ask(lambda study, category: watch_inputs([study.category(category).exemplars])),
    shell:
        "{PYTHON:q} -m vidcause.changeit.guides --models {input.models:q} --options {params.options:q}"
        " --out {output:q} --log {log:q}"


rule score_relevance:
    input:
        videos=ask(videos_of),
        guides=ask(guides_of),
    output:
        "results/{run}/{category}/relevance.parquet",
    log:
        "results/logs/{run}/{category}/score_relevance.log",
    params:
        options=ask(lambda study, _: study.relevance()),
    shell:
        "{PYTHON:q} -m vidcause.changeit.relevance --videos {input.videos:q} --guides {input.guides:q}"
        " --options {params.options:q} --out {output:q} --log {log:q}"


rule train_method:
    input:
        videos=ask(videos_of),
        guides=ask(guides_of),
        relevance="results/{run}/{category}/relevance.parquet",
        models=encoder_files,
    output:
        "results/{run}/{category}/{method}/predictions.parquet",
        "results/{run}/{category}/{method}/seconds.parquet",
        "results/{run}/{category}/{method}/weights.safetensors",
        "results/{run}/{category}/{method}/training.json",
    log:
        "results/logs/{run}/{category}/train_method.{method}.log",
    threads: lambda wildcards: ALL_CORES if wildcards.method in LEARNED else 1
    resources:
        gpu=lambda wildcards: GPUS if wildcards.method in ON_DEVICE else 0,
    params:
        options=lambda wildcards: study(wildcards).method(wildcards.category, wildcards.method).model_dump_json(),
        watch=lambda wildcards: watch_inputs(
            [study(wildcards).method(wildcards.category, wildcards.method).annotations]
        ),
        folder=subpath(output[0], parent=True),
    shell:
        "{PYTHON:q} -m vidcause.changeit.train --name {wildcards.method:q} --videos {input.videos:q}"
        " --relevance {input.relevance:q} --guides {input.guides:q} --models {input.models:q}"
        " --options {params.options:q} --out {params.folder:q} --log {log:q}"


rule evaluate_category:
    input:
        videos=ask(videos_of),
        methods=ask(method_files),
    output:
        metrics="results/{run}/{category}/metrics.json",
        predictions="results/{run}/{category}/predictions.parquet",
        labels="results/{run}/{category}/truth.parquet",
    log:
        "results/logs/{run}/{category}/evaluate_category.log",
    params:
        options=ask(Study.evaluation),
        watch=ask(lambda study, category: watch_inputs([study.category(category).annotations])),
    shell:
        "{PYTHON:q} -m vidcause.changeit.evaluate --videos {input.videos:q} --options {params.options:q}"
        " --predictions {output.predictions:q} --labels {output.labels:q} --out {output.metrics:q} --log {log:q}"


rule average_categories:
    input:
        ask(lambda study, _: [f"results/{study.run}/{name}/metrics.json" for name in study.categories]),
    output:
        "results/{run}/metrics.json",
    log:
        "results/logs/{run}/average_categories.log",
    params:
        sheet=ask(lambda study, _: json.dumps(list(study.sheet))),
    shell:
        "{PYTHON:q} -m vidcause.changeit.summary --categories {input:q} --sheet {params.sheet:q}"
        " --out {output:q} --log {log:q}"

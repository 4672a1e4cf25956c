from vidcause.planning.changeit import is_small
from vidcause.plugins import method_name

videos_of = ask(lambda study, name: study.videos_file(name, STUDY))
guides_of = ask(lambda study, name: study.guides_file(name, STUDY))


def method_of(wildcards):
    return checked(study(wildcards).settings.method, method_name(wildcards.method))


def training_cores(wildcards, input):
    """Small categories train side by side. On a cluster, the number of threads also sizes a job's memory."""
    is_local = workflow.resource_settings.nodes is None
    return LEARNING_CORES if method_of(wildcards).learns and not (is_local and is_small(Path(input.videos))) else 1


wildcard_constraints:
    method=r"[\w.]+",


localrules:
    evaluate_category,
    average_categories,


ruleorder: import_features > list_videos > collect_videos > embed_guides > score_relevance


rule embed_guides:
    input:
        models=encoder_files,
    output:
        guides="results/{run}/{category}/guides.safetensors",
    log:
        "results/logs/{run}/{category}/embed_guides.log",
    params:
        options=ask(Study.guiding),
    script:
        JOB


rule score_relevance:
    input:
        videos=videos_of,
        guides=guides_of,
    output:
        relevance="results/{run}/{category}/relevance.parquet",
    log:
        "results/logs/{run}/{category}/score_relevance.log",
    params:
        settings=ask(lambda study, _: study.settings.relevance),
        allow_missing=CONFIG.download.allow_missing,
    script:
        JOB


rule train_method:
    input:
        videos=videos_of,
        guides=guides_of,
        relevance="results/{run}/{category}/relevance.parquet",
        models=encoder_files,
        # That job deletes the files of a baseline that the config has come to name, so it goes first.
        after=lambda wildcards: ["results/{run}/{category}/baselines.json"] * method_of(wildcards).is_baseline,
    output:
        predictions="results/{run}/{category}/{method}/predictions.parquet",
        occurrences="results/{run}/{category}/{method}/occurrences.parquet",
        seconds="results/{run}/{category}/{method}/seconds.parquet",
        weights="results/{run}/{category}/{method}/weights.safetensors",
        training="results/{run}/{category}/{method}/training.json",
    log:
        "results/logs/{run}/{category}/train_method.{method}.log",
    threads: training_cores
    resources:
        gpu=lambda wildcards: GPUS if method_of(wildcards).wants_gpu else 0,
    params:
        options=lambda wildcards: checked(study(wildcards).method, wildcards.category, method_name(wildcards.method)),
    script:
        JOB


rule run_baselines:
    input:
        videos=videos_of,
        guides=guides_of,
        relevance="results/{run}/{category}/relevance.parquet",
        models=encoder_files,
    output:
        record="results/{run}/{category}/baselines.json",
    log:
        "results/logs/{run}/{category}/run_baselines.log",
    params:
        options=ask(lambda study, name: [study.method(name, method) for method in study.baselines(name)]),
    script:
        JOB


rule evaluate_category:
    input:
        videos=videos_of,
        guides=guides_of,
        methods=ask(Study.method_files),
    output:
        metrics="results/{run}/{category}/metrics.json",
        predictions="results/{run}/{category}/predictions.parquet",
        occurrences="results/{run}/{category}/occurrences.parquet",
        outcomes="results/{run}/{category}/outcomes.parquet",
        labels="results/{run}/{category}/truth.parquet",
    log:
        "results/logs/{run}/{category}/evaluate_category.log",
    params:
        dataset=ask(lambda study, _: study.dataset),
        names=ask(Study.methods),
        annotations=ask(lambda study, name: study.category(name).annotations),
        exemplars=ask(lambda study, name: study.guiding(name).exemplars),
        cross_validation=ask(lambda study, _: study.settings.cross_validation),
    script:
        JOB


rule average_categories:
    input:
        categories=ask(lambda study, _: [f"results/{study.run}/{name}/metrics.json" for name in study.categories]),
        outcomes=ask(lambda study, _: [f"results/{study.run}/{name}/outcomes.parquet" for name in study.categories]),
    output:
        metrics="results/{run}/metrics.json",
    log:
        "results/logs/{run}/average_categories.log",
    params:
        sheet=ask(lambda study, _: list(study.sheet)),
    script:
        JOB

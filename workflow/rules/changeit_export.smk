from vidcause.changeit.export import VERSION as EXPORT_VERSION
from vidcause.changeit.labelling import VERSION as SAMPLE_VERSION

DEFAULT_PREDICTIONS = f"results/changeit/{{category}}/{CONFIG.changeit.methods[0]}/predictions.parquet"
FRAMES = "results/changeit/{category}/export/frames.json"
SAMPLE = "results/labelling/changeit/samples/{category}.json"
IMPORTED = "results/labelling/changeit/imported.json"


def each_category(pattern):
    return lambda wildcards: expand(pattern, category=checked(lambda: STUDY.categories))


def sheet_rows(wildcards):
    return json.dumps([STUDY.category(name).model_dump(mode="json") for name in checked(lambda: STUDY.categories)])


def round_of(manifest):
    """Reruns a job when a file that its manifest vouches for has gone or changed."""
    return lambda wildcards: plan_round(Path(manifest.format(**wildcards)))


localrules:
    export_triplets,
    export_changeit,
    export_video_tasks,
    import_video_labels,


rule extract_triplets:
    input:
        videos="results/changeit/{category}/videos.parquet",
        predictions=DEFAULT_PREDICTIONS,
        # It fails, with the reason, if the default method could not run.
        metrics="results/changeit/{category}/metrics.json",
    output:
        FRAMES,
    log:
        "results/logs/changeit/{category}/extract_triplets.log",
    threads: ALL_CORES
    params:
        round=round_of(FRAMES),
        version=EXPORT_VERSION,
    shell:
        "{PYTHON:q} -m vidcause.changeit.export.extract --videos {input.videos:q} --predictions {input.predictions:q}"
        " --export-round {params.round:q} --out {output:q} --log {log:q}"


rule export_triplets:
    input:
        videos=each_category("results/changeit/{category}/videos.parquet"),
        relevance=each_category("results/changeit/{category}/relevance.parquet"),
        predictions=each_category(DEFAULT_PREDICTIONS),
        frames=each_category(FRAMES),
    output:
        directory("results/export/triplets"),
    log:
        "results/logs/changeit/export_triplets.log",
    params:
        categories=sheet_rows,
        dataset=STUDY.dataset,
        version=EXPORT_VERSION,
    shell:
        "{PYTHON:q} -m vidcause.changeit.export.triplets --categories {params.categories:q} --videos {input.videos:q}"
        " --relevance {input.relevance:q} --predictions {input.predictions:q} --frames {input.frames:q}"
        " --dataset {params.dataset:q} --out {output:q} --log {log:q}"


rule export_changeit:
    input:
        relevance=each_category("results/changeit/{category}/relevance.parquet"),
    output:
        directory("results/export/changeit"),
    log:
        "results/logs/changeit/export_changeit.log",
    params:
        categories=sheet_rows,
        watch=lambda wildcards: checked(watch_inputs, (STUDY.category(name).annotations for name in STUDY.categories)),
        version=EXPORT_VERSION,
    shell:
        "{PYTHON:q} -m vidcause.changeit.export.layout --categories {params.categories:q}"
        " --relevance {input.relevance:q} --out {output:q} --log {log:q}"


rule sample_videos:
    input:
        videos="results/changeit/{category}/videos.parquet",
    output:
        SAMPLE,
    log:
        "results/logs/changeit/{category}/sample_videos.log",
    threads: ALL_CORES
    params:
        category=lambda wildcards: checked(STUDY.category, wildcards.category).model_dump_json(),
        size=CONFIG.changeit.labelling.videos,
        seed=str(CONFIG.changeit.labelling.seed),
        round=round_of(SAMPLE),
        version=SAMPLE_VERSION,
    shell:
        "{PYTHON:q} -m vidcause.changeit.labelling.sample --videos {input.videos:q} --category {params.category:q}"
        " --size {params.size:q} --seed={params.seed:q} --sample-round {params.round:q} --out {output:q} --log {log:q}"


rule export_video_tasks:
    input:
        samples=each_category(SAMPLE),
    output:
        tasks="results/labelling/changeit/tasks.json",
        config="results/labelling/changeit/config.xml",
    log:
        "results/logs/changeit/export_video_tasks.log",
    params:
        media_url=CONFIG.changeit.labelling.media_url,
        version=SAMPLE_VERSION,
    shell:
        "{PYTHON:q} -m vidcause.changeit.labelling.tasks --samples {input.samples:q} --media-url={params.media_url:q}"
        " --tasks {output.tasks:q} --config {output.config:q} --log {log:q}"


# The annotation files are no outputs, because Snakemake deletes a job's outputs before it runs.
rule import_video_labels:
    input:
        exports=list(CONFIG.changeit.labelling.exports),
    output:
        IMPORTED,
    log:
        "results/logs/changeit/import_video_labels.log",
    params:
        settings=CONFIG.changeit.labelling.model_dump_json(include={"exports", "folder"}),
        round=round_of(IMPORTED),
        version=SAMPLE_VERSION,
    shell:
        "{PYTHON:q} -m vidcause.changeit.labelling.labels --settings {params.settings:q}"
        " --import-round {params.round:q} --out {output:q} --log {log:q}"

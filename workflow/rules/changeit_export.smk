from vidcause.plugins import folder_name

DEFAULT_PREDICTIONS = f"results/changeit/{{category}}/{folder_name(CONFIG.changeit.methods[0])}/predictions.parquet"
FRAMES = "results/changeit/{category}/export/frames.json"
SAMPLE = "results/labelling/changeit/samples/{category}.json"


def each_category(pattern):
    return lambda wildcards: expand(pattern, category=checked(lambda: STUDY.categories))


def sheet_rows(wildcards):
    return [STUDY.category(name) for name in checked(lambda: STUDY.categories)]


localrules:
    export_triplets,
    export_changeit,
    export_video_tasks,
    import_video_labels,


rule extract_triplets:
    input:
        videos="results/changeit/{category}/videos.parquet",
        predictions=DEFAULT_PREDICTIONS,
    output:
        manifest=FRAMES,
    log:
        "results/logs/changeit/{category}/extract_triplets.log",
    threads: ALL_CORES
    params:
        not_found=CONFIG.changeit.export_not_found,
    script:
        JOB


rule export_triplets:
    input:
        videos=each_category("results/changeit/{category}/videos.parquet"),
        relevance=each_category("results/changeit/{category}/relevance.parquet"),
        predictions=each_category(DEFAULT_PREDICTIONS),
        frames=each_category(FRAMES),
    output:
        card=project.FOLDER_TARGETS["results/export/triplets"],
    log:
        "results/logs/changeit/export_triplets.log",
    params:
        categories=sheet_rows,
        dataset=STUDY.dataset,
    script:
        JOB


rule export_changeit:
    input:
        relevance=each_category("results/changeit/{category}/relevance.parquet"),
    output:
        labels=project.FOLDER_TARGETS["results/export/changeit"],
    log:
        "results/logs/changeit/export_changeit.log",
    params:
        categories=sheet_rows,
    script:
        JOB


rule sample_videos:
    input:
        videos="results/changeit/{category}/videos.parquet",
    output:
        manifest=SAMPLE,
    log:
        "results/logs/changeit/{category}/sample_videos.log",
    threads: ALL_CORES
    params:
        category=lambda wildcards: checked(STUDY.category, wildcards.category),
        size=CONFIG.changeit.labelling.videos,
        seed=CONFIG.changeit.labelling.seed,
    script:
        JOB


rule export_video_tasks:
    input:
        samples=each_category(SAMPLE),
    output:
        tasks="results/labelling/changeit/tasks.json",
        config="results/labelling/changeit/config.xml",
    log:
        "results/logs/changeit/export_video_tasks.log",
    params:
        media_url=lambda wildcards: CONFIG.changeit.labelling.media_url,
    script:
        JOB


# The annotation files are no outputs, because Snakemake deletes a job's outputs before it runs.
rule import_video_labels:
    input:
        exports=lambda wildcards: list(CONFIG.changeit.labelling.exports),
    output:
        summary="results/labelling/changeit/imported.json",
    log:
        "results/logs/changeit/import_video_labels.log",
    params:
        folder=lambda wildcards: CONFIG.changeit.labelling.folder,
    script:
        JOB

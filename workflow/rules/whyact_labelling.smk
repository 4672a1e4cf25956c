from vidcause.report.parts import AGREEMENT


localrules:
    export_clip_tasks,
    import_clip_labels,


rule export_clip_tasks:
    input:
        clips="results/whyact/clips.parquet",
    output:
        tasks="results/whyact/labelling/tasks.json",
        config="results/whyact/labelling/config.xml",
    log:
        "results/logs/whyact/export_clip_tasks.log",
    params:
        media_url=lambda wildcards: CONFIG.whyact.labelling.media_url,
    script:
        JOB


# dev.json and test.json are no outputs, because Snakemake deletes a job's outputs before it runs.
rule import_clip_labels:
    input:
        exports=lambda wildcards: checked(vlogs.export_files, CONFIG),
        model=model_file(CONFIG.whyact.similarity.model),
    output:
        out=AGREEMENT,
    log:
        "results/logs/whyact/import_clip_labels.log",
    params:
        settings=CONFIG.whyact.labelling,
        min_cosine=CONFIG.whyact.similarity.min_cosine,
    script:
        JOB

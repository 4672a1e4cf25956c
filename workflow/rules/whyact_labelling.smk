from vidcause.whyact.labelling import VERSION as LABELLING_VERSION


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
        media_url=CONFIG.whyact.labelling.media_url,
        version=LABELLING_VERSION,
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.export_clip_tasks --clips {input.clips:q} --media-url={params.media_url:q}"
        " --tasks {output.tasks:q} --config {output.config:q} --log {log:q}"


# dev.json and test.json are no outputs, because Snakemake deletes a job's outputs before it runs.
rule import_clip_labels:
    input:
        exports=lambda wildcards: checked(vlogs.export_files, CONFIG),
        model=model_file(CONFIG.whyact.similarity.model),
    output:
        str(vlogs.AGREEMENT),
    log:
        "results/logs/whyact/import_clip_labels.log",
    params:
        settings=CONFIG.whyact.labelling.model_dump_json(exclude={"media_url"}),
        min_cosine=str(CONFIG.whyact.similarity.min_cosine),
        round=lambda wildcards: vlogs.import_round(CONFIG.whyact.labelling.folder),
        version=LABELLING_VERSION,
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.import_clip_labels --settings {params.settings:q} --model {input.model:q}"
        " --min-cosine {params.min_cosine:q} --import-round {params.round:q} --out {output:q} --log {log:q}"

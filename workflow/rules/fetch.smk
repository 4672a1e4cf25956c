def changeit_plans(wildcards):
    names = checked(lambda: STUDY.categories) if CONFIG.has_changeit else []
    return [Path(f"results/{MAIN}/{name}/plan.json") for name in names]


def changeit_downloads(wildcards):
    plans = changeit_plans(wildcards)
    for plan in plans:
        checkpoints.list_videos.get(run=MAIN, category=plan.parent.name)
    return [file for plan in plans for file in download_files(plan, "download")]


localrules:
    fetch,


rule fetch:
    """Download every video and model, so that the rest can run with no network."""
    input:
        WHYACT_FETCH,
        WHYACT_CORPUS_FETCH,
        REPORT_FETCH,
        models=[model_file(name) for name in STUDY.encoders if CONFIG.has_changeit],
        plans=changeit_plans,
        shards=changeit_downloads,
        vlogs=vlog_downloads if WHYACT_CORPUS_FETCH else [],
        footage=footage_downloads if WHYACT_FETCH else [],
    log:
        "results/logs/fetch.log",
    retries: 0
    params:
        allow_missing=CONFIG.download.allow_missing,
    script:
        JOB

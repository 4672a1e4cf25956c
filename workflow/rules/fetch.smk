def changeit_categories():
    names = checked(lambda: STUDY.categories) if CONFIG.has_changeit else []
    return [name for name in names if name not in STUDY.own_features]


def category_downloads(category):
    return download_files(checkpoints.list_videos.get(run=MAIN, category=category).output.plan, "download")


localrules:
    fetch_category,
    fetch,


rule fetch_category:
    """Lets a category download even if another cannot be listed."""
    input:
        lambda wildcards: category_downloads(wildcards.category),
    output:
        temp(touch("results/changeit/{category}/fetched")),


rule fetch:
    """Download every video and model, so that the rest can run with no network."""
    input:
        WHYACT_FETCH,
        WHYACT_CORPUS_FETCH,
        STATEMENTS_FETCH,
        REPORT_FETCH,
        models=lambda _: [model_file(name) for name in STUDY.encoders if changeit_categories()],
        categories=lambda _: expand("results/changeit/{category}/fetched", category=changeit_categories()),
        shards=lambda _: [file for name in changeit_categories() for file in category_downloads(name)],
        vlogs=vlog_downloads if WHYACT_CORPUS_FETCH else [],
        footage=footage_downloads if WHYACT_FETCH else [],
    log:
        "results/logs/fetch.log",
    retries: 0
    params:
        allow_missing=CONFIG.download.allow_missing,
    script:
        JOB

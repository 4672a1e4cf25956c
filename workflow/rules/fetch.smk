HAS_CHANGEIT = CONFIG.is_demo or CONFIG.changeit.names_data


def changeit_plans(wildcards):
    names = checked(lambda: STUDY.categories) if HAS_CHANGEIT else []
    return [Path(f"results/{MAIN}/{name}/plan.json") for name in names]


def changeit_downloads(wildcards):
    plans = changeit_plans(wildcards)
    for plan in plans:
        checkpoints.list_videos.get(run=MAIN, category=plan.parent.name)
    return [f"{plan.parent}/shards/{shard}.download.json" for plan in plans for shard in read_json(plan)["remote"]]


localrules:
    fetch,


rule fetch:
    """Download every video and model, so that the rest can run with no network."""
    input:
        WHYACT_FETCH,
        WHYACT_CORPUS_FETCH,
        REPORT_FETCH,
        models=[model_file(name) for name in STUDY.encoders if HAS_CHANGEIT],
        plans=changeit_plans,
        shards=changeit_downloads,
        vlogs=vlog_downloads if WHYACT_CORPUS_FETCH else [],
        footage=footage_downloads if WHYACT_FETCH else [],
    log:
        "results/logs/fetch.log",
    retries: 0
    params:
        allow_missing=str(CONFIG.download.allow_missing),
    shell:
        "{PYTHON:q} -m vidcause.corpus.fetched --shards {input.shards:q} {input.vlogs:q} {input.footage:q}"
        " --allow-missing {params.allow_missing:q} --log {log:q}"

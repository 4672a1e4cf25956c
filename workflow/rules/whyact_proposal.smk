rule count_verbs:
    input:
        shard=vlog_shard_before("videos"),
    output:
        out=shard_file(vlogs.PLAN, "{shard}", "verbs"),
    log:
        "results/logs/whyact/count_verbs/{shard}.log",
    params:
        settings=CONFIG.whyact.mentions,
        limits=CONFIG.whyact.clips,
    script:
        JOB


rule propose_actions:
    input:
        conceptnet=lambda wildcards: checked(vlogs.conceptnet_file, CONFIG),
        model=model_file(CONFIG.whyact.similarity.model),
        plan=VLOG_PLAN,
        shards=vlog_shards("verbs"),
    output:
        sheet="results/whyact/proposal/actions.csv",
        counts="results/whyact/proposal/counts.json",
    log:
        "results/logs/whyact/propose_actions.log",
    params:
        limits=CONFIG.whyact.proposal,
        min_cosine=CONFIG.whyact.similarity.min_cosine,
    script:
        JOB

rule count_verbs:
    input:
        shard=vlog_shard_before("videos"),
    output:
        shard_file(vlogs.PLAN, "{shard}", "verbs"),
    log:
        "results/logs/whyact/count_verbs/{shard}.log",
    params:
        settings=CONFIG.whyact.mentions.model_dump_json(),
        limits=CONFIG.whyact.clips.model_dump_json(exclude={"motion"}),
        version=mining.MENTIONS_VERSION,
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.count_verbs --shard {input.shard:q} --settings {params.settings:q}"
        " --limits {params.limits:q} --out {output:q} --log {log:q}"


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
        limits=CONFIG.whyact.proposal.model_dump_json(),
        min_cosine=str(CONFIG.whyact.similarity.min_cosine),
        version=mining.PROPOSAL_VERSION,
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.propose_actions --shards {input.shards:q} --conceptnet {input.conceptnet:q}"
        " --model {input.model:q} --min-cosine {params.min_cosine:q} --limits {params.limits:q}"
        " --sheet {output.sheet:q} --counts {output.counts:q} --log {log:q}"

from vidcause.report import parts as report_files

READER_MODEL = model_file(CONFIG.whyact.statements.model)
CHAT_MODEL = [model_file(name) for name in CONFIG.whyact.language_model.local_models]
# What an offline run needs fetched.
STATEMENTS_FETCH = [READER_MODEL, *CHAT_MODEL] if CONFIG.has_vlogs else []


localrules:
    statements,


rule statements:
    """Statements, their groups and the report, from captions or sound alone."""
    input:
        report_files.STATEMENTS,
        report_files.REPORT,


rule mine_statements:
    input:
        shard=vlog_shard_before("videos"),
        model=READER_MODEL,
        chat_model=CHAT_MODEL,
    output:
        out=shard_file(vlogs.PLAN, "{shard}", "statements"),
    log:
        "results/logs/whyact/mine_statements/{shard}.log",
    threads: ALL_CORES
    resources:
        gpu=GPUS if CHAT_MODEL else 0,
    params:
        language_model=CONFIG.whyact.language_model,
    script:
        JOB


rule collect_statements:
    input:
        model=model_file(CONFIG.whyact.similarity.model),
        plan=VLOG_PLAN,
        transcripts=vlog_shards("mentions"),
        shards=vlog_shards("statements"),
    output:
        statements=report_files.STATEMENTS,
        groups=report_files.REASON_GROUPS,
        sheet="results/whyact/stated_actions.csv",
    log:
        "results/logs/whyact/collect_statements.log",
    threads: LEARNING_CORES
    params:
        min_confidence=CONFIG.whyact.statements.min_confidence,
        min_cosine=CONFIG.whyact.similarity.min_cosine,
        allow_missing=CONFIG.download.allow_missing,
    script:
        JOB

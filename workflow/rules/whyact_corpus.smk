from vidcause.paths import RESOURCES
from vidcause.whyact import mining
from vidcause.planning import vlogs

VLOG_PLAN = str(vlogs.PLAN)
# What an offline run needs fetched. The videos are known only once their captions, or their speech, are mined.
WHYACT_CORPUS_FETCH = ["results/whyact/fetched.txt"] if CONFIG.has_vlogs else []


def vlog_shards(stage):
    return lambda wildcards: shard_files(checkpoints.list_vlogs.get().output[0], stage)


def vlog_shard_before(stage):
    def manifest(wildcards):
        checkpoints.list_vlogs.get()
        return vlogs.last_before(stage, wildcards.shard, CONFIG)

    return manifest


def vlog_downloads(wildcards):
    return download_files(checkpoints.list_vlogs.get().output[0], "videos")


SPEECH_MODEL = [model_file(CONFIG.whyact.speech_model)] if CONFIG.whyact.speech_model else []


localrules:
    make_demo_vlogs,
    list_vlogs,
    fetch_captions,
    fetch_vlogs,
    fetch_whyact_corpus,
    collect_clips,


rule make_demo_vlogs:
    input:
        script=RESOURCES / "demo/vlogs.yaml",
    output:
        directory(vlogs.DEMO_VLOGS),
    log:
        "results/logs/whyact/make_demo_vlogs.log",
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.make_demo_vlogs --script {input.script:q} --out {output:q} --log {log:q}"


checkpoint list_vlogs:
    input:
        [vlogs.DEMO_VLOGS] if CONFIG.is_demo else [],
    output:
        VLOG_PLAN,
    log:
        "results/logs/whyact/list_vlogs.log",
    retries: 0
    resources:
        youtube=1,
    params:
        sources=lambda wildcards: json.dumps(checked(vlogs.vlog_sources, CONFIG)),
        watch=lambda wildcards: checked(vlogs.watch_vlogs, CONFIG),
        download=DOWNLOAD_RESULT,
        shard_size=CONFIG.shard_size,
        round=lambda wildcards: plan_round(vlogs.PLAN),
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.list_vlogs --sources {params.sources:q} --download {DOWNLOAD:q}"
        " --shard-size {params.shard_size:q} --plan-round {params.round:q} --out {output:q} --log {log:q}"


rule fetch_captions:
    input:
        shard=vlog_shard_before("captions"),
        model=SPEECH_MODEL,
    output:
        shard_file(vlogs.PLAN, "{shard}", "captions"),
    log:
        "results/logs/whyact/fetch_captions/{shard}.log",
    retries: 0
    resources:
        youtube=1,
    params:
        download=DOWNLOAD_RESULT,
        versions=(mining.WORDS_VERSION, mining.SPEECH_VERSION),
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.fetch_captions --shard {input.shard:q} --model {input.model:q}"
        " --download {DOWNLOAD:q} --out {output:q} --log {log:q}"


rule transcribe_vlogs:
    input:
        shard=vlog_shard_before("speech"),
        model=SPEECH_MODEL,
    output:
        shard_file(vlogs.PLAN, "{shard}", "speech"),
    log:
        "results/logs/whyact/transcribe_vlogs/{shard}.log",
    threads: ALL_CORES
    resources:
        gpu=GPUS,
    params:
        version=mining.SPEECH_VERSION,
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.transcribe_vlogs --shard {input.shard:q} --model {input.model:q}"
        " --out {output:q} --log {log:q}"


rule mine_vlogs:
    input:
        shard=vlog_shard_before("mentions"),
    output:
        shard_file(vlogs.PLAN, "{shard}", "mentions"),
    log:
        "results/logs/whyact/mine_vlogs/{shard}.log",
    params:
        settings=CONFIG.whyact.mentions.model_dump_json(),
        sheet=vlogs.action_sheet(CONFIG),
        watch=lambda wildcards: checked(vlogs.watch_actions, CONFIG, False),
        versions=(mining.WORDS_VERSION, mining.MENTIONS_VERSION),
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.mine_vlogs --shard {input.shard:q} --settings {params.settings:q}"
        " --sheet {params.sheet:q} --out {output:q} --log {log:q}"


rule fetch_vlogs:
    input:
        shard=vlog_shard_before("videos"),
    output:
        shard_file(vlogs.PLAN, "{shard}", "videos"),
    log:
        "results/logs/whyact/fetch_vlogs/{shard}.log",
    retries: 0
    resources:
        youtube=1,
    params:
        settings=CONFIG.whyact.clips.model_dump_json(),
        download=DOWNLOAD_RESULT,
        versions=(mining.MOTION_VERSION, mining.CLIPS_VERSION),
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.fetch_vlogs --shard {input.shard:q} --settings {params.settings:q}"
        " --download {DOWNLOAD:q} --out {output:q} --log {log:q}"


rule fetch_whyact_corpus:
    input:
        vlog_downloads,
        [] if CONFIG.is_demo else SPEECH_MODEL,
    output:
        "results/whyact/fetched.txt",
    log:
        "results/logs/whyact/fetch_whyact_corpus.log",
    shell:
        "date >{output:q} 2>{log:q}"


rule cut_clips:
    input:
        shard=vlog_shard_before("clips"),
    output:
        shard_file(vlogs.PLAN, "{shard}", "clips"),
    log:
        "results/logs/whyact/cut_clips/{shard}.log",
    threads: ALL_CORES
    params:
        settings=CONFIG.whyact.clips.model_dump_json(),
        versions=(mining.MOTION_VERSION, mining.CLIPS_VERSION),
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.cut_clips --shard {input.shard:q} --settings {params.settings:q}"
        " --out {output:q} --log {log:q}"


rule collect_clips:
    input:
        plan=VLOG_PLAN,
        shards=vlog_shards("clips"),
    output:
        clips="results/whyact/clips.parquet",
        videos="results/whyact/videos.parquet",
    log:
        "results/logs/whyact/collect_clips.log",
    params:
        sheet=vlogs.action_sheet(CONFIG),
        watch=lambda wildcards: checked(vlogs.watch_actions, CONFIG, True),
        allow_missing=str(CONFIG.download.allow_missing),
    shell:
        "{PYTHON:q} -m vidcause.whyact.jobs.collect_clips --shards {input.shards:q} --sheet {params.sheet:q}"
        " --allow-missing {params.allow_missing:q} --clips {output.clips:q} --videos {output.videos:q} --log {log:q}"


include: "whyact_proposal.smk"
include: "whyact_labelling.smk"

from vidcause.paths import RESOURCES
from vidcause.planning import vlogs
from vidcause.whyact.mining.actions import read_actions

VLOG_PLAN = str(vlogs.PLAN)
SPEECH_MODEL = [model_file(CONFIG.whyact.speech_model)] if CONFIG.whyact.speech_model else []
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


def listed_actions(wildcards):
    return checked(read_actions, CONFIG.whyact.actions)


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
        out=f"{vlogs.DEMO_VLOGS}.json",
    log:
        "results/logs/whyact/make_demo_vlogs.log",
    params:
        folder=vlogs.DEMO_VLOGS,
    script:
        JOB


checkpoint list_vlogs:
    input:
        demo=rules.make_demo_vlogs.output if CONFIG.is_demo else [],
    output:
        out=VLOG_PLAN,
    log:
        "results/logs/whyact/list_vlogs.log",
    priority: 1  # a bad source should show now, not after days of downloads
    retries: 0
    resources:
        youtube=1,
    params:
        sources=lambda wildcards: checked(vlogs.vlog_sources, CONFIG),
        download=CONFIG.download,
        shard_size=CONFIG.shard_size,
    script:
        JOB


rule fetch_captions:
    input:
        shard=vlog_shard_before("captions"),
        model=SPEECH_MODEL,
    output:
        out=shard_file(vlogs.PLAN, "{shard}", "captions"),
    log:
        "results/logs/whyact/fetch_captions/{shard}.log",
    retries: 0
    threads: DOWNLOAD_CORES
    resources:
        youtube=1,
    params:
        download=CONFIG.download,
    script:
        JOB


rule transcribe_vlogs:
    input:
        shard=vlog_shard_before("speech"),
        model=SPEECH_MODEL,
    output:
        out=shard_file(vlogs.PLAN, "{shard}", "speech"),
    log:
        "results/logs/whyact/transcribe_vlogs/{shard}.log",
    threads: ALL_CORES
    resources:
        gpu=GPUS,
    script:
        JOB


rule mine_vlogs:
    input:
        shard=vlog_shard_before("mentions"),
    output:
        out=shard_file(vlogs.PLAN, "{shard}", "mentions"),
    log:
        "results/logs/whyact/mine_vlogs/{shard}.log",
    params:
        settings=CONFIG.whyact.mentions,
        actions=lambda wildcards: sorted(listed_actions(wildcards)),
        sheet=lambda wildcards: CONFIG.whyact.actions,
    script:
        JOB


rule fetch_vlogs:
    input:
        shard=vlog_shard_before("videos"),
    output:
        out=shard_file(vlogs.PLAN, "{shard}", "videos"),
    log:
        "results/logs/whyact/fetch_vlogs/{shard}.log",
    retries: 0
    threads: DOWNLOAD_CORES
    resources:
        youtube=1,
    params:
        settings=CONFIG.whyact.clips,
        download=CONFIG.download,
    script:
        JOB


rule fetch_whyact_corpus:
    input:
        shards=vlog_downloads,
        models=[] if CONFIG.is_demo else SPEECH_MODEL,
    output:
        out="results/whyact/fetched.txt",
    log:
        "results/logs/whyact/fetch_whyact_corpus.log",
    script:
        JOB


rule cut_clips:
    input:
        shard=vlog_shard_before("clips"),
    output:
        out=shard_file(vlogs.PLAN, "{shard}", "clips"),
    log:
        "results/logs/whyact/cut_clips/{shard}.log",
    threads: ALL_CORES
    params:
        settings=CONFIG.whyact.clips,
    script:
        JOB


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
        actions=listed_actions,
        allow_missing=CONFIG.download.allow_missing,
    script:
        JOB


include: "whyact_proposal.smk"
include: "whyact_labelling.smk"

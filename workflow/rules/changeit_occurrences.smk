# The exports of each time that a change happens.
DEFAULT_OCCURRENCES = DEFAULT_PREDICTIONS.replace("/predictions.", "/occurrences.")
CATEGORY_VIDEOS = "results/changeit/{category}/videos.parquet"
OCCURRENCE_CLIPS = "results/changeit/{category}/export/clips.parquet"


localrules:
    export_clips,
    export_labels,
    export_fiftyone,


rule cut_occurrences:
    input:
        videos=CATEGORY_VIDEOS,
        occurrences=DEFAULT_OCCURRENCES,
    output:
        clips=OCCURRENCE_CLIPS,
    log:
        "results/logs/changeit/{category}/cut_occurrences.log",
    threads: ALL_CORES
    params:
        action_only=CONFIG.changeit.clip_action_only,
        padding_s=CONFIG.changeit.clip_padding_s,
        min_confidence=CONFIG.changeit.clip_min_confidence,
    script:
        JOB


rule export_clips:
    input:
        clips=each_category(OCCURRENCE_CLIPS),
    output:
        listing=project.FOLDER_TARGETS["results/export/clips"],
    log:
        "results/logs/changeit/export_clips.log",
    script:
        JOB


rule export_labels:
    input:
        videos=each_category(CATEGORY_VIDEOS),
        predictions=each_category(DEFAULT_PREDICTIONS),
        occurrences=each_category(DEFAULT_OCCURRENCES),
    output:
        labels="results/export/labels.csv",
    log:
        "results/logs/changeit/export_labels.log",
    script:
        JOB


rule export_fiftyone:
    input:
        videos=each_category(CATEGORY_VIDEOS),
        occurrences=each_category(DEFAULT_OCCURRENCES),
    output:
        labels=project.FOLDER_TARGETS["results/export/fiftyone"],
    log:
        "results/logs/changeit/export_fiftyone.log",
    script:
        JOB

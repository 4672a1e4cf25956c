from vidcause.planning.changeit import PUBLISHED_RECORD


localrules:
    fetch_changeit,


rule fetch_changeit:
    output:
        record=PUBLISHED_RECORD,
    log:
        "results/logs/fetch_changeit.log",
    retries: 0
    params:
        downloads=lambda wildcards: CONFIG.download.folder,
    script:
        JOB

localrules:
    fetch_changeit,


rule fetch_changeit:
    output:
        directory("results/published/changeit"),
    log:
        "results/logs/fetch_changeit.log",
    retries: 0
    params:
        downloads=str(CONFIG.download.folder),
    shell:
        "{PYTHON:q} -m vidcause.changeit.published --downloads {params.downloads:q} --out {output:q} --log {log:q}"

rule gather_ablations:
    input:
        main=f"results/{MAIN}/metrics.json",
        runs=lambda wildcards: [f"results/{run}/metrics.json" for run in checked(lambda: STUDY.ablations)],
    output:
        "results/changeit/ablations.json",
    log:
        "results/logs/changeit/gather_ablations.log",
    localrule: True
    params:
        overrides=json.dumps(CONFIG.changeit.ablations),
    shell:
        "{PYTHON:q} -m vidcause.changeit.ablations --reference {input.main:q} --runs {input.runs:q}"
        " --overrides {params.overrides:q} --out {output:q} --log {log:q}"


rule compare_with_paper:
    input:
        f"results/{MAIN}/metrics.json",
    output:
        "results/changeit/paper_tables.md",
    log:
        "results/logs/changeit/compare_with_paper.log",
    localrule: True
    params:
        encoder=CONFIG.encoder,
        settings=CONFIG.changeit.model_dump_json(exclude={"ablations"}),
    shell:
        "{PYTHON:q} -m vidcause.changeit.paper_tables --metrics {input:q} --encoder {params.encoder:q}"
        " --settings {params.settings:q} --out {output:q} --log {log:q}"

localrules:
    gather_ablations,
    compare_with_paper,


rule gather_ablations:
    input:
        reference=f"results/{MAIN}/metrics.json",
        runs=lambda wildcards: [f"results/{run}/metrics.json" for run in checked(lambda: STUDY.ablations)],
    output:
        summary="results/changeit/ablations.json",
    log:
        "results/logs/changeit/gather_ablations.log",
    params:
        overrides=CONFIG.changeit.ablations,
    script:
        JOB


rule compare_with_paper:
    input:
        metrics=f"results/{MAIN}/metrics.json",
    output:
        tables="results/changeit/paper_tables.md",
    log:
        "results/logs/changeit/compare_with_paper.log",
    params:
        encoder=lambda wildcards: CONFIG.encoder,
        settings=CONFIG.changeit,
    script:
        JOB

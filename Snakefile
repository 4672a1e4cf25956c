from vidcause.paths import BUNDLE
from vidcause.planning.gpus import place_gpu_jobs


configfile: str(BUNDLE / "config/config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/changeit_corpus.smk"
include: "workflow/rules/changeit_methods.smk"
include: "workflow/rules/changeit_experiments.smk"
include: "workflow/rules/changeit_published.smk"
include: "workflow/rules/changeit_export.smk"
include: "workflow/rules/changeit_occurrences.smk"
include: "workflow/rules/whyact_corpus.smk"
include: "workflow/rules/whyact_statements.smk"
include: "workflow/rules/whyact_models.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/fetch.smk"


rule all:
    default_target: True
    input:
        everything,


place_gpu_jobs(workflow, CONFIG.gpu_partition)

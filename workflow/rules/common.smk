import os
import sys
import time
import uuid
from pathlib import Path

from vidcause.planning import project
from vidcause.config import parse_config
from vidcause.cores import machine_cores
from vidcause.corpus.plan import download_files, located_shard, shard_file, shard_files
from vidcause.errors import UserError, describe
from vidcause.launcher import FORKS, launch
from vidcause.models import model_slug
from vidcause.paths import BUNDLE
from vidcause.progress import exit_quickly
from vidcause.store import scheduling
from vidcause.store.receipts import RUN_VARIABLE
from vidcause.store.runs import sign_in


def checked(function, *arguments):
    """Bad input ends the run with its message alone."""
    try:
        return function(*arguments)
    except (UserError, OSError) as error:
        sys.exit(f"Error: {describe(error)}")


CONFIG = checked(parse_config, config)
GPUS = 0 if CONFIG.is_demo else CONFIG.gpus
ALL_CORES = machine_cores()
JOB = str(BUNDLE / "workflow/scripts/job.py")
# On a cluster, this process runs on a login node, whose cores say nothing of a job's.
LEARNING_CORES = ALL_CORES if workflow.resource_settings.nodes is None else 4
DOWNLOAD_CORES = 0  # a download mostly waits, and must not keep the encoder from taking every core
MODELS = {}
STARTED = time.time()
# Threads that spin while they wait take the core of the decoder beside them, and crawl on a busy laptop.
os.environ.setdefault("GOMP_SPINCOUNT", "2000")

scheduling.quote_interpreter()
if workflow.is_main_process:
    scheduling.obey_receipts()
    scheduling.batch_checkpoints()
    if FORKS:
        scheduling.launch_scripts(launch)
    scheduling.alias_targets(project.FOLDER_TARGETS)
    checked(project.claim_results, CONFIG.is_demo, workflow.output_settings.dryrun)
    scheduling.end_promptly()
    exit_quickly()
    os.environ[RUN_VARIABLE] = uuid.uuid4().hex
    workflow.register_resource("youtube", 1)
    # Only a cluster run counts nodes. Locally, jobs share the cores that exist, whatever --cores says.
    if workflow.resource_settings.nodes is None:
        workflow.register_resource("_cores", min(workflow.resource_settings.cores or 1, ALL_CORES))


def model_file(name):
    """The input that stands for a pretrained model."""
    slug = model_slug(name)
    MODELS[slug] = name
    return f"results/models/{slug}.json"


wildcard_constraints:
    shard=r"\d+",


localrules:
    fetch_model,


onstart:
    checked(sign_in, Path.cwd())
    checked(project.mark_results, CONFIG.is_demo)
    checked(project.pin_released_models)


onsuccess:
    project.print_scores(STARTED)


onerror:
    project.print_errors(STARTED)


rule fetch_model:
    output:
        record="results/models/{model}.json",
    log:
        "results/logs/fetch_model/{model}.log",
    params:
        name=lambda wildcards: MODELS[wildcards.model],
    script:
        JOB

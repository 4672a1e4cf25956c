from functools import cache

from vidcause import report
from vidcause.report import parts as report_files

OBJECTS_MODEL = model_file(CONFIG.whyact.similarity.model)
# What an offline run needs fetched.
REPORT_FETCH = [OBJECTS_MODEL] if CONFIG.has_whyact else []


@cache
def report_parts():
    return checked(report_files.Parts, CONFIG, workflow.dag_settings.targets)


def everything(wildcards):
    """The input of `rule all`: every result that the config names, and their report."""
    return [*report_parts().named, report_files.REPORT]


localrules:
    extract_clip_frames,
    map_objects,
    build_report,


rule extract_frames:
    input:
        lambda wildcards: report_parts().inputs(report_files.stages(wildcards.category)),
    output:
        report_files.frames_of("{category}"),
    log:
        "results/logs/report/extract_frames.{category}.log",
    threads: ALL_CORES
    params:
        folder="results/changeit/{category}",
        watch=lambda wildcards: report_parts().watch(report_files.stages(wildcards.category)),
        round=lambda wildcards: plan_round(report_files.frames_of(wildcards.category)),
        version=report.FRAMES_VERSION,
    shell:
        "{PYTHON:q} -m vidcause.report.video_frames --folder {params.folder:q} --plan-round {params.round:q}"
        " --out {output:q} --log {log:q}"


rule extract_clip_frames:
    input:
        lambda wildcards: report_parts().inputs(report_parts().whyact),
    output:
        report_files.CLIP_FRAMES,
    log:
        "results/logs/report/extract_clip_frames.log",
    threads: ALL_CORES
    params:
        parts=lambda wildcards: list(map(str, report_parts().whyact)),
        folder=str(CONFIG.whyact.video_folder or ""),
        watch=lambda wildcards: report_parts().watch(report_parts().whyact),
        videos=lambda wildcards: checked(project.watch_inputs, [CONFIG.whyact.video_folder]),
        round=lambda wildcards: plan_round(report_files.CLIP_FRAMES),
        version=report.FRAMES_VERSION,
    shell:
        "{PYTHON:q} -m vidcause.report.clip_frames --parts {params.parts:q} --video-folder {params.folder:q}"
        " --plan-round {params.round:q} --out {output:q} --log {log:q}"


rule map_objects:
    input:
        lambda wildcards: report_parts().inputs(report_parts().whyact),
        model=OBJECTS_MODEL,
    output:
        out=report_files.OBJECTS,
    log:
        "results/logs/report/map_objects.log",
    params:
        clips=lambda wildcards: str(report_parts().transcripts),
        watch=lambda wildcards: report_parts().watch(report_parts().whyact),
    script:
        JOB


rule build_report:
    input:
        results=lambda wildcards: report_parts().inputs(report_parts().shown),
        pictures=lambda wildcards: report_parts().pictures,
    output:
        report_files.REPORT,
    log:
        "results/logs/report/build_report.log",
    params:
        parts=lambda wildcards: list(map(str, report_parts().shown)),
        waiting=lambda wildcards: list(map(str, report_parts().waiting)),
        markers=json.dumps(CONFIG.whyact.mentions.markers),
        folder=str(CONFIG.whyact.video_folder or ""),
        watch=lambda wildcards: report_parts().watch(report_parts().shown),
        version=report.VERSION,
    shell:
        "{PYTHON:q} -m vidcause.report.build --parts {params.parts:q} --waiting {params.waiting:q}"
        " --markers {params.markers:q} --video-folder {params.folder:q} --out {output:q} --log {log:q}"

from functools import cache

from vidcause.planning.report import Parts
from vidcause.report import parts as report_files

OBJECTS_MODEL = model_file(CONFIG.whyact.similarity.model)
# What an offline run needs fetched.
REPORT_FETCH = [OBJECTS_MODEL] if CONFIG.has_whyact else []


@cache
def report_parts():
    return checked(Parts, CONFIG, workflow.dag_settings.targets)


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
        manifest=report_files.frames_of("{category}"),
    log:
        "results/logs/report/extract_frames.{category}.log",
    threads: ALL_CORES
    script:
        JOB


rule extract_clip_frames:
    input:
        lambda wildcards: report_parts().inputs(report_parts().whyact),
    output:
        manifest=report_files.CLIP_FRAMES,
    log:
        "results/logs/report/extract_clip_frames.log",
    threads: ALL_CORES
    params:
        parts=lambda wildcards: report_parts().whyact,
        video_folder=lambda wildcards: CONFIG.whyact.video_folder,
    script:
        JOB


rule map_objects:
    input:
        lambda wildcards: report_parts().inputs(report_parts().whyact),
        model=OBJECTS_MODEL,
    output:
        out=report_files.OBJECTS,
    log:
        "results/logs/report/map_objects.log",
    params:
        clips=lambda wildcards: report_parts().transcripts,
    script:
        JOB


rule build_report:
    input:
        results=lambda wildcards: report_parts().inputs(report_parts().shown),
        pictures=lambda wildcards: report_parts().pictures,
    output:
        page=report_files.REPORT,
    log:
        "results/logs/report/build_report.log",
    params:
        parts=lambda wildcards: report_parts().shown,
        waiting=lambda wildcards: report_parts().waiting,
        markers=lambda wildcards: CONFIG.whyact.mentions.markers,
        video_folder=lambda wildcards: CONFIG.whyact.video_folder,
    script:
        JOB

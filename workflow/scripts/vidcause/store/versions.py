"""The one version of each stage. Raise it when the stage's code gives other results, and they are made again.

A stage is a rule, or a folder of the store. A method, a filter or an encoder has its version in its own class.
"""

VERSIONS: dict[str, int] = {  # a stage that is not listed is at 1
    "build_report": 2,
    "caption_words": 2,
    "clip_objects": 2,
    "extract_frames": 2,
    "mentions": 2,
    "statements": 2,
    "verbs": 2,
}


def version(stage: str) -> int:
    return VERSIONS.get(stage, 1)

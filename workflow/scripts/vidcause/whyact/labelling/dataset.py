"""Turns Label Studio's export into dev.json and test.json, in the published format."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from vidcause.errors import UserError
from vidcause.files import digest, read_record, write_json
from vidcause.whyact.clip import NO_REASON
from vidcause.whyact.labelling.agreement import agreement, majority
from vidcause.whyact.labelling.answers import Annotated, read_answers
from vidcause.whyact.labelling.write_ins import count_write_ins, new_reasons, with_reasons
from vidcause.whyact.mining.settings import ClipLabelling
from vidcause.whyact.mining.similar import Embed


def dev_videos(clips: Mapping[str, int], fraction: float) -> set[str]:
    """Whole videos, in an order that their ids decide, each taken if it brings dev nearer to its share of the clips."""
    order = sorted(clips, key=digest)
    wanted, size = fraction * sum(clips.values()), 0
    dev: set[str] = set()
    for video in order:
        if abs(size + clips[video] - wanted) < abs(size - wanted) and len(dev) + 1 < len(order):
            dev.add(video)
            size += clips[video]
    return dev or {min(order, key=clips.__getitem__)}


def chosen(item: Annotated) -> set[str]:
    return majority([answer.reasons for answer in item.answers])


def published(items: Sequence[Annotated]) -> dict[str, list[dict[str, Any]]]:
    """As in the published files, a clip has the no-reason label exactly when it has no other."""
    actions: dict[str, list[dict[str, Any]]] = {}
    for item in items:
        clip, winners = item.clip, chosen(item)
        actions.setdefault(clip.action, []).append(
            {
                "sentence_before": clip.sentence_before,
                "sentence": clip.sentence,
                "sentence_after": clip.sentence_after,
                "time_s": _clock(clip.start_s or 0),
                "time_e": _clock(clip.end_s or 0),
                "video": clip.video_id,
                "verb_pos_sentence": clip.verb_offset,
                "answers": [reason for reason in clip.reasons if reason in winners] or [NO_REASON],
                "reasons": list(clip.labels),
            }
        )
    return dict(sorted(actions.items()))


def write_new(files: dict[Path, Any]) -> None:
    """Labels cost people's time: a file that is there stays, and then neither is written."""
    for path, content in files.items():
        if (path.exists() or path.is_symlink()) and read_record(path) != content:
            raise UserError(
                f"{path} exists, and the import never replaces annotations. "
                "Move dev.json and test.json away, or set whyact.labelling.folder to another folder."
            )
    for path, content in files.items():
        if not path.exists():
            write_json(path, content)


def import_exports(settings: ClipLabelling, embed: Embed, min_cosine: float) -> dict[str, Any]:
    """Write the two files, and return the figures."""
    everything = read_answers(settings.exports)
    items = [item for item in everything if len(item.answers) >= settings.min_annotators]
    videos = Counter(item.clip.video_id for item in items)
    if len(videos) < 2:
        raise UserError(
            f"{', '.join(map(str, settings.exports))}: {len(items)} of {len(everything)} clips have "
            f"{settings.min_annotators} annotators or more, in {len(videos)} of the videos. A split by video needs "
            "two. Annotate more clips, or lower whyact.labelling.min_annotators. Label Studio gives a task to one "
            "person: use one project each, and list every export."
        )
    added = new_reasons(items, settings.min_write_ins, embed, min_cosine)
    voted = [with_reasons(item, added.get(item.clip.action, [])) for item in items]
    dev = dev_videos(videos, settings.dev_fraction)
    parts = {name: [i for i in voted if (i.clip.video_id in dev) == (name == "dev")] for name in ("dev", "test")}
    write_new({settings.folder / f"{name}.json": published(part) for name, part in parts.items()})
    return agreement(items) | {
        "clips": {
            **{name: len(part) for name, part in parts.items()},
            "too_few_annotators": len(everything) - len(items),
            "without_majority": sum(not chosen(item) for item in voted),
        },
        "videos": {"dev": len(dev), "test": len(videos) - len(dev)},
        "annotations": sum(len(item.answers) for item in items),
        "write_ins": {action: dict(counts.most_common()) for action, counts in count_write_ins(items).items()},
        "added_reasons": added,
        "folder": str(settings.folder),
    }


def _clock(seconds: float) -> str:
    hours, rest = divmod(timedelta(seconds=seconds), timedelta(hours=1))
    return f"{hours}{str(rest).removeprefix('0')}"

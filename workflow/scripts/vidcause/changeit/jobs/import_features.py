"""Takes a user's own features into the store. For their category, it stands in for every job before training."""

from dataclasses import asdict, replace
from pathlib import Path

from filelock import FileLock
from safetensors.numpy import save

from vidcause import trace
from vidcause.changeit.dataset import OWN_FEATURES, write_video_table
from vidcause.changeit.labels import check_labels, plain_id
from vidcause.changeit.listing import cap, feature_files, list_own
from vidcause.changeit.options import ImportOptions
from vidcause.changeit.ordering import MIN_SECONDS, TOO_SHORT
from vidcause.changeit.own_features import each_second, refuse_ragged
from vidcause.changeit.relevance import UNSCORED
from vidcause.corpus.plan import shard_file, write_plan
from vidcause.corpus.video import Video, write_videos
from vidcause.errors import BadVideo, UserError
from vidcause.files import atomic
from vidcause.media.video.timeline import measure_duration
from vidcause.progress import log
from vidcause.store.fingerprints import confirm, fingerprint
from vidcause.store.stages import Store
from vidcause.tables.arrays import read_array
from vidcause.tables.features import features_writer, read_precision, read_shape
from vidcause.tables.parquet import is_whole, write_table

LENGTH_SLACK = (3, 0.05)  # seconds and a share of the length, since backbones drop a last clip that is not full


def store_features(file: Path, fps: float, store: Store) -> Path | None:
    """None if they are too short."""
    key = fingerprint(file)
    path = store.path(key, ".parquet")
    # Categories share files, and a second writer would make the first one's job look out of date.
    with FileLock(store.folder / ".lock"):
        if not is_whole(path):
            rows = each_second(read_array(file, fps), fps)
            if len(rows) < MIN_SECONDS:
                return None
            confirm(file, key)
            with features_writer(path, rows.dtype.name, rows.dtype) as append:
                append(rows)
    return path


def check_length(video: Video, file: Path, seconds: int, fps: float) -> None:
    """A wrong rate would shift every label and answer, and only the video can show it."""
    try:
        duration = measure_duration(Path(video.path)) if video.path else seconds
    except BadVideo:
        return  # it costs only its pictures
    if abs(duration - seconds) > LENGTH_SLACK[0] + LENGTH_SLACK[1] * duration:
        raise UserError(
            f"{file} covers {seconds} s at {fps:g} rows a second, but {video.path} lasts {duration:.0f} s. "
            f"If they belong together, set `changeit.features_fps` to their rate, about {fps * seconds / duration:.3g}."
        )


def main(
    category: str,
    options: ImportOptions,
    held_out: dict[str, str],
    plan: Path,
    videos: Path,
    guides: Path,
    relevance: Path,
) -> None:
    files, store = feature_files(options.features), Store(OWN_FEATURES, fps=options.fps)
    listed = list_own(options.features, options.sources, options.video_folder)
    check_labels(category, options.examples, options.annotations, [video.video_id for video in listed])
    if unused := files.keys() - {plain_id(video.video_id) for video in listed}:
        log.warning(
            "%s: %d files of features, such as %s, have no video in `videos`.", category, len(unused), min(unused)
        )
    if options.max_videos:
        listed = cap(listed, options.max_videos, [*held_out, *options.spared])
    columns, widths = {}, {}
    for place, video in enumerate(listed):
        if video.status != "kept":
            continue
        file = files[plain_id(video.video_id)]
        if not (path := store_features(file, options.fps, store)):
            listed[place] = video.marked("dropped", TOO_SHORT)
            continue
        seconds, widths[str(file)] = read_shape(path)
        check_length(video, file, seconds, options.fps)
        trace.relies_on([path])
        listed[place] = replace(video, duration_s=seconds)
        columns[video.video_id] = {"features": str(path), "precision": read_precision(path)}
    refuse_ragged(widths)

    write_plan(plan, listed, [], max(1, len(listed)))
    write_videos(trace.makes(Path(shard_file(plan, "0", "import"))), listed)  # for `vidcause status`
    table = write_video_table(videos, [asdict(v) | columns.get(v.video_id, {}) for v in listed], held_out)
    write_table(relevance, table.loc[table.status == "kept", ["video_id"]].assign(**UNSCORED))
    with atomic(guides) as partial:
        partial.write_bytes(save({}))

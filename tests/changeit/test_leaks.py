from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from vidcause.changeit.leaks import exemplar_sources
from vidcause.media.video.drawing import write_video
from vidcause.media.video.stills import read_pictures
from vidcause.media.video.timeline import read_timeline
from vidcause.tables.features import features_writer


def embed(pictures):
    return np.stack(
        [np.asarray(Image.fromarray(p).resize((6, 6), Image.Resampling.BOX)).ravel() - 128.0 for p in pictures]
    )


def sources(videos, picture, annotated):
    """The videos that this picture gives away, once it is shrunk and saved as a JPEG."""
    rows = []
    for path in videos:
        if not (features := Path(f"{path.stem}.parquet")).exists():
            timeline = read_timeline(path)
            with features_writer(features, "float32") as append:
                append(embed(read_pictures(path, timeline, range(len(timeline.each_second())), 96)))
        rows.append({"video_id": path.stem, "key": path.stem, "path": str(path), "features": str(features)})
    table = pd.DataFrame(rows)
    for state in ("initial", "end"):
        Path("pictures", state).mkdir(parents=True, exist_ok=True)
        Image.fromarray(picture).reduce(2).save(f"pictures/{state}/1.jpg")
    guides = dict.fromkeys(("exemplar_initial", "exemplar_end"), embed([picture]))
    return exemplar_sources(Path("pictures"), guides, table.assign(held_out=table.video_id.isin(annotated)), annotated)


def scene(take, frame):
    """A bar moves across a ramp, at a height of its take's own."""
    picture = np.tile(np.linspace(40, 160, 192, dtype=np.uint8)[:, None], (128, 1, 3))
    picture[30 * take : 30 * take + 30, 4 * frame : 4 * frame + 40] = 250
    return picture


def test_an_exemplar_gives_away_the_annotated_video_that_it_is_a_frame_of():
    videos = [Path(f"take{take}.mp4") for take in range(3)]
    for take, path in enumerate(videos):
        write_video(path, (scene(take, frame) for frame in range(30)), 5)
    annotated = ["take0", "take1"]
    found = sources(videos, scene(1, 15), annotated)  # between two of the frames that were encoded
    assert found == {"take1": "the exemplar pictures/end/1.jpg is its frame at 3 s"}
    videos[1].unlink()
    assert sources(videos, scene(1, 15), annotated) == found
    assert sources(videos, scene(2, 15), annotated) == sources(videos, scene(3, 15), annotated) == {}


@pytest.mark.parametrize("name", ["pouring", "lamp"])
def test_on_real_footage_another_take_gives_away_nothing(test_data, name):
    *videos, other = sorted((test_data / "footage" / name).glob("*.mp4"))[:6]
    own, foreign = (next(read_pictures(path, read_timeline(path), [1])) for path in (videos[0], other))
    annotated = [path.stem for path in videos[:3]]
    assert sources(videos, foreign, annotated) == {}
    if name == "pouring":  # the lamp's camera is fixed
        assert list(sources(videos, own, annotated)) == annotated[:1]

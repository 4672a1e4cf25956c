"""Every clip of a run, as the jobs pass them on. The answers of the test clips are not in it."""

from collections.abc import Container
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from vidcause.files import read_json, write_json
from vidcause.paths import RESULTS
from vidcause.whyact.clip import Clip, Labelled

GATHERED = RESULTS / "whyact/study.json"


@dataclass(frozen=True)
class ClipSet:
    dev: Labelled
    test: list[Clip]
    mined: list[Clip]
    dropped: list[Clip]  # mined, and good only for their words

    @property
    def clips(self) -> list[Clip]:
        """All that get scores."""
        return [*self.dev.clips, *self.predicted]

    @property
    def predicted(self) -> list[Clip]:
        """Those that get decisions."""
        return [*self.test, *self.mined]

    @property
    def unlabelled(self) -> list[Clip]:
        """Transcripts to learn from: none comes from a video that has a test clip."""
        tested = {clip.video_id for clip in self.test}
        return [clip for clip in (*self.dev.clips, *self.mined, *self.dropped) if clip.video_id not in tested]

    def having(self, clip_ids: Container[str]) -> "ClipSet":
        dev = self.dev.subset([clip.clip_id in clip_ids for clip in self.dev.clips])
        groups = (self.test, self.mined, self.dropped)
        return ClipSet(dev, *([clip for clip in clips if clip.clip_id in clip_ids] for clips in groups))

    def write(self, path: Path) -> None:
        groups = {"dev": self.dev.clips, "test": self.test, "mined": self.mined, "dropped": self.dropped}
        content = {name: [asdict(clip) for clip in clips] for name, clips in groups.items()}
        write_json(path, content | {"dev_answers": [answer.tolist() for answer in self.dev.answers]}, indent=None)

    @classmethod
    def read(cls, path: Path) -> Self:
        content = read_json(path)
        dev, test, mined, dropped = (
            [Clip(**fields | {"reasons": tuple(fields["reasons"])}) for fields in content[name]]
            for name in ("dev", "test", "mined", "dropped")
        )
        return cls(Labelled(dev, [np.array(answer) for answer in content["dev_answers"]]), test, mined, dropped)

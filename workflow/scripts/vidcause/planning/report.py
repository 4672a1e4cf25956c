"""What the rules ask about the report: which results it shows, and which of them it waits for."""

import os
from collections.abc import Iterable
from pathlib import Path

from vidcause.config import Config
from vidcause.files import read_record
from vidcause.paths import MARKER
from vidcause.planning.changeit import Study
from vidcause.report.parts import (
    ABLATIONS,
    AGREEMENT,
    CHANGEIT,
    CLIP_FRAMES,
    CLIPS,
    OBJECTS,
    REASONS,
    STATEMENTS,
    STUDY,
    frames_of,
    stages,
)
from vidcause.store.receipts import Audit


class Parts:
    """Decided once, before any job runs, since jobs make and delete the files that it looks at.

    `targets` are those of the command line. What the run is about to make counts as computed.
    """

    def __init__(self, config: Config, targets: Iterable[str]) -> None:
        asked = {Path(os.path.relpath(target)) for target in targets}
        if Path("statements") in asked:  # the rule of that name
            asked.add(STATEMENTS)
        study = Study(config)
        chains = [[*stages(name), CHANGEIT] for name in study.categories] if config.has_changeit else []
        if config.has_whyact:
            chains.append([CLIPS, REASONS] if config.has_vlogs else [REASONS])
        if config.has_vlogs:
            chains.append([STATEMENTS])
        self.named = list(dict.fromkeys(file for chain in chains for file in chain))

        # A category that has left the sheet is about to be set aside.
        names = (
            list(study.sheet)
            if config.has_changeit
            else sorted(f.parent.name for f in CHANGEIT.parent.glob("*/plan.json"))
        )
        known = [*(file for name in names for file in stages(name)), CHANGEIT, ABLATIONS, CLIPS, REASONS, AGREEMENT]
        known.append(STATEMENTS)
        is_replaced = read_record(MARKER).get("demo", config.is_demo) != config.is_demo  # as a dry run sees it
        # A result that this config does not name is not made again, so it is shown only while it holds.
        audit = Audit()
        present = [file for file in known if file.exists() and (file in self.named or audit.still_holds(file))]
        computed = {*asked.intersection(known), *([] if is_replaced else present)}
        if not computed or not asked or Path("all") in asked:
            computed |= set(self.named)
        for chain in chains:
            computed |= {file for place, file in enumerate(chain) if not computed.isdisjoint(chain[place:])}
        self.shown = [file for file in known if file in computed]
        self.waiting = [file for file in self.named if file not in computed and file.name == "metrics.json"]
        self._without_pixels = study.without_pixels
        self._awaited = {*self.named, *asked}

    def inputs(self, files: Iterable[Path]) -> list[Path]:
        """Those that this config makes, and that Snakemake therefore brings up to date first."""
        return [file for file in files if file in self.shown and file in self._awaited]

    @property
    def whyact(self) -> list[Path]:
        return [file for file in (CLIPS, REASONS) if file in self.shown]

    @property
    def transcripts(self) -> Path:
        return STUDY if REASONS in self.shown else CLIPS

    @property
    def pictures(self) -> list[Path]:
        """What is computed for the report alone."""
        names = [file.parent.name for file in self.shown if file == stages(file.parent.name)[-1]]
        names = [name for name in names if name not in self._without_pixels]
        return [*map(frames_of, names), *([CLIP_FRAMES, OBJECTS] if self.whyact else [])]

"""What the rules ask about a config: its categories, and each job's parameters."""

from functools import cache, cached_property
from pathlib import Path

import pyarrow.parquet as pq

from vidcause.changeit.holdout import AnnotatedSources, AnnotatedVideos
from vidcause.changeit.labels import read_category_labels, table_categories
from vidcause.changeit.listing import list_own
from vidcause.changeit.methods import METHODS
from vidcause.changeit.options import METHOD_FILES, EncodeOptions, GuideOptions, ImportOptions, MethodOptions
from vidcause.changeit.sheet import Category, read_categories
from vidcause.config import Config, merge, parse_config
from vidcause.corpus.plan import shard_files
from vidcause.corpus.video import read_videos
from vidcause.errors import UserError, nearest, suggest
from vidcause.paths import RESOURCES, RESULTS
from vidcause.plugins import folder_name
from vidcause.progress import log
from vidcause.report.parts import MAIN
from vidcause.tables.parquet import is_whole

# Each records the files in the folder of its name.
DEMO_RECORD = RESULTS / "demo" / "changeit.json"
PUBLISHED_RECORD = RESULTS / "published" / "changeit.json"
BUNDLED_DEMO_SHEET = RESOURCES / "demo" / "categories.csv"
DEMO_SHEET = Path("demo-review/categories.csv")  # a copy, once `vidcause review` has given the demo examples
SMALL_S = 3600  # with less video than this, training is mostly start-up, which more cores do not shorten


def is_small(videos: Path) -> bool:
    """Snakemake also asks before the table is made, and again afterwards."""
    durations = pq.read_table(videos, columns=["duration_s"])[0].to_pylist() if is_whole(videos) else []
    return sum(filter(None, durations)) < SMALL_S


class Study:
    """One config applied to its categories. Its results go to `results/<run>/`."""

    def __init__(self, config: Config, run: str = MAIN) -> None:
        self.config, self.settings, self.run = config, config.changeit, run
        self.dataset = "demo" if config.is_demo else "ChangeIt" if self.settings.published else "user"
        self.encoders = [name for name in (config.encoder, self.settings.video_encoder) if name]
        self.examples = cache(lambda name: read_category_labels(self.category(name).examples, name))
        self.download_published = self.settings.published == "download"
        self.made_inputs = [DEMO_RECORD] if config.is_demo else [PUBLISHED_RECORD] * self.download_published

    @cached_property
    def sheet(self) -> dict[str, Category]:
        if self.config.is_demo:
            return read_categories(DEMO_SHEET if DEMO_SHEET.exists() else BUNDLED_DEMO_SHEET)
        if not self.settings.names_data:
            raise UserError("The config names no ChangeIt data. Set `changeit.categories` to a category sheet.")
        published = PUBLISHED_RECORD.with_suffix("") if self.download_published else self.settings.published
        needs = {need for method in self.settings.methods for need in METHODS[method].needs}
        guided = bool(needs - {"action_phrase"}) and not self.settings.cross_validation
        sheet = self.settings.categories or RESOURCES / "sheets" / "changeit.csv"
        return read_categories(sheet, Path(published) if published else None, guided)

    @cached_property
    def categories(self) -> list[str]:
        return [self.category(name).name for name in dict.fromkeys(self.settings.only or self.sheet)]

    def category(self, name: str) -> Category:
        if name not in self.sheet:
            raise UserError(f"The sheet has no category '{name}'. {suggest(name, self.sheet)}")
        return self.sheet[name]

    @cached_property
    def own_features(self) -> list[str]:
        """The categories that need no encoder."""
        return [name for name, category in self._readable_sheet.items() if category.features]

    @cached_property
    def _readable_sheet(self) -> dict[str, Category]:
        """For what is asked before any target is known. A bad sheet stops only the targets that need it."""
        try:
            return self.sheet if self.settings.categories else {}
        except (UserError, OSError):
            return {}

    @cached_property
    def without_pixels(self) -> set[str]:
        return {name for name in self.own_features if not (self.sheet[name].videos or self.settings.video_folder)}

    def encoders_of(self, name: str) -> list[str]:
        return [] if self.category(name).features else self.encoders

    def has_examples(self, name: str) -> bool:
        category = self.category(name)
        return bool(category.examples or (category.annotations and self.settings.cross_validation))

    def baselines(self, name: str) -> list[str]:
        """Those that run without being asked for."""
        guides = self.guiding(name)
        given = {"phrases": "initial" in guides.descriptions, "action_phrase": "action" in guides.descriptions}
        given |= {"exemplars": bool(guides.exemplars), "examples": self.has_examples(name)}
        able = [m for m in METHODS if METHODS[m].is_baseline and all(map(given.get, METHODS[m].needs))]
        return [method for method in able if self.run == MAIN and method not in self.settings.methods]

    def methods(self, name: str) -> tuple[str, ...]:
        """The default first."""
        return (*dict.fromkeys(self.settings.methods), *self.baselines(name))

    def method_files(self, name: str) -> list[str]:
        files = [f"{folder_name(method)}/{file}" for method in self.settings.methods for file in METHOD_FILES]
        return [f"results/{self.run}/{name}/{file}" for file in files + ["baselines.json"] * bool(self.baselines(name))]

    @cached_property
    def ablations(self) -> dict[str, "Study"]:
        """By run."""
        base = self.config.model_dump(mode="json")
        return {
            f"ablations/{name}": Study(parse_config(merge(base, change), f"ablation {name}"), f"ablations/{name}")
            for name, change in self.settings.ablations.items()
            if change is not None
        }

    def videos_file(self, name: str, main: "Study") -> str:
        """An ablation reads the main run's videos, unless it changes them."""
        mine, theirs = (
            (s.encoders, s.encoding(), s.sheet, s.settings.video_folder, s.settings.max_videos) for s in (self, main)
        )
        is_shared = mine == theirs and not self.category(name).features  # those come with the run's relevance
        return f"results/{MAIN if is_shared else self.run}/{name}/videos.parquet"

    def guides_file(self, name: str, main: "Study") -> str:
        is_shared = (self.encoders, self.guiding(name)) == (main.encoders, main.guiding(name))
        return f"results/{MAIN if is_shared else self.run}/{name}/guides.safetensors"

    def encoding(self) -> EncodeOptions:
        return EncodeOptions(
            precision=self.config.precision,
            copies=self.settings.augmented_copies,
            max_duration_s=self.settings.max_duration_s,
            motion=self.settings.motion,
            filters=self.settings.filters,
        )

    def importing(self, name: str) -> ImportOptions:
        category, settings = self.category(name), self.settings
        return ImportOptions(
            features=category.features,
            fps=settings.features_fps,
            sources=category.videos,
            video_folder=settings.video_folder,
            examples=category.examples,
            annotations=category.annotations,
            max_videos=settings.max_videos,
            spared=self.spared(name),
        )

    def spared(self, name: str) -> list[str]:
        """The examples, which `max_videos` leaves alone."""
        return sorted(self.examples(name)) if self.settings.max_videos else []

    def guiding(self, name: str) -> GuideOptions:
        category = self.category(name)
        return GuideOptions(
            descriptions={} if category.features else category.descriptions,
            exemplars=None if category.features else category.exemplars,
            precision=self.config.precision,
            required=not self.has_examples(name) and any(METHODS[method].needs for method in self.settings.methods),
        )

    def method(self, name: str, method_name: str) -> MethodOptions:
        category, method, training = self.category(name), self.settings.method(method_name), self.settings.training
        folds = self.settings.cross_validation
        return MethodOptions(
            name=method_name,
            version=method.version,
            settings=method.settings.model_dump(mode="json"),
            training=training if method.learns else {"seeds": training.seeds},
            copies=0 if category.features else self.settings.augmented_copies * training.augment * method.learns,
            examples=self.examples(name),
            annotations=category.annotations if folds or method.reports_best_epoch else None,
            cross_validation=folds,
        )

    def warn_of_stray_labels(self) -> None:
        """A table may serve more categories than the sheet has, but a mistyped one would lose its labels unseen."""
        known = {"", *map(str.lower, self._readable_sheet)}
        files = dict.fromkeys(file for row in self._readable_sheet.values() for file in (row.examples, row.annotations))
        for file in (file for file in files if file and file.is_file()):
            if stray := [rows[0] for name, rows in table_categories(file).items() if name not in known]:
                first = min(stray, key=lambda row: not nearest(row.category, known, likeness=0.8))
                others = f", nor {len(stray) - 1} more of this table's" if stray[1:] else ""
                log.warning(
                    "%s: the sheet has no category '%s'%s. Those rows are not used.",
                    first.where,
                    first.category,
                    others,
                )

    @cached_property
    def annotated_sources(self) -> list[AnnotatedSources]:
        folder = [str(self.settings.video_folder)] if self.settings.video_folder else []
        rows = [category for category in self.sheet.values() if category.annotations]
        return [
            AnnotatedSources(row.name, Path(str(row.annotations)), (*row.videos, *folder), row.features) for row in rows
        ]

    def held_out(self, name: str, plan: Path) -> dict[str, str]:
        """Worked out here and not in a job, so that new annotations rerun only the categories that they concern."""
        videos = [video for shard in shard_files(plan) for video in read_videos(Path(shard))]
        return self._annotated.held_out(name, videos)

    def own_held_out(self, name: str) -> dict[str, str]:
        options = self.importing(name)
        return self._annotated.held_out(name, list_own(options.features, options.sources, options.video_folder))

    @cached_property
    def _annotated(self) -> AnnotatedVideos:
        return AnnotatedVideos(self.annotated_sources)

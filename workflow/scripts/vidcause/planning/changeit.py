"""What the rules ask about a config: its categories, and each job's parameters."""

from functools import cached_property
from pathlib import Path

from vidcause.changeit.holdout import Annotated, AnnotatedSources
from vidcause.changeit.methods import METHODS
from vidcause.changeit.options import EncodeOptions, GuideOptions, MethodOptions
from vidcause.changeit.sheet import Category, read_categories
from vidcause.config import Config, merge, parse_config
from vidcause.corpus.plan import shard_files
from vidcause.corpus.video import read_videos
from vidcause.errors import UserError, suggest
from vidcause.paths import RESOURCES, RESULTS
from vidcause.plugins import folder_name
from vidcause.report.parts import MAIN

# Each records the files in the folder of its name.
DEMO_RECORD = RESULTS / "demo" / "changeit.json"
PUBLISHED_RECORD = RESULTS / "published" / "changeit.json"


class Study:
    """One config applied to its categories. Its results go to `results/<run>/`."""

    def __init__(self, config: Config, run: str = MAIN) -> None:
        self.config, self.settings, self.run = config, config.changeit, run
        self.dataset = "demo" if config.is_demo else "ChangeIt" if self.settings.published else "user"
        self.encoders = [name for name in (config.encoder, self.settings.video_encoder) if name]
        self.download_published = self.settings.published == "download"
        self.made_inputs = [DEMO_RECORD] if config.is_demo else [PUBLISHED_RECORD] * self.download_published

    @cached_property
    def sheet(self) -> dict[str, Category]:
        if self.config.is_demo:
            return read_categories(RESOURCES / "demo" / "categories.csv")
        if not self.settings.names_data:
            raise UserError("The config names no ChangeIt data. Set `changeit.categories` to a category sheet.")
        published = PUBLISHED_RECORD.with_suffix("") if self.download_published else self.settings.published
        return read_categories(
            self.settings.categories or RESOURCES / "sheets" / "changeit.csv", Path(published) if published else None
        )

    @cached_property
    def categories(self) -> list[str]:
        return [self.category(name).name for name in dict.fromkeys(self.settings.only or self.sheet)]

    def category(self, name: str) -> Category:
        if name not in self.sheet:
            raise UserError(f"The sheet has no category '{name}'. {suggest(name, self.sheet)}")
        return self.sheet[name]

    def methods(self, name: str) -> tuple[str, ...]:
        """The default first."""
        category = self.category(name)
        given = {"phrases": category.descriptions, "exemplars": category.exemplars}
        baselines = [m for m in METHODS if METHODS[m].is_baseline and all(map(given.get, METHODS[m].needs))]
        return tuple(dict.fromkeys([*self.settings.methods, *(baselines if self.run == MAIN else ())]))

    def method_files(self, name: str) -> list[str]:
        files = ("predictions.parquet", "seconds.parquet", "weights.safetensors", "training.json")
        return [f"results/{self.run}/{name}/{folder_name(m)}/{file}" for m in self.methods(name) for file in files]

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
        return f"results/{MAIN if mine == theirs else self.run}/{name}/videos.parquet"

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

    def guiding(self, name: str) -> GuideOptions:
        category = self.category(name)
        return GuideOptions(
            descriptions=category.descriptions, exemplars=category.exemplars, precision=self.config.precision
        )

    def method(self, name: str, method_name: str) -> MethodOptions:
        method, training = self.settings.method(method_name), self.settings.training
        return MethodOptions(
            name=method_name,
            version=method.version,
            settings=method.settings.model_dump(mode="json"),
            training=training if method.learns else {"seeds": training.seeds},
            copies=self.settings.augmented_copies * training.augment * method.learns,
            annotations=self.category(name).annotations if method.reports_best_epoch else None,
        )

    @cached_property
    def annotated_sources(self) -> list[AnnotatedSources]:
        folder = [str(self.settings.video_folder)] if self.settings.video_folder else []
        rows = [category for category in self.sheet.values() if category.annotations]
        return [AnnotatedSources(row.name, Path(str(row.annotations)), (*row.videos, *folder)) for row in rows]

    def held_out(self, name: str, plan: Path) -> dict[str, str]:
        """Worked out here and not in a job, so that new annotations rerun only the categories that they concern."""
        videos = [video for shard in shard_files(plan) for video in read_videos(Path(shard))]
        return self._annotated.held_out(name, videos)

    @cached_property
    def _annotated(self) -> Annotated:
        return Annotated(self.annotated_sources)

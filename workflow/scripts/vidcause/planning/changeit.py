"""What the rules ask about a config: its categories, and each job's parameters."""

from functools import cache, cached_property
from pathlib import Path

from vidcause.changeit.annotations import annotation_files
from vidcause.changeit.options import (
    EncodeOptions,
    EvaluateOptions,
    GuideOptions,
    ListOptions,
    MethodOptions,
    RelevanceOptions,
)
from vidcause.changeit.sheet import Category, read_categories
from vidcause.config import Config, merge, parse_config
from vidcause.corpus.ids import file_id, watch_url
from vidcause.corpus.plan import shard_files
from vidcause.corpus.sources import local_paths, video_files
from vidcause.errors import UserError, suggest
from vidcause.files import read_json
from vidcause.paths import RESOURCES, RESULTS
from vidcause.planning.project import watch_inputs
from vidcause.store.fingerprints import fingerprint

MAIN = "changeit"
DEMO_VIDEOS = RESULTS / "demo" / "changeit"
PUBLISHED = RESULTS / "published" / "changeit"
BASELINES = ("zero_shot", "exemplars", "position", "random")
LEARNED = ("guided", "paper", "clustering")
ON_DEVICE = ("paper",)


class Study:
    """One config applied to its categories. Its results go to `results/<run>/`."""

    def __init__(self, config: Config, run: str = MAIN) -> None:
        self.config, self.settings, self.run = config, config.changeit, run
        self.dataset = "demo" if config.is_demo else "ChangeIt" if self.settings.published else "user"
        self.encoders = [name for name in (config.encoder, self.settings.video_encoder) if name]
        self.download_published = self.settings.published == "download"
        self.made_inputs = [DEMO_VIDEOS] if config.is_demo else [PUBLISHED] if self.download_published else []

    @cached_property
    def sheet(self) -> dict[str, Category]:
        if self.config.is_demo:
            return read_categories(RESOURCES / "demo" / "categories.csv")
        if not self.settings.names_data:
            raise UserError("The config names no ChangeIt data. Set `changeit.categories` to a category sheet.")
        published = PUBLISHED if self.download_published else self.settings.published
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
        idle = {"exemplars": not category.exemplars, "zero_shot": not category.descriptions}
        baselines = [method for method in BASELINES if self.run == MAIN and not idle.get(method)]
        return tuple(dict.fromkeys([*self.settings.methods, *baselines]))

    @cached_property
    def ablations(self) -> dict[str, "Study"]:
        """By run."""
        base = self.config.model_dump(mode="json")
        return {
            f"ablations/{name}": Study(parse_config(merge(base, change), f"ablation {name}"), f"ablations/{name}")
            for name, change in self.settings.ablations.items()
            if change is not None
        }

    def shares_videos(self, other: "Study", name: str) -> bool:
        """Whether both would write the same videos.parquet, so that one is enough."""
        mine, theirs = ((study.encoders, study.listing(name), study.encoding()) for study in (self, other))
        return mine == theirs

    def shares_guides(self, other: "Study", name: str) -> bool:
        return (self.encoders, self.guiding(name)) == (other.encoders, other.guiding(name))

    def listing(self, name: str) -> ListOptions:
        category = self.category(name)
        return ListOptions(
            sources=category.videos,
            annotations=category.annotations,
            video_folder=self.settings.video_folder,
            max_videos=self.settings.max_videos,
            shard_size=self.config.shard_size,
        )

    def encoding(self) -> EncodeOptions:
        return EncodeOptions(
            precision=self.config.precision,
            copies=self.settings.augmented_copies,
            max_duration_s=self.settings.max_duration_s,
            motion=self.settings.motion,
        )

    def guiding(self, name: str) -> GuideOptions:
        category = self.category(name)
        return GuideOptions(
            descriptions=category.descriptions, exemplars=category.exemplars, precision=self.config.precision
        )

    def relevance(self) -> RelevanceOptions:
        return RelevanceOptions(relevance=self.settings.relevance, allow_missing=self.config.download.allow_missing)

    def method(self, name: str, method: str) -> MethodOptions:
        settings = self.settings
        if method not in LEARNED:
            return MethodOptions(training={"seeds": settings.training.seeds})
        options = MethodOptions(
            training=settings.training, copies=settings.augmented_copies * settings.training.augment
        )
        if method != "paper":
            return options
        annotations = self.category(name).annotations if settings.paper.best_checkpoint else None
        return options.model_copy(update={"paper": settings.paper, "annotations": annotations})

    def evaluation(self, name: str) -> EvaluateOptions:
        return EvaluateOptions(
            dataset=self.dataset, methods=self.methods(name), annotations=self.category(name).annotations
        )

    def watch_sources(self, name: str) -> list[str]:
        """Which videos are annotated matters to the list; their labels do not."""
        category = self.category(name)
        made = category.annotations and category.annotations.is_relative_to(RESULTS)
        annotated = [] if made else list(annotation_files(category.annotations))
        return [watch_inputs(local_paths(category.videos)), _watch_once(self.settings.video_folder), *annotated]

    def held_out(self, plan: Path) -> list[str]:
        """The ids of this plan's videos that are annotated, here or in any other category."""
        videos = [video for shard in shard_files(plan) for video in read_json(Path(shard))["videos"]]
        return sorted(
            video["video_id"] for video in videos if not self._annotated.isdisjoint((video["key"], video["url"]))
        )

    @cached_property
    def _annotated(self) -> set[str]:
        """Local videos are known by their content, and YouTube's by their address."""
        marks = set()
        for category in self.sheet.values():
            # A folder that is missing stops its own category, not this one.
            ids = (
                annotation_files(category.annotations) if category.annotations and category.annotations.is_dir() else {}
            )
            paths = [path for path in local_paths(category.videos) if ids and path.exists()]
            files = [file for path in paths for file in video_files(path) if file_id(file)[0] in ids]
            marks |= {fingerprint(file) for file in files} | {watch_url(video_id) for video_id in ids}
        return marks


@cache  # every category shares this folder, and it may hold the whole dataset
def _watch_once(folder: Path | None) -> str:
    return watch_inputs([folder])

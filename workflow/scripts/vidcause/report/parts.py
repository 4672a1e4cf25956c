"""The results that the report can show."""

from pathlib import Path

from vidcause.paths import RESULTS

MAIN = "changeit"
REPORT = RESULTS / "report/index.html"
CHANGEIT = RESULTS / MAIN / "metrics.json"
ABLATIONS = RESULTS / MAIN / "ablations.json"
CLIPS = RESULTS / "whyact/clips.parquet"
REASONS = RESULTS / "whyact/metrics.json"
STATEMENTS = RESULTS / "whyact/statements.parquet"
REASON_GROUPS = RESULTS / "whyact/reason_groups.parquet"
STUDY = RESULTS / "whyact/study.json"
AGREEMENT = RESULTS / "whyact/labelling/agreement.json"
OBJECTS = RESULTS / "whyact/objects.json"
CLIP_FRAMES = RESULTS / "frames/whyact.json"


def stages(category: str) -> list[Path]:
    """Each is made from those before it."""
    return [RESULTS / MAIN / category / name for name in ("videos.parquet", "relevance.parquet", "metrics.json")]


def frames_of(category: str) -> Path:
    return RESULTS / "frames" / MAIN / f"{category}.json"

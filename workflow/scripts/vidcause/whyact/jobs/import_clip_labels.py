"""Imports Label Studio's exports, and reports the agreement."""

from pathlib import Path

from vidcause import trace
from vidcause.files import write_json
from vidcause.models import read_model
from vidcause.progress import log
from vidcause.whyact.labelling.dataset import import_exports
from vidcause.whyact.mining.settings import ClipLabelling
from vidcause.whyact.mining.similar import embedder


def main(settings: ClipLabelling, model: Path, min_cosine: float, out: Path) -> None:
    figures = import_exports(settings, embedder(read_model(model)), min_cosine)
    write_json(out, figures)
    trace.expects(settings.folder / name for name in ("dev.json", "test.json"))
    clips, kappa = figures["clips"], figures["fleiss_kappa"]
    log.info(
        "%d dev and %d test clips are in %s; %d had too few annotators. Fleiss' κ is %s.",
        *(clips["dev"], clips["test"], settings.folder, clips["too_few_annotators"]),
        "undefined" if kappa is None else f"{kappa:.2f}",
    )

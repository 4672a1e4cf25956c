"""Whether `guided`, from three phrases alone, says no where it should: on real pours, with their seconds rearranged."""

import numpy as np
import pandas as pd

from timing import test_data
from vidcause.changeit.guides import embed_guides
from vidcause.changeit.methods.base import TrainingSet, fit_weights
from vidcause.changeit.methods.guided import Guided
from vidcause.changeit.options import GuideOptions
from vidcause.changeit.predict import occurrences, predict
from vidcause.config import Config
from vidcause.media.encoders.families import open_encoder
from vidcause.media.video.seconds import Request, sample_seconds
from vidcause.models import fetch_model

PHRASES = {"initial": ("an empty glass",), "action": ("pouring water into a glass",), "end": ("a glass full of water",)}
EVERY = 6  # of the clips


def main() -> None:
    model, method, rows = fetch_model(Config().encoder), Guided(), []
    guides = embed_guides([model], GuideOptions(descriptions=PHRASES, exemplars=None, precision="auto"))
    swap = {"initial": guides["end"], "end": guides["initial"]}
    right, swapped = (fit_weights(method, TrainingSet([], given, np.ones(0))) for given in (guides, guides | swap))
    encoder, files = open_encoder(model, "auto"), sorted((test_data() / "footage/pouring").glob("*.mp4"))[1::EVERY]
    for file in files:
        batches = sample_seconds(Request(file, file.name, (0,), encoder.geometry, encoder.batch_size))
        pour = np.concatenate([features for _, features in encoder.embed_each(batches)])
        middle = max(3, len(pour) // 2)
        cases = {
            "as filmed": method.score(right, pour),
            "one frame, repeated": method.score(right, pour[[middle] * 15]),
            "backwards": method.score(right, pour[::-1]),
            "phrases swapped": method.score(swapped, pour),
            "the first half": method.score(right, pour[:middle]),
            "three times": method.score(right, np.vstack([pour] * 3)),
        }
        for case, scores in cases.items():
            best, each = predict(scores), occurrences(scores)
            ends = any(found.end_s is not None for found in each)
            rows.append((case, best.confidence, best.found, ends, len(each) == 3))
    table = pd.DataFrame(rows, columns=["case", "confidence", "found", "with an end state", "three occurrences"])
    summary = {"confidence": "median"} | dict.fromkeys(table.columns[2:], "sum")
    print(f"{len(files)} pours", table.groupby("case", sort=False).agg(summary).round(2).to_string(), sep="\n")


if __name__ == "__main__":
    main()

"""Which video to label next. benchmarks/review_order.py compares this order with others."""

import pandas as pd

from vidcause.changeit.predict import FOUND


def offered_order(predictions: pd.DataFrame) -> list[str]:
    """The videos without labels, starting with the answer, yes or no, of which the method is least sure."""
    others = predictions[~predictions.given]
    return others.video_id[(others.confidence - FOUND).abs().sort_values(kind="stable").index].tolist()

"""A question-answering model's second opinion: asked why the action is done, does it point at this reason?"""

from collections.abc import Sequence

import numpy as np
import torch

from vidcause.whyact.networks.base import MAX_TOKENS, Network
from vidcause.whyact.statements.judging import Query, Reading

SLACK_TOKENS = 3  # its answer may start at the marker, or a little way into the reason


class Reader(Network):
    stage = "quotes"
    auto_class = "AutoModelForQuestionAnswering"
    purpose = "a question-answering model, such as deepset/tinyroberta-squad2"

    @torch.inference_mode()
    def __call__(self, queries: Sequence[Query]) -> list[Reading]:
        rows: dict[int, Reading] = {}
        for batch in self.batches([self.count_tokens("".join(query)) for query in queries]):
            tokens = self.tokenizer(
                [queries[index].question for index in batch],
                ["".join(queries[index][1:]) for index in batch],
                padding=True,
                truncation=True,
                max_length=MAX_TOKENS,
                return_offsets_mapping=True,
                return_tensors="pt",
            )
            offsets = tokens.pop("offset_mapping").numpy()
            with self.autocast():
                output = self.module(**tokens.to(self.device))
            starts, ends = (logits.float().cpu().numpy() for logits in (output.start_logits, output.end_logits))
            for row, index in enumerate(batch):
                in_context = np.array([part == 1 for part in tokens.sequence_ids(row)])
                rows[index] = _opinion(queries[index], starts[row], ends[row], offsets[row], in_context)
        return [rows[index] for index in range(len(queries))]


def _opinion(
    query: Query, starts: np.ndarray, ends: np.ndarray, offsets: np.ndarray, in_context: np.ndarray
) -> Reading:
    before, reason = len(query.before), len(query.reason)
    inside = np.flatnonzero(in_context & (offsets[:, 1] > before) & (offsets[:, 0] < before + reason))
    if not inside.size:  # cut off, after words of a hundred letters
        return Reading(-np.inf, -np.inf, reason)
    near = np.arange(inside[0] - 2, min(inside[-1], inside[0] + SLACK_TOKENS) + 1)
    near = near[in_context[near]]
    end = inside[ends[inside].argmax()]
    margin = starts[near].max() + ends[end] - starts[0] - ends[0]
    share = np.logaddexp.reduce(starts[near]) - np.logaddexp.reduce(starts[in_context])
    return Reading(float(margin), float(share), float(offsets[end, 1] - before))

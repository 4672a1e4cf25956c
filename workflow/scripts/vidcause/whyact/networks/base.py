"""What the text models share: loading on first use, batches of like length, and a store of their answers."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
import transformers

from vidcause import trace
from vidcause.device import fast_dtype, find_device
from vidcause.errors import UserError, first_line
from vidcause.files import digest, read_record, write_json
from vidcause.models import Model, load_network, small_files_digest
from vidcause.paths import RESULTS
from vidcause.progress import Progress
from vidcause.store.stages import Store
from vidcause.whyact.clip import Clip, Passage

MAX_TOKENS = 512
CPU_BATCH_TOKENS = 1024  # larger batches fall out of the processor's cache
GPU_BATCH_TOKENS = 8192
QUESTIONS_PER_SAVE = 64


class Question(NamedTuple):
    text: str
    candidates: tuple[str, ...] = ()
    features: str = ""  # the file of the clip's video features, for the multimodal model


class Network:
    """A pretrained model that answers each question with a row of numbers."""

    stage: ClassVar[str]
    auto_class: ClassVar[str]
    purpose: ClassVar[str]

    def __init__(self, model: Model, precision: str = "auto") -> None:
        self.model = model
        self.device = find_device()
        self.dtype = fast_dtype() if precision == "auto" else getattr(torch, precision)

    @cached_property
    def tokenizer(self) -> Any:
        return transformers.AutoTokenizer.from_pretrained(self.model.folder)

    @cached_property
    def module(self) -> Any:
        transformers.logging.set_verbosity_error()
        try:
            module, absent = load_network(self.model, self.auto_class, dtype=torch.float32, **self.load_options())
        except UserError:
            raise
        except Exception as error:  # a damaged file, another architecture and a missing package share no class
            raise UserError(f"{self.unsuitable()} Loading it failed: {first_line(error)}") from None
        # transformers fills a missing head with random weights, which would give scores that mean nothing.
        if any("pooler" not in key for key in absent):
            raise self.unsuitable()
        for layer in self.rounded_layers(module):
            # Autocast would round the same weights at every call. A new tensor leaves a tied table of words as it is.
            layer.weight = torch.nn.Parameter(layer.weight.to(self.dtype))
        return module.to(self.device).eval()

    @cached_property
    def recipe(self) -> dict[str, str]:
        """All but the weights that decides an answer: the precision, the tokeniser and the model's settings."""
        with trace.tracing(None):  # the job's input already stands for the model's files
            return {"dtype": str(self.dtype), "configuration": small_files_digest(self.model.folder)}

    def load_options(self) -> dict[str, Any]:
        return {}

    def rounded_layers(self, module: Any) -> list[torch.nn.Linear]:
        """Those whose weights are kept in the precision that they are multiplied in."""
        return [layer for layer in module.modules() if isinstance(layer, torch.nn.Linear)]

    def unsuitable(self) -> UserError:
        return UserError(f"'{self.model.name}' is not {self.purpose}.")

    def autocast(self) -> torch.autocast:
        """Only products of matrices are rounded: sums and normalisation stay in float32."""
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    def count_tokens(self, text: str) -> int:
        return len(self.tokenizer(text, verbose=False)["input_ids"])

    def fit(self, clip: Clip, passage: Passage, render: Callable[[Passage], str] = str, spare: int = 0) -> str:
        """The rendered passage, shortened around its verb until it leaves the model `spare` tokens."""
        limit = min(MAX_TOKENS, self.tokenizer.model_max_length) - spare
        while self.count_tokens(text := render(passage)) > limit:
            if not str(passage):
                raise UserError(f"The reasons of {clip.name} alone are longer than '{self.model.name}' takes.")
            passage = passage.shortened()
        return text

    def batches(self, lengths: Sequence[int]) -> Iterator[list[int]]:
        """Indices in groups of like length, so that little is padding."""
        budget = GPU_BATCH_TOKENS if self.device.type == "cuda" else CPU_BATCH_TOKENS
        order = np.argsort([-length for length in lengths], kind="stable").tolist()
        while order:
            size = max(1, budget // max(1, lengths[order[0]]))
            yield order[:size]
            order = order[size:]

    def compute(self, questions: Sequence[Question]) -> list[np.ndarray]:
        raise NotImplementedError

    def ask(self, questions: Sequence[Question]) -> list[np.ndarray]:
        """`compute`, for only the questions that the store lacks. Outside a project nothing is stored."""
        answers: dict[Question, Any] = {}
        store = None
        if RESULTS.is_dir():
            store = Store(self.stage, model=self.model.revision, **self.recipe)
            answers = {question: read_record(store.path(digest(question))).get("row") for question in set(questions)}
        missing = sorted({q for q in questions if answers.get(q) is None}, key=lambda q: (-len(q.text), q))
        progress = Progress(f"Scoring with {self.model.name}", len(missing), "text")
        for start in range(0, len(missing), QUESTIONS_PER_SAVE):
            chunk = missing[start : start + QUESTIONS_PER_SAVE]
            for question, row in zip(chunk, self.compute(chunk), strict=True):
                answers[question] = row
                if store:
                    write_json(store.path(digest(question)), {"row": row.tolist()}, indent=None)
            progress.advance(len(chunk))
        return [np.asarray(answers[question], float) for question in questions]

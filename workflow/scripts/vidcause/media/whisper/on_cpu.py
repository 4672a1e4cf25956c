"""In int8: the encoder as the image encoders run, and the decoder in CTranslate2, which is faster at that."""

from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from vidcause.cores import job_cores
from vidcause.errors import UserError, first_line
from vidcause.media.runtime.cache import converted
from vidcause.media.runtime.session import open_session
from vidcause.media.whisper.heard import RATE, WINDOW_S, Heard, is_english, join_tokens
from vidcause.models import Model, load_network

FRAMES_A_S, STATES_A_S = 100, 50  # of the spectrogram, and of the encoder's output
SILENCE_KEPT_S = 4  # of what pads a short window. The decoder needs some, to know when to stop


class CpuWhisper:
    def __init__(self, model: Model) -> None:
        folder, threads = converted(model, "speech-int8", lambda target: _convert(model, target)), job_cores()
        self.spectrogram = FeatureExtractor(model.config["num_mel_bins"])
        self.encoder = open_session(folder, "int8", threads)
        self.decoder = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=threads)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        task = ["<|en|>", "<|transcribe|>"] if self.decoder.is_multilingual else []
        self.prompt = list(map(self.tokenizer.token_to_id, ["<|startoftranscript|>", *task, "<|notimestamps|>"]))

    def __call__(self, windows: Sequence[np.ndarray]) -> list[Heard]:
        """The decoder takes the windows together, so that it reads its weights once for a token of each."""
        frames = np.array([len(samples) * FRAMES_A_S // RATE for samples in windows])
        kept = (frames.max() // FRAMES_A_S + SILENCE_KEPT_S) * STATES_A_S
        states = np.concatenate([self._encode(samples)[:, :kept] for samples in windows])
        languages: list[dict[str, float]] = [{} for _ in windows]
        if self.decoder.is_multilingual:
            languages = list(map(dict, self.decoder.detect_language(ctranslate2.StorageView.from_array(states))))
        heard: dict[int, tuple[float, list[tuple[float, str]]]] = {}
        for english in (True, False):
            if chosen := [n for n, chances in enumerate(languages) if is_english(chances) == english]:
                heard |= dict(zip(chosen, self._decode(states[chosen], frames[chosen], english), strict=True))
        return [Heard(heard[n][0], chances, heard[n][1]) for n, chances in enumerate(languages)]

    def _encode(self, samples: np.ndarray) -> np.ndarray:
        padded = np.pad(samples, (0, WINDOW_S * RATE - len(samples)))
        return self.encoder(self.spectrogram(padded, padding=0)[None].astype(np.float32))

    def _decode(
        self, states: np.ndarray, frames: np.ndarray, in_words: bool
    ) -> list[tuple[float, list[tuple[float, str]]]]:
        """For each window the chance of no speech, which the first step tells, and the words if they are wanted."""
        view, limit = ctranslate2.StorageView.from_array(states), {} if in_words else {"max_length": 8}
        written = self.decoder.generate(
            view, [self.prompt] * len(states), beam_size=1, return_no_speech_prob=True, **limit
        )
        end = self.tokenizer.token_to_id("<|endoftext|>")  # the special tokens are numbered after those of text
        texts = [[token for token in each.sequences_ids[0] if in_words and token < end] for each in written]
        words = map(self._time_words, states, frames.tolist(), texts)
        return [(each.no_speech_prob, timed) for each, timed in zip(written, words, strict=True)]

    def _time_words(self, states: np.ndarray, frames: int, tokens: list[int]) -> list[tuple[float, str]]:
        if not tokens:
            return []
        view = ctranslate2.StorageView.from_array(states[None])
        # With hardly any frames there is nothing to align to, and the library fails.
        [found] = self.decoder.align(view, self.prompt[:-1], [tokens], max(frames, FRAMES_A_S // 2))
        first = dict(reversed(found.alignments))  # the first state of each token
        return join_tokens([(first[n] / STATES_A_S, token) for n, token in enumerate(tokens)], self.tokenizer.decode)


def _convert(model: Model, folder: Path) -> None:
    import torch
    from transformers import AutoTokenizer

    from vidcause.media.runtime.export import export

    try:
        network, _ = load_network(model, "WhisperModel", dtype=torch.float32)
    except Exception as error:  # a damaged file and a missing package share no class
        raise UserError(f"Cannot load {model.name} from {model.folder}: {first_line(error)}") from None
    ctranslate2.converters.TransformersConverter(str(model.folder)).convert(folder, quantization="int8", force=True)
    AutoTokenizer.from_pretrained(model.folder).backend_tokenizer.save(str(folder / "tokenizer.json"))
    example = np.zeros((1, model.config["num_mel_bins"], WINDOW_S * FRAMES_A_S), np.float32)
    export(network.encoder, example, folder, int8=True)

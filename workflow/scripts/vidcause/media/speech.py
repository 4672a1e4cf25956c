"""Whisper: a file's speech as timed words, half a minute at a time."""

import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from vidcause.device import find_device
from vidcause.errors import BadVideo, UserError
from vidcause.media.video.ffmpeg import NO_SOUND, extract_sound
from vidcause.media.words import BadTranscript, Cue, Word, timed_words
from vidcause.models import Model, load_network

RATE = 16_000
WINDOW_S = 30  # what Whisper hears at once
SEAM_S = 5  # a window ends at the quietest moment of its last seconds, so that no word is cut
SILENCE = 0.002  # of full scale, about -54 dB
FOREIGN_WINDOWS = 4  # so many more than in English settle that a video is not
MIN_ENGLISH = 0.2  # an accent can make another language the likeliest
# Whisper's own limits for a window without speech, and for text that has fallen into a loop.
MAX_NO_SPEECH = 0.6
MAX_COMPRESSION = 2.4


class Transcriber:
    def __init__(self, model: Model) -> None:
        if transformers.AutoConfig.from_pretrained(model.folder).model_type != "whisper":
            raise UserError(f"whyact.speech_model: '{model.name}' is no Whisper model, such as openai/whisper-small.")
        self.processor = transformers.WhisperProcessor.from_pretrained(model.folder)
        # Word times are read off the attention weights, which only the eager implementation gives.
        module, _ = load_network(
            model, "WhisperForConditionalGeneration", dtype=torch.float32, attn_implementation="eager"
        )
        self.module = module.to(find_device())
        self.config = self.module.generation_config
        if not getattr(self.config, "alignment_heads", None):
            raise UserError(f"'{model.name}' cannot time words: its generation_config.json has no alignment_heads.")
        self.languages = getattr(self.config, "lang_to_id", None) or {}  # none in an English-only model

    @torch.inference_mode()
    def __call__(self, path: Path) -> list[Word]:
        """Raises BadTranscript if nothing is said in English, and BadVideo if the file cannot be decoded."""
        cues: list[Cue] = []
        foreign: list[str] = []
        guesses: list[str] = []
        for start_s, samples in sound_windows(path):
            audible = np.flatnonzero(np.abs(samples) > SILENCE)
            if not len(audible):
                continue
            # Whisper puts its first word at the start of what it hears, silent or not.
            start_s, samples = start_s + int(audible[0]) / RATE, samples[audible[0] :]
            sound = self._encode(samples)
            language, is_sure = self._language(sound)
            # Told that other speech is English, Whisper would translate it.
            if language == "en":
                cues += self._write_down(sound, start_s, len(samples) / RATE)
            elif language:  # music and noise get some language too, but seldom a sure one
                (foreign if is_sure else guesses).append(language)
            if len(foreign) >= len(cues) + FOREIGN_WINDOWS:
                break
        if len(foreign) > len(cues):
            raise BadTranscript(f"not English: Whisper hears '{max(foreign, key=foreign.count)}'")
        words = timed_words(cues)
        if not words:
            raise BadTranscript(f"not English: music, or perhaps '{guesses[0]}'" if guesses else "silent: no speech")
        return words

    def _encode(self, samples: np.ndarray) -> dict[str, Any]:
        inputs = self.processor(samples, sampling_rate=RATE, return_attention_mask=True, return_tensors="pt")
        inputs = inputs.to(self.module.device)
        states = self.module.get_encoder()(inputs.input_features)
        return {"encoder_outputs": states, "attention_mask": inputs.attention_mask}

    def _language(self, sound: dict[str, Any]) -> tuple[str | None, bool]:
        """The language, if anyone speaks, and whether Whisper is sure of it. Its first token tells."""
        start = torch.tensor([[self.config.decoder_start_token_id]], device=self.module.device)
        chances = self.module(encoder_outputs=sound["encoder_outputs"], decoder_input_ids=start).logits[0, 0].softmax(0)
        if chances[self.config.no_timestamps_token_id - 1] > MAX_NO_SPEECH:
            return None, True
        if not self.languages or chances[self.languages["<|en|>"]] > MIN_ENGLISH:
            return "en", True
        best = max(self.languages, key=lambda name: chances[self.languages[name]])
        return best.strip("<|>"), bool(chances[self.languages[best]] > 0.5)

    def _write_down(self, sound: dict[str, Any], start_s: float, length_s: float) -> list[Cue]:
        task = {"language": "en", "task": "transcribe"} if self.languages else {}
        written = self.module.generate(
            **sound, **task, return_token_timestamps=True, force_unique_generate_call=True, max_new_tokens=224
        )
        tokens, ends_s = written["sequences"][0].tolist(), written["token_timestamps"][0].tolist()
        tokenizer = self.processor.tokenizer
        words: list[tuple[float, list[int]]] = []
        for token, previous_end_s in zip(tokens[1:], ends_s, strict=False):
            if token < tokenizer.eos_token_id:  # the special tokens follow the text ones
                if not words or tokenizer.decode([token]).startswith(" "):
                    words.append((start_s + min(previous_end_s, length_s), []))
                words[-1][1].append(token)
        pieces = [(time_s, " " + tokenizer.decode(ids)) for time_s, ids in words]
        text = "".join(piece for _, piece in pieces).encode()
        looping = len(text) > MAX_COMPRESSION * len(zlib.compress(text))
        return [Cue(pieces, start_s + length_s)] if pieces and not looping else []


def sound_windows(path: Path) -> Iterator[tuple[float, np.ndarray]]:
    """The start and samples of each window. The sound waits on disk, so that memory does not grow with its length."""
    with tempfile.TemporaryDirectory() as scratch:
        raw = Path(scratch, "sound")
        try:
            extract_sound(path, raw, RATE)
        except BadVideo as problem:
            raise (BadTranscript(NO_SOUND) if str(problem) == NO_SOUND else problem) from None
        done, total = 0, raw.stat().st_size // 2
        while done < total:
            samples = np.fromfile(raw, "<i2", WINDOW_S * RATE, offset=2 * done).astype(np.float32) / 32768
            if done + len(samples) < total:
                tenths = np.square(samples[-SEAM_S * RATE :]).reshape(-1, RATE // 10).sum(1)
                samples = samples[: (WINDOW_S - SEAM_S) * RATE + int(tenths.argmin()) * RATE // 10 + RATE // 20]
            yield done / RATE, samples
            done += len(samples)

"""In torch, which brings its own CUDA libraries. CTranslate2 would need others, of another version."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers

from vidcause.device import find_device
from vidcause.media.whisper.heard import RATE, Heard, is_english, join_tokens
from vidcause.models import Model, load_network


class GpuWhisper:
    def __init__(self, model: Model) -> None:
        self.processor = transformers.WhisperProcessor.from_pretrained(model.folder)
        # Word times are read off the attention weights, which only the eager implementation gives.
        network, _ = load_network(
            model, "WhisperForConditionalGeneration", dtype=torch.float32, attn_implementation="eager"
        )
        self.network, self.config = network.to(find_device()), network.generation_config

    def __call__(self, windows: Sequence[np.ndarray]) -> list[Heard]:
        return list(map(self._hear, windows))

    @torch.inference_mode()
    def _hear(self, samples: np.ndarray) -> Heard:
        inputs = self.processor(samples, sampling_rate=RATE, return_attention_mask=True, return_tensors="pt")
        inputs, tokenizer = inputs.to(self.network.device), self.processor.tokenizer
        states = self.network.get_encoder()(inputs.input_features)
        start = torch.tensor([[self.config.decoder_start_token_id]], device=self.network.device)
        chances = self.network(encoder_outputs=states, decoder_input_ids=start).logits[0, 0].softmax(0).tolist()
        languages = {name: chances[token] for name, token in (getattr(self.config, "lang_to_id", None) or {}).items()}
        no_speech = chances[self.config.no_timestamps_token_id - 1]
        if not is_english(languages):
            return Heard(no_speech, languages, [])
        written = self.network.generate(
            encoder_outputs=states,
            attention_mask=inputs.attention_mask,
            return_token_timestamps=True,
            force_unique_generate_call=True,
            max_new_tokens=224,
            **({"language": "en", "task": "transcribe"} if languages else {}),
        )
        # A token starts where the one before it ends. The special tokens are numbered after those of text.
        timed = zip(written["token_timestamps"][0].tolist(), written["sequences"][0, 1:].tolist(), strict=False)
        spoken = [(start_s, token) for start_s, token in timed if token < tokenizer.eos_token_id]
        return Heard(no_speech, languages, join_tokens(spoken, tokenizer.decode))

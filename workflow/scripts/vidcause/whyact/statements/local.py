"""An instruction model from the hub, run in this process."""

from typing import Any

import torch

from vidcause.whyact.networks.base import Network
from vidcause.whyact.statements.chat import Messages

MAX_NEW_TOKENS = 400


class LocalModel(Network):
    stage = "replies"
    auto_class = "AutoModelForCausalLM"
    purpose = "an instruction model with a chat template, such as HuggingFaceTB/SmolLM2-1.7B-Instruct"

    @torch.inference_mode()
    def __call__(self, messages: Messages, schema: dict[str, Any]) -> str:
        """Nothing holds it to the schema here, so its reply is begun for it."""
        if not self.tokenizer.chat_template:
            raise self.unsuitable()
        opening = f'{{"{schema["required"][0]}":'
        prompt = self.tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        tokens = self.tokenizer(prompt + opening, add_special_tokens=False, return_tensors="pt").to(self.device)
        with self.autocast():
            [output] = self.module.generate(**tokens, do_sample=False, max_new_tokens=MAX_NEW_TOKENS)
        return opening + str(self.tokenizer.decode(output[tokens["input_ids"].shape[1] :], skip_special_tokens=True))

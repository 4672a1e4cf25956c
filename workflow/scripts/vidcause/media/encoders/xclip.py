"""X-CLIP, which reads a window of frames together."""

from typing import TYPE_CHECKING, Any

from vidcause.media.encoders.clip import ClipEncoder
from vidcause.models import Model

if TYPE_CHECKING:
    from torch import Tensor


class XClip(ClipEncoder):
    @classmethod
    def fits(cls, model: Model) -> bool:
        return model.config.get("model_type") == "xclip"

    def read_window(self) -> int:
        return int(self.model.config.get("vision_config", {}).get("num_frames", 8))

    def look(self, network: Any, pixels: "Tensor") -> "Tensor":
        """It learnt from frames about a second apart, so it needs no others. A clip's embedding is the rows' mean."""
        rows = network.visual_projection(network.vision_model(pixel_values=pixels).pooler_output)
        return network.mit(rows.unflatten(0, (-1, self.window))).last_hidden_state.flatten(0, 1)

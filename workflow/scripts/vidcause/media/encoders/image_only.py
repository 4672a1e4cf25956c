"""A model without a text tower, such as DINOv2, ViT or ResNet."""

from typing import TYPE_CHECKING, Any

from vidcause.media.encoders.pretrained import Pretrained
from vidcause.models import Model

if TYPE_CHECKING:
    from torch import Tensor


class ImageOnly(Pretrained):
    @classmethod
    def fits(cls, model: Model) -> bool:
        return True

    def look(self, network: Any, pixels: "Tensor") -> "Tensor":
        """A classifier's files lack the pooler, which would then be random."""
        output = network(pixel_values=pixels)
        pooled = getattr(output, "pooler_output", None) if network.has_pooler else None
        return output.last_hidden_state[:, 0] if pooled is None else pooled.flatten(1)

"""Settings of WhyAct."""

from vidcause.config.base import Location
from vidcause.config.mining import Mining


class WhyAct(Mining):
    annotations: Location | None = None
    """A folder with dev.json and test.json."""

    @property
    def names_data(self) -> bool:
        return bool(self.vlogs or self.annotations)

    @property
    def models(self) -> list[str]:
        """Every pretrained model that these settings can need, for fetching ahead of an offline run."""
        return []

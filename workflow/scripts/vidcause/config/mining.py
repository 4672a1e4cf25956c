"""Settings of WhyAct's corpus."""

from vidcause.config.base import Many, Settings


class Mining(Settings):
    vlogs: Many[str] = ()
    """Sources to mine for clips, as in the category sheet. Captions lie beside local videos."""

"""Settings of ChangeIt's annotation. The size of the sample is the paper's."""

from pathlib import Path

from pydantic import Field

from vidcause.settings import Location, Many, Settings


class VideoLabelling(Settings):
    videos: int = Field(30, ge=1)
    """Videos to sample from each category. A larger sample contains the smaller one."""
    seed: int = 0
    """Decides which videos are sampled."""
    media_url: str = "/data/local-files/?d="
    """What Label Studio puts before a video's path under results/: its local files, or a web server of yours."""
    exports: Many[Location] = ()
    """Label Studio's JSON exports to import."""
    folder: Location = Path("annotations/changeit")
    """The import writes <category>/<id>.fps1.csv here. It never replaces a file."""

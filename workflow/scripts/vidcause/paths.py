"""Where things are. Results are relative to the working directory; bundled files are not."""

import os
from pathlib import Path

RESULTS = Path("results")
STORE = RESULTS / "store"
MARKER = RESULTS / "dataset.json"  # says that a run has started here, and whether it was the demo

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the workflow inside the package; a checkout has it three levels up.
BUNDLE = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parents[2]
RESOURCES = BUNDLE / "resources"


def expand_home(path: str | Path) -> Path:
    """A name that only starts with a tilde stays as it is, where `Path.expanduser` would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111

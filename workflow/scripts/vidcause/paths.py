"""Where things are. Results are relative to the working directory; bundled files are not."""

from pathlib import Path

RESULTS = Path("results")
STORE = RESULTS / "store"

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the workflow inside the package; a checkout has it three levels up.
BUNDLE = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parents[2]
RESOURCES = BUNDLE / "resources"

"""Files are known by their content."""

import re
from pathlib import Path

from vidcause import trace
from vidcause.errors import UserError
from vidcause.files import digest, file_sha256, read_record, write_json
from vidcause.paths import STORE

KEY_LENGTH = 32  # hexadecimal digits of a file's SHA-256
REMEMBERED_BYTES = 200_000  # a smaller file is read as quickly as a note about it


def fingerprint(path: Path) -> str:
    """A key for a file's content. A large file is read again only when its stamp changes."""
    trace.reads(path)
    before = trace.full_stamp(path)
    if not before or before[0] < REMEMBERED_BYTES:
        return file_sha256(path)[:KEY_LENGTH]
    memo = STORE / "fingerprints" / f"{digest(path.resolve())}.json"
    if (known := read_record(memo)).get("stamp") == before and "key" in known:
        return str(known["key"])
    key = file_sha256(path)[:KEY_LENGTH]
    if STORE.is_dir():  # a one-off command outside a project leaves nothing behind
        write_json(memo, {"stamp": before, "key": key})
    return key


def is_fingerprint(key: str) -> bool:
    """As a local video's key is. A download's key comes from its address."""
    return bool(re.fullmatch(f"[0-9a-f]{{{KEY_LENGTH}}}", key))


def confirm(path: str | Path, key: str) -> None:
    """Call this after reading a video and before storing anything under its key, which its name may no longer have."""
    with trace.tracing(None):
        if is_fingerprint(key) and fingerprint(Path(path)) != key:
            raise UserError(f"{path} has changed since it was listed. Run the same command again.")

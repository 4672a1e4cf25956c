"""Downloads a model, so that later jobs need no network, and records which one it is."""

from pathlib import Path

from vidcause import trace
from vidcause.files import write_json
from vidcause.models import fetch_model, is_class, is_local, pin_file, small_files_digest, weight_files
from vidcause.paths import expand_home


def main(name: str, record: Path) -> None:
    model = fetch_model(name)
    if is_class(name):
        write_json(record, model.model_dump())
        return
    if not is_local(name):
        write_json(pin_file(name), model.model_dump())
        trace.relies_on([pin_file(name), *weight_files(model.folder)])
    folder = expand_home(name) if is_local(name) else model.folder
    write_json(record, model.model_dump() | {"small_files": small_files_digest(folder)})

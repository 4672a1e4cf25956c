"""Pretrained models by hub name or folder, identified by their weights. A user's class is identified by its code."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from vidcause import trace
from vidcause.errors import UserError, first_line
from vidcause.files import digest, read_record, walk
from vidcause.paths import RESULTS, STORE, expand_home
from vidcause.plugins import is_own, load_class, source_digest
from vidcause.store.fingerprints import KEY_LENGTH, fingerprint

SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja"]
WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]
CONFIGURATION = ("config.json", "preprocessor_config.json", "processor_config.json", "generation_config.json")
PINS = STORE / "models"  # the revision of each hub model that this project has used


class Model(BaseModel, frozen=True):
    name: str
    folder: Path
    revision: str  # of the weights

    @property
    def config(self) -> dict[str, Any]:
        return read_record(self.folder / "config.json")

    @property
    def configuration(self) -> str:
        """Of the files that, besides the weights, decide what the model makes of a picture or a sound."""
        return "" if is_class(self.name) else digest([read_record(self.folder / name) for name in CONFIGURATION])

    @property
    def recipe(self) -> dict[str, str]:
        """What stands for the model in a store's recipe."""
        return {"weights": self.revision, "configuration": self.configuration}


def model_slug(name: str) -> str:
    return f"{re.sub(r'[^A-Za-z0-9_.-]', '_', Path(name).name)[:60]}-{digest(name)[:8]}"


def pin_file(name: str) -> Path:
    return PINS / f"{model_slug(name)}.json"


def is_local(name: str) -> bool:
    return expand_home(name).is_dir()


def is_class(name: str) -> bool:
    return is_own(name) and not is_local(name)


def fetch_model(name: str) -> Model:
    """A hub model comes in the revision that this project has used before, even if the hub has a newer one."""
    if is_class(name):
        loaded: type = load_class(name, object)
        return Model(name=name, folder=Path(), revision=_code_revision(loaded))
    if is_local(name):
        return _model_in(expand_home(name), name)
    return read_model(pin_file(name)) if read_record(pin_file(name)) else _model_in(_download(name), name)


def project_model(name: str) -> Model:
    """For a command outside the workflow: the revision that the project's rules use, even those of release 0.1."""
    record = RESULTS / "models" / f"{model_slug(name)}.json"
    return fetch_model(name) if is_local(name) or is_class(name) or not record.exists() else read_model(record)


def read_model(path: Path) -> Model:
    """The model that a file records. The project may have moved since, or the hub's cache been cleared."""
    recorded = Model.model_validate_json(path.read_bytes())
    name, folder = recorded.name, recorded.folder
    if is_local(name):
        folder = expand_home(name)
    elif not is_class(name) and not (weight_files(folder) and (folder / "config.json").exists()):
        folder = _download(name, commit=folder.name)  # the hub's cache names a folder by its commit
    with trace.tracing(None):  # the record stands for the model's files
        model = fetch_model(name) if is_class(name) else _model_in(folder, name)
    if model.revision != recorded.revision:
        raise UserError(f"{name} has changed since {path} recorded it. Run the command again.")
    return model


def weight_files(folder: Path) -> list[Path]:
    kinds = ([file for file in sorted(folder.glob(pattern)) if file.exists()] for pattern in WEIGHTS)
    return next(filter(None, kinds), [])


def small_files_digest(folder: Path) -> str:
    """Of all that is not weights, such as the tokeniser."""
    files = walk(folder, {Path(pattern).suffix for pattern in SMALL_FILES})
    return digest([(file.relative_to(folder), _content_key(file)) for file in files])


def load_network(model: Model, class_name: str, **options: Any) -> tuple[Any, list[str]]:
    """As that class of transformers, with the names of the weights that the files lack and that are now random."""
    import transformers

    transformers.logging.disable_progress_bar()
    # With kernels, a GPU job would fetch compiled layers from the hub, unpinned and from a node with no network.
    network, report = getattr(transformers, class_name).from_pretrained(
        model.folder, use_kernels=False, output_loading_info=True, **options
    )
    return network, list(report["missing_keys"])


def _model_in(folder: Path, name: str) -> Model:
    weights = weight_files(folder)
    if not weights or not (folder / "config.json").exists():
        raise UserError(f"{name} is no transformers model: {folder} needs config.json and model.safetensors.")
    return Model(name=name, folder=folder.absolute(), revision=digest(list(map(_content_key, weights))))


@cache  # a notebook goes on running the class that it imported, whatever its file now says
def _code_revision(loaded: type) -> str:
    return digest(loaded.__name__, source_digest(loaded))


def _content_key(file: Path) -> str:
    """The hub's cache names a large file by its SHA-256, which saves reading gigabytes for the same key."""
    blob = file.resolve()
    return blob.name[:KEY_LENGTH] if blob.parent.name == "blobs" and len(blob.name) == 64 else fingerprint(file)


def _download(name: str, commit: str | None = None) -> Path:
    from huggingface_hub import snapshot_download

    try:
        for weights in WEIGHTS:  # many repositories hold both kinds, and one is enough
            folder = Path(snapshot_download(name, revision=commit, allow_patterns=[*SMALL_FILES, weights]))
            if any(folder.glob(weights)):
                break
    except Exception as error:  # the hub's errors share no base class
        raise UserError(
            f"The model '{name}' is not a folder, and the Hugging Face hub did not give it: {first_line(error)}"
        ) from None
    return folder

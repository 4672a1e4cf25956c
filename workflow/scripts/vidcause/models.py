"""Pretrained models by hub name or folder, identified by their weights."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from vidcause import job
from vidcause.errors import UserError, first_line
from vidcause.files import digest, read_record, write_json
from vidcause.store.stages import KEY_LENGTH, fingerprint

SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja"]
WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]


class Model(BaseModel, frozen=True):
    name: str
    folder: Path
    revision: str

    @property
    def config(self) -> dict[str, Any]:
        return read_record(self.folder / "config.json")


def fetch_model(name: str) -> Model:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = _download(name)
    weights = next((found for pattern in WEIGHTS if (found := sorted(folder.glob(pattern)))), None)
    if not weights or not (folder / "config.json").exists():
        raise UserError(f"{name} is no transformers model: {folder} needs config.json and model.safetensors.")
    return Model(name=name, folder=folder.absolute(), revision=digest(list(map(_content_key, weights))))


def read_model(path: Path) -> Model:
    """The model that the `fetch_model` rule recorded, fetched again if the hub's cache was cleared."""
    model = Model.model_validate_json(path.read_bytes())
    return model if model.folder.is_dir() else fetch_model(model.name)


def load_network(model: Model, class_name: str, **options: Any) -> tuple[Any, list[str]]:
    """As that class of transformers, with the names of the weights that the files lack and that are now random."""
    import transformers

    transformers.logging.disable_progress_bar()
    # With kernels, a GPU job would fetch compiled layers from the hub, unpinned and from a node with no network.
    network, report = getattr(transformers, class_name).from_pretrained(
        model.folder, use_kernels=False, output_loading_info=True, **options
    )
    return network, list(report["missing_keys"])


def _content_key(file: Path) -> str:
    """The hub's cache names a large file by its SHA-256, which saves reading gigabytes for the same key."""
    blob = file.resolve()
    return blob.name[:KEY_LENGTH] if blob.parent.name == "blobs" and len(blob.name) == 64 else fingerprint(file)


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        for weights in WEIGHTS:  # many repositories hold both kinds, and one is enough
            folder = Path(snapshot_download(name, allow_patterns=[*SMALL_FILES, weights]))
            if any(folder.glob(weights)):
                break
    except Exception as error:  # the hub's errors share no base class
        raise UserError(
            f"The model '{name}' is not a folder, and the Hugging Face hub did not give it: {first_line(error)}"
        ) from None
    return folder


def main(name: str, out: Path) -> None:
    """Download a model, so that later jobs need no network."""
    write_json(out, fetch_model(name).model_dump())


if __name__ == "__main__":
    job.run(main)

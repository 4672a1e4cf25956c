"""Notes that the methods' annotations, models and videos have been asked for, which is the work of its inputs."""

from pathlib import Path


def main(models: list[Path], shards: list[Path], out: Path) -> None:
    out.write_text("".join(f"{file}\n" for file in (*models, *shards)), encoding="utf-8")

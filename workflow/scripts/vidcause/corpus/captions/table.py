"""Timed words as a parquet table: `word`, `start_s`, `end_s`."""

from pathlib import Path

import pandas as pd

from vidcause.media.words import Word
from vidcause.tables.parquet import write_table


def write_words(path: Path, words: list[Word]) -> None:
    write_table(path, pd.DataFrame(words, columns=["word", "start_s", "end_s"]))


def read_words(path: Path) -> list[Word]:
    table = pd.read_parquet(path)
    return list(map(Word, table.word.tolist(), table.start_s.tolist(), table.end_s.tolist()))

"""Changes some rows of a user's CSV file, and leaves the others as they were typed."""

import csv
import io
import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

from vidcause.errors import UserError
from vidcause.files import atomic, read_text
from vidcause.tables.sheets import read_layout
from vidcause.trace import full_stamp


class SheetFile:
    """Rows are named by their line numbers, as `read_sheet` gives them."""

    def __init__(self, path: Path, known: list[str], aliases: Mapping[str, str] | None = None) -> None:
        self.path, self._stamp = path, full_stamp(path)
        self._separator, self.header, rows = read_layout(path, known, aliases or {})
        self._lines: list[str | None] = [*read_text(path).removesuffix("\n").split("\n")]
        self._rows = {row.line: row for row in rows}
        self._top = rows[0].line
        self.cells = {row.line: row.cells for row in rows}

    def named(self, line: int) -> dict[str, str]:
        return dict(zip(self.header, self.cells[line], strict=False))

    def remove(self, line: int) -> None:
        for offset in range(self._rows[line].typed.count("\n")):  # a quoted cell may have several
            self._lines[line - 1 + offset] = None

    def change(self, line: int, values: Mapping[str, str]) -> None:
        self._replace(line, self._filled(self.cells[line], values))

    def append(self, values: Mapping[str, str], others: list[str] | None = None) -> None:
        """`others` are the cells of the columns that `values` does not name."""
        self._lines.append(self._text(self._filled(others or [], values)))

    def save(self, is_right: Callable[[Path], bool]) -> None:
        """Whole or not at all, and only if the new file reads back as it should."""
        before, target = self.path.read_bytes(), self.path.resolve()  # a link stays a link
        # A spreadsheet that wrote another encoding takes UTF-8 only with a byte-order mark.
        is_plain = before.decode(errors="ignore").lstrip("\ufeff").encode() == before
        newline = "\r\n" if b"\r\n" in before else "\n"
        if not os.access(target, os.W_OK):
            raise UserError(f"{self.path} is read-only.")
        with atomic(target) as partial:
            with partial.open("w", encoding="utf-8" if is_plain else "utf-8-sig", newline=newline) as file:
                file.writelines(f"{line}\n" for line in self._lines if line is not None)
                file.flush()
                os.fsync(file.fileno())
            shutil.copymode(target, partial)
            if not is_right(partial):
                raise UserError(f"{self.path} would not read back as it should, so it is unchanged. Edit it by hand.")
            if full_stamp(self.path) != self._stamp:
                raise UserError(f"{self.path} was saved by another program at the same moment. Try again.")

    def _filled(self, cells: list[str], values: Mapping[str, str]) -> list[str]:
        for name in values:
            if name not in self.header:
                self._add_column(name)
        cells = cells + [""] * (len(self.header) - len(cells))
        return [values.get(name, cell) for name, cell in zip(self.header, cells, strict=False)]

    def _add_column(self, name: str) -> None:
        self.header.append(name)
        for line, cells in self.cells.items():
            cells = cells + [""] * (len(self.header) - len(cells))
            self._replace(line, [*cells[: len(self.header) - 1], name if line == self._top else ""])

    def _replace(self, line: int, cells: list[str]) -> None:
        self.remove(line)
        self.cells[line], self._lines[line - 1] = cells, self._text(cells)

    def _text(self, cells: list[str]) -> str:
        csv.writer(text := io.StringIO(), delimiter=self._separator).writerow(cells)
        return text.getvalue().removesuffix("\r\n")

"""Numbers and times as people write them: with either decimal mark, grouped thousands, or as a clock shows them."""

import math
import re
from collections.abc import Iterable

EMPTY = frozenset({"", "-", "–", "—", "n/a", "#n/a", "na", "nan", "none", "null"})
EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 is a thousand and more, or one and a bit
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<group>[.,' ’\u202f])\d{3}(?:(?P=group)\d{3})*(?:(?!(?P=group))[.,]\d+)?")
CLOCK = re.compile(r"(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]?\d(?:[.,]\d+)?)")
UNIT = re.compile(r"(?<=\d) ?(s|secs?|seconds?)$", re.IGNORECASE)


class Numbers:
    """Reads the cells of one table. Those that can be read in only one way tell how to read the others."""

    def __init__(self, cells: Iterable[str]) -> None:
        plain = (UNIT.sub("", cell) for cell in cells if "." in cell or "," in cell)
        decimals = (re.search(r"([.,])\d+$", cell) for cell in plain if not EITHER_WAY.fullmatch(cell))
        self.marks = {match[1] for match in decimals if match}

    def number(self, cell: str) -> float | None:
        """None for an empty cell. A ValueError says what is wrong with any other that is no number."""
        if cell.lower() in EMPTY:
            return None
        text = cell.replace("−", "-")
        if EITHER_WAY.fullmatch(text):
            mark = text[-4]
            if mark == "," and len(self.marks) != 1:
                whole, part = text.split(",")
                raise ValueError(f"'{cell}' could be {whole}{part} or {whole}.{part}. Write it as one of these")
            text = text.replace(mark, "") if self.marks and mark not in self.marks else text
        elif grouped := GROUPED.fullmatch(text):
            text = text.replace(grouped["group"], "")
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value) or "_" in text:
            raise ValueError(f"'{cell}' is no number")
        return value

    def seconds(self, cell: str) -> float | None:
        """From seconds, m:ss.s or h:mm:ss.s."""
        if clock := CLOCK.fullmatch(cell):
            return round(3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3].replace(",", ".")), 9)
        try:
            value = self.number(UNIT.sub("", cell))
        except ValueError as error:
            raise ValueError(str(error).replace("is no number", "is no time. Write seconds, or m:ss.s")) from None
        if value is not None and value < 0:
            raise ValueError(f"the time '{cell}' is negative")
        return value

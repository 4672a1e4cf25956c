"""State and action precision as printed in "Look for the Change", under the names of the methods that stand in."""

import csv

from vidcause.changeit.methods import METHODS
from vidcause.paths import RESOURCES


def table_2() -> dict[str, tuple[float, float | None]]:
    """The lowest first, as printed."""
    rows = {name: printed for name in METHODS if (printed := METHODS[name].printed)}
    return dict(sorted(rows.items(), key=lambda row: row[1][0]))


def table_4() -> dict[str, dict[str, tuple[float, float]]]:
    """By category, then by method."""
    with (RESOURCES / "sheets" / "changeit_table_4.csv").open() as file:
        return {
            row["category"]: {
                name: (float(row[f"{name}_state"]), float(row[f"{name}_action"]))
                for name in METHODS
                if f"{name}_state" in row
            }
            for row in csv.DictReader(file)
        }

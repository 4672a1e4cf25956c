"""State and action precision as printed in "Look for the Change", under the names of the methods that stand in."""

import csv

from vidcause.paths import RESOURCES

TABLE_2: dict[str, tuple[float, float | None]] = {
    "random": (0.15, 0.41),
    "exemplars": (0.29, None),
    "video_zero_shot": (0.27, 0.50),  # MIL-NCE S3D
    "zero_shot": (0.30, 0.63),  # CLIP ViT-L/14
    "clustering": (0.30, 0.59),  # Alayrac et al.
    "paper": (0.35, 0.68),
}
TABLE_4_METHODS = ("paper", "clustering", "zero_shot")


def table_4() -> dict[str, dict[str, tuple[float, float]]]:
    """By category, then by method."""
    with (RESOURCES / "sheets" / "changeit_table_4.csv").open() as file:
        return {
            row["category"]: {
                name: (float(row[f"{name}_state"]), float(row[f"{name}_action"])) for name in TABLE_4_METHODS
            }
            for row in csv.DictReader(file)
        }

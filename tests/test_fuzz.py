from collections import Counter
from pathlib import Path

import pytest

from support.fuzz import FAMILIES, attempt


@pytest.mark.parametrize("family", FAMILIES)
def test_damaged_files_give_a_result_or_a_message(family):
    for reader, name, text in FAMILIES[family]:
        Path(name).write_bytes(text.encode())
        reader(Path(name))
    outcomes = Counter(attempt(family, seed) for seed in range(1000))
    assert min(outcomes["read"], outcomes["refused"]) > 50

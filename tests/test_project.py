from pathlib import Path

import pytest

from vidcause.planning.project import claim_results, mark_results


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_real_run_replaces_the_demos_results_and_keeps_the_store(dry_run):
    mark_results(is_demo=True)
    for folder in ("changeit", "store", "my_plots"):
        Path("results", folder).mkdir()
    claim_results(is_demo=False, dry_run=dry_run)
    assert Path("results/store").exists() and Path("results/my_plots").exists()
    assert Path("results/changeit").exists() == dry_run

"""Rank counts, threads, output intervals and restarts change no bit of the results."""

from pathlib import Path

import numpy as np
import pytest
from harness import (
    CHAINS,
    arrays,
    assert_same_arrays,
    assert_same_results,
    checkpoint_step,
    run,
    without_table,
)

STEPS = {"run.steps": 200}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The folder of an undisturbed run on one rank."""
    folder = tmp_path_factory.mktemp("whole")
    (folder / "chains.toml").write_text(CHAINS)
    run(folder / "chains.toml", folder / "out", changes=STEPS)
    return folder / "out"


def test_the_run_is_thermal_and_crosses_the_box(whole):
    trajectory = arrays(whole / "trajectory.h5md")
    images = trajectory["particles/trajectory/image/value"]
    assert np.any(images[0] != images[-1])
    assert np.all(arrays(whole / "checkpoint.h5")["fluid/conserved"].std(axis=(0, 1, 2)) > 0)


@pytest.mark.parametrize("ranks", [2, 3, 5, 8])
def test_any_rank_count(chains, whole, ranks):
    run(chains, "out", changes=STEPS, ranks=ranks)
    assert_same_results("out", whole)


@pytest.mark.parametrize("grid", ["1x3x1", "1x1x2", "2x2x2"])
def test_any_grid(chains, whole, grid):
    ranks = int(np.prod([int(count) for count in grid.split("x")]))
    run(chains, "out", "--grid", grid, changes=STEPS, ranks=ranks)
    assert_same_results("out", whole)


def test_stopped_at_odd_steps_and_resumed_on_other_rank_counts(chains, whole):
    for steps, ranks in [(0, 2), (1, 1), (37, 3), (111, 8), (140, 5), (200, 2)]:
        run(chains, "out", changes={"run.steps": steps}, ranks=ranks)
        assert checkpoint_step("out") == steps
    assert_same_results("out", whole)


def test_threads_and_output_intervals(chains, whole):
    intervals = {"log_every": 7, "trajectory_every": 0, "fields_every": 0, "checkpoint_every": 33}
    changes = STEPS | {f"output.{key}": value for key, value in intervals.items()}
    run(chains, "out", changes=changes, env={"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive"})
    assert_same_arrays("out/checkpoint.h5", whole / "checkpoint.h5")


@pytest.mark.parametrize(
    ("case", "changes"),
    [
        (CHAINS, {"fluid.precision": "single", "fluid.stencil": 2}),
        (CHAINS, {"fluid.precision": "double", "fluid.force_density": [1e-3, 0, 0]}),
        (without_table(CHAINS, "fluid"), {}),
        (without_table(CHAINS, "particles.polymer"), {}),
        (CHAINS, {"particles.polymer.count": 0}),
    ],
    ids=["single", "double", "no fluid", "no particles", "no chains"],
)
def test_other_kinds_of_run(chains, case, changes):
    Path(chains).write_text(case)
    run(chains, "whole", changes=changes)
    run(chains, "split", changes=changes | {"run.steps": 23}, ranks=3)
    run(chains, "split", changes=changes, ranks=2)
    assert_same_results("split", "whole")

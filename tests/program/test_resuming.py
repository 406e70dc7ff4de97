"""What a run does with the results that it finds in its folder."""

import random
import resource
import shutil
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import (
    arrays,
    assert_same_results,
    checkpoint_step,
    observables,
    run,
    seston,
    snapshot,
)

DATA = """A dimer

2 atoms
1 bonds
1 atom types
1 bond types

0 9 xlo xhi
0 8 ylo yhi
0 7 zlo zhi

Atoms # bond

4 1 1 1.0 1.0 1.0
9 1 1 2.0 1.0 1.0

Bonds

1 1 4 9
"""
DIMER = """
run = { dt = 0.01, steps = 10, kT = 0.7 }
types.1.friction = 2.0
bonds.1 = { potential = "harmonic", k = 10.0, length = 1.1 }
particles.dimer = { kind = "lammps", file = "dimer.data" }
"""


def flip_in_array(path, name):
    with h5py.File(path) as file:
        offset = file[name].id.get_offset()
    data = bytearray(Path(path).read_bytes())
    data[offset + 5] ^= 0x10
    Path(path).write_bytes(data)


@pytest.mark.parametrize("steps", [5, 60])
def test_a_finished_run_is_left_as_it_is(chains, steps):
    run(chains, "out", changes={"run.steps": steps})
    before = snapshot("out")
    time.sleep(1)  # HDF5 stamps a group that is written with the time in whole seconds
    assert f"Finished at step {steps}" in run(chains, "out", changes={"run.steps": steps}, ranks=2)
    assert snapshot("out") == before


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"fluid.density": 0.9}, "fluid.density: is 0.9, but was 0.85"),
        ({"run.seed": 8}, "run.seed"),
        ({"run.steps": 10}, "already at step 60"),
        ({"run.steps": 80, "output.fields_stride": 2}, "fields.vtkhdf holds other nodes"),
    ],
)
def test_a_case_that_does_not_continue_the_results_is_refused(chains, changes, cause):
    run(chains, "out")
    before = snapshot("out")
    assert cause in run(chains, "out", changes=changes, status=2)
    assert snapshot("out") == before


def test_overwrite_replaces_all_results_but_only_for_a_good_case(chains):
    run(chains, "out", changes={"output.checkpoint_every": 20})
    Path("out/notes.txt").write_text("mine")
    before = snapshot("out")
    run(chains, "out", "--overwrite", changes={"fluid.spacing": 1.25}, status=2)
    assert snapshot("out") == before

    changes = {"run.kT": 0.9, "run.steps": 10, "output.fields_every": 0}
    run(chains, "out", "--overwrite", changes=changes)
    run(chains, "whole", changes=changes)
    assert_same_results("out", "whole")
    assert snapshot("out").keys() == snapshot("whole").keys() | {"notes.txt"}


def test_output_may_change_on_resuming(chains):
    run(chains, "out", changes={"run.steps": 30, "output.trajectory_every": 0})
    run(chains, "out", changes={"output.log_every": 20})
    assert observables("out")["step"].tolist() == [0, 5, 10, 15, 20, 25, 30, 40, 60]
    with h5py.File("out/trajectory.h5md") as file:
        assert file["particles/trajectory/position/step"][...].tolist() == [30, 40, 50, 60]


@pytest.mark.parametrize(
    ("name", "first_missing"),
    [("observables.csv", 15), ("trajectory.h5md", 20), ("fields.vtkhdf", 20)],
)
def test_a_file_that_ends_before_the_checkpoint_is_named(chains, name, first_missing):
    run(chains, "out", changes={"run.steps": 12})
    early = Path("out", name).read_bytes()
    assert "lacks" not in run(chains, "out", changes={"run.steps": 43})
    Path("out", name).write_bytes(early)
    printed = run(chains, "out", ranks=2)
    assert printed.count("lacks") == 1
    assert f"out/{name} lacks its records from step {first_missing} up to" in printed


def test_a_table_that_lost_only_the_checkpoints_row_is_made_whole(chains):
    run(chains, "out")
    whole = Path("out/observables.csv").read_text()
    Path("out/observables.csv").write_text(whole[:-9])
    assert "lacks" not in run(chains, "out")
    assert Path("out/observables.csv").read_text() == whole


def test_the_data_file_is_not_needed_but_must_not_change(chains):
    Path("dimer.data").write_text(DATA)
    Path("dimer.toml").write_text(DIMER)
    run("dimer.toml", "whole", changes={"run.steps": 30})
    run("dimer.toml", "out")
    Path("dimer.data").write_text(DATA.replace("2.0 1.0 1.0", "2.1 1.0 1.0"))
    assert "particles.dimer.file" in run("dimer.toml", "out", changes={"run.steps": 30}, status=2)
    Path("dimer.data").unlink()
    run("dimer.toml", "out", changes={"run.steps": 20})
    run("dimer.toml", "out", changes={"run.steps": 30})
    assert_same_results("out", "whole")
    assert arrays("out/checkpoint.h5")["particles/id"].tolist() == [4, 9]


@pytest.mark.parametrize("damage", ["fluid/stress", "particles/velocity", "case", "truncation"])
def test_a_damaged_checkpoint_is_set_aside_for_the_previous_one(chains, damage):
    run(chains, "out", changes={"output.checkpoint_every": 25})
    shutil.copytree("out", "whole")
    assert checkpoint_step("out", "checkpoint.previous.h5") == 50
    latest = Path("out/checkpoint.h5")
    if damage == "truncation":
        latest.write_bytes(latest.read_bytes()[:-1])
    else:
        flip_in_array(latest, damage)
    damaged = latest.read_bytes()
    assert "out/checkpoint.h5 is damaged" in seston("inspect", latest, status=2)

    printed = run(chains, "out", ranks=3)
    assert printed.count("out/checkpoint.h5 is damaged") == 1
    assert "checkpoint.previous.h5 at step 50" in printed
    assert Path("out/checkpoint.damaged-1.h5").read_bytes() == damaged
    assert_same_results("out", "whole")


def test_results_without_a_usable_checkpoint_are_never_started_over(chains):
    run(chains, "out", changes={"output.checkpoint_every": 25})
    flip_in_array("out/checkpoint.h5", "particles/position")
    flip_in_array("out/checkpoint.previous.h5", "fluid/conserved")
    before = snapshot("out")
    for ranks in [2, 1]:
        assert run(chains, "out", ranks=ranks, status=2).count("is damaged") == 2
        assert snapshot("out") == before
    for path in Path("out").glob("checkpoint*"):
        path.unlink()
    assert "--overwrite" in run(chains, "out", status=2)


def test_random_damage_gives_the_right_state_or_an_error(chains):
    """tests/io tries every byte of a small archive; this goes through the program."""
    run(chains, "good", changes={"run.steps": 7})
    shutil.copytree("good", "whole")
    run(chains, "whole", changes={"run.steps": 10})
    good = Path("good/checkpoint.h5").read_bytes()
    chance = random.Random(5)
    places = [0, *chance.sample(range(2048), 6), *chance.sample(range(len(good)), 4), len(good) - 1]
    for place in places:
        shutil.copytree("good", "out")
        bad = bytearray(good)
        bad[place] ^= chance.randrange(1, 256)
        Path("out/checkpoint.h5").write_bytes(bad)
        printed = run(chains, "out", changes={"run.steps": 10}, ranks=2, status=(0, 2))
        if "Finished" in printed:
            assert_same_results("out", "whole")
        else:
            assert printed.count("out/checkpoint.h5 is damaged") == 1
            assert "infinite loop" not in printed
        shutil.rmtree("out")


@pytest.mark.parametrize(
    ("name", "changes", "limit"),
    [
        ("checkpoint.h5", {"output.trajectory_every": 0, "output.fields_every": 0}, 100_000),
        ("fields.vtkhdf", {"output.trajectory_every": 0, "output.fields_every": 1}, 8_000_000),
    ],
)
def test_a_file_that_cannot_grow_costs_no_earlier_result(chains, name, changes, limit):
    """A limit on the size of files stands in for a full disk."""
    run(chains, "out", changes=changes | {"run.steps": 4})
    before = Path("out/checkpoint.h5").read_bytes()
    printed = run(
        chains,
        "out",
        changes=changes,
        status=1,
        env={"PMIX_MCA_gds": "hash"},  # or MPI itself makes large files
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert printed.endswith(f"seston: error: cannot write out/{name}: File too large\n")
    assert Path("out/checkpoint.h5").read_bytes() == before
    run(chains, "out", changes=changes)
    run(chains, "whole", changes=changes)
    assert_same_results("out", "whole")


def test_a_folder_that_cannot_be_made(chains):
    printed = run(chains, f"{chains}/out", ranks=2, status=1)
    assert printed.count(f"cannot make {chains}/out: Not a directory") == 1


def test_a_run_that_blows_up_leaves_its_last_checkpoint_and_readable_output(chains):
    changes = {"run.steps": 10**6, "fluid.force_density": [40, 0, 0], "output.checkpoint_every": 10}
    printed = run(chains, "out", changes=changes, ranks=3, status=1)
    assert printed.count("seston: error") == 1
    assert "step" in printed.partition("seston: error")[2]
    assert checkpoint_step("out") >= 10
    seston("inspect", "out")
    assert np.isfinite(arrays("out/checkpoint.h5")["fluid/conserved"]).all()
    steps = arrays("out/trajectory.h5md")["particles/trajectory/box/edges/step"]
    assert steps[-1] == checkpoint_step("out")

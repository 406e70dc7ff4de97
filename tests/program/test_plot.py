"""seston-plot shows what a run wrote, whatever the run lacks."""

import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import h5py
import numpy as np
import pytest
from harness import CHAINS, ROOT, arrays, observables, run, without_table
from matplotlib.image import imread

SCRIPT = ROOT / "tools" / "seston-plot"
plot = SimpleNamespace(**runpy.run_path(str(SCRIPT)))
FLUID = CHAINS[: CHAINS.index("[types.bead]")] + "[output]\nfields_every = 20\n"


def seston_plot(*arguments, status=0):
    done = subprocess.run([sys.executable, SCRIPT, *arguments], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert "Warning" not in done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    ("case", "changes"),
    [
        (CHAINS, {}),
        (CHAINS, {"output.fields_slice_x": 4.0}),
        (CHAINS, {"output.fields_every": 0, "output.trajectory_every": 0}),
        (CHAINS, {"output.log_every": 0}),
        (without_table(CHAINS, "fluid"), {"output.fields_every": 0}),
        (FLUID, {"run.kT": 0.0, "run.steps": 0}),
    ],
    ids=["all", "a slice", "no frames", "no table", "no fluid", "a fluid at rest"],
)
def test_a_picture_is_drawn(chains, case, changes):
    Path(chains).write_text(case)
    run(chains, "my $run", changes=changes)
    seston_plot("my $run")
    pixels = imread("my $run/overview.png")[..., :3]
    assert np.mean(np.ptp(pixels, axis=-1) > 0.2) > 0.002, "nothing has a colour"


@pytest.mark.parametrize("axis", range(3))
def test_a_stored_slice_with_one_frame_is_drawn_where_it_lies(chains, axis):
    run(chains, "whole", changes={"run.steps": 0})
    expected = plot.read_flow(Path("whole/fields.vtkhdf"), axis)
    height = float(expected.plane.height)
    run(chains, "out", changes={"run.steps": 0, f"output.fields_slice_{'xyz'[axis]}": height})
    flow = plot.read_flow(Path("out/fields.vtkhdf"), None)
    assert (flow.plane.normal, flow.plane.height) == (axis, pytest.approx(height))
    assert flow.spacing == expected.spacing
    assert np.array_equal(flow.velocity, expected.velocity)


def test_the_slice_and_the_beads_are_those_of_the_last_frame(chains):
    run(chains, "out")
    flow = plot.read_flow(Path("out/fields.vtkhdf"), 1)
    velocity = arrays("out/fields.vtkhdf")["VTKHDF/PointData/velocity"]
    assert np.array_equal(flow.velocity, velocity[-1, :, 8])
    assert flow.plane.height == pytest.approx(1.5 + 8.5 * 1.2)
    assert flow.coordinates[0][[0, -1]] == pytest.approx([-2.4, 28.8])
    assert flow.coordinates[1][[0, -1]] == pytest.approx([0.85, 12.85])

    beads = plot.read_beads(Path("out/trajectory.h5md"), flow.plane, flow.time)
    assert beads.time == flow.time == pytest.approx(60 * 0.008)
    assert (len(beads.position), len(beads.bonds)) == (480, 456)
    bonds = np.diff(beads.position[beads.bonds], axis=1)[:, 0]
    bonds -= beads.edges * np.round(bonds / beads.edges)
    assert np.linalg.norm(bonds, axis=1).max() < 1.6


def test_of_millions_of_beads_the_nearest_are_drawn(tmp_path):
    count = 2_200_000
    position = np.random.default_rng(5).uniform(0, 100, (1, count, 3)).astype(np.float32)
    with h5py.File(tmp_path / "many.h5md", "w") as file:
        group = file.create_group("particles/trajectory")
        group["position/value"], group["position/time"] = position, [0.0]
        group["id"], group["species"] = 3 * np.arange(count), np.zeros(count, np.int8)
        group["box/edges/value"] = [[100.0] * 3]
        group["box"].attrs["origin"] = [0.0] * 3
    beads = plot.read_beads(tmp_path / "many.h5md", plot.Plane(2, 40.0), None)
    nearest = np.sort(np.abs(position[0, :, 2].astype(float) - 40))[: plot.MOST_BEADS]
    assert beads.total == count
    assert np.array_equal(np.abs(beads.position[::-1, 2] - 40), nearest)


def test_a_long_table_is_thinned_and_an_unfinished_row_left_out(tmp_path):
    rows = "".join(f"{step},{step / 2}\r\n" for step in range(20_000))
    (tmp_path / "observables.csv").write_text(f"\ufeffstep,time\r\n{rows}20000")
    table = plot.read_observables(tmp_path / "observables.csv")
    assert np.array_equal(table["step"], np.arange(0, 20_000, 8))
    assert np.array_equal(table["time"], table["step"] / 2)


def test_errors_name_the_file(chains):
    assert "observables.csv" in seston_plot(".", status=2)
    run(chains, "out", changes={"run.steps": 0})
    assert observables("out")["step"].tolist() == [0]
    assert "nowhere/a.png" in seston_plot("out", "--output", "nowhere/a.png", status=1)
    Path("out/fields.vtkhdf").write_bytes(b"not HDF5")
    assert "out/fields.vtkhdf" in seston_plot("out", status=2)

"""Walls through the program: their output, restarts, and geometry files."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import CHAINS, ROOT, arrays, assert_same_results, observables, run

INPUTS = ROOT.parent / "shared" / "inputs"
needs_inputs = pytest.mark.skipif(not INPUTS.is_dir(), reason=f"needs {INPUTS}")

WALLS = """
[solids.post]
shape = "sphere"
center = [13.0, 11.5, 7.0]
radius = 4.1
angular_velocity = [0.0, 0.1, 0.2]

[solids.rock]
shape = "voxels"
file = "rock.raw"
dimensions = [9, 5, 4]

[faces.z_high]
velocity = [0.5, 0.0, 0.0]
"""
CLOSED = {"box.periodic": [True, True, False]}


@pytest.fixture
def confined(chains):
    rock = np.zeros((4, 5, 9), np.uint8)
    rock[0, :2, 6:] = 1
    rock.tofile("rock.raw")
    Path(chains).write_text(CHAINS + WALLS)
    return chains


def test_restarts_on_other_rank_counts_keep_every_bit(confined):
    run(confined, "whole", changes=CLOSED)
    for steps, ranks in [(0, 2), (21, 3), (35, 8), (60, 1)]:
        run(confined, "out", changes=CLOSED | {"run.steps": steps}, ranks=ranks)
    assert_same_results("out", "whole")

    columns = observables("out")
    assert all(columns[f"{name}_force_x"][-1] != 0 for name in ["post", "rock", "z_low", "z_high"])
    fields = arrays("out/fields.vtkhdf")
    solid = fields["VTKHDF/PointData/solid"][-1] == 1
    assert solid.sum() * 1.2**3 == pytest.approx(4.19 * 4.1**3 + 6 * 3.6 * 4.08 * 3.3, rel=0.08)
    assert not fields["VTKHDF/PointData/velocity"][-1][solid].any()


def test_a_resumed_run_notices_its_geometry_file(confined):
    run(confined, "out", changes=CLOSED | {"run.steps": 5})
    shutil.move("rock.raw", "moved.raw")
    assert "rock.raw" in run(confined, "out", changes=CLOSED, status=2)
    run(confined, "out", changes=CLOSED | {"run.steps": 9, "solids.rock.file": "moved.raw"})

    Path("rock.raw").write_bytes(Path("moved.raw").read_bytes()[::-1])
    assert "solids.rock.file: is not the file" in run(confined, "out", changes=CLOSED, status=2)


def test_a_new_stage_can_change_the_collision(confined):
    run(confined, "first", changes=CLOSED)
    for source, output, collision in [("first", "plain", "regularized"), ("plain", "trt", "trt")]:
        run(confined, output, "--from", source, changes=CLOSED | {"fluid.collision": collision})
        assert observables(output)["mass"][0] == observables(source)["mass"][-1]
        assert observables(output)["fluid_kT"][-1] == pytest.approx(1.1, rel=0.05)


@needs_inputs
def test_the_voxel_duct(tmp_path):
    (tmp_path / "duct.toml").write_text(f"""
run = {{dt = 0.1, steps = 1200}}
box.size = [12, 7, 25]
fluid = {{spacing = 0.5, density = 2, dynamic_viscosity = 0.6, force_density = [0, 0, 1e-4]}}
[solids.duct]
shape = "voxels"
file = '{INPUTS / "rect_channel_24_14_50_vs_5e-05.raw"}'
dimensions = [24, 14, 50]
""")
    run(tmp_path / "duct.toml", tmp_path / "out")
    columns = observables(tmp_path / "out")
    mean_speed = columns["flow_z"][-1] * 24 * 14 / 200
    assert mean_speed * 0.6 / 1e-4 == pytest.approx(5.717 * 0.5**2, rel=0.01)
    assert columns["duct_force_z"][-1] == pytest.approx(1e-4 * 10 * 5 * 25, rel=0.001)


@needs_inputs
def test_chains_flow_through_the_vessel(chains):
    vessel = f"""
[solids.vessel]
shape = "stl"
file = '{INPUTS / "injured_vessel.stl"}'
scale = 6
invert = true
"""
    Path(chains).write_text(CHAINS + vessel)
    box = {"box.size": [36, 19.2, 25.2], "box.origin": [0, -9.6, -18.6]}
    flow = {"fluid.force_density": [0.5, 0, 0], "run.steps": 1500, "output.fields_every": 0}
    run(chains, "out", changes=box | flow | {"output.trajectory_every": 1500}, ranks=2)

    columns = observables("out")
    assert columns["mass"][-1] / 0.85 == pytest.approx(49.721 * 6**3, rel=0.03)
    assert columns["vessel_force_x"][-100:].mean() > 0.7 * 0.5 * 49.721 * 6**3
    frames = arrays("out/trajectory.h5md")
    x = frames["particles/trajectory/position/value"][..., 0]
    x = x + 36 * frames["particles/trajectory/image/value"][..., 0]
    fluid_speed = columns["flow_x"].mean() * 36 * 19.2 * 25.2 / (49.721 * 6**3)
    # It is chance how many of the 24 chains lie in the wound, where the fluid is still.
    assert 0.5 < (x[-1] - x[0]).mean() / (fluid_speed * columns["time"][-1]) < 2

"""--from carries the state of a checkpoint into a run with other parameters."""

from pathlib import Path

import numpy as np
import pytest
from harness import (
    CHAINS,
    ROOT,
    arrays,
    assert_same_results,
    checkpoint_step,
    observables,
    run,
    seston,
    snapshot,
    without_table,
)

FROM = ("--from", "first/checkpoint.h5")


def frame(folder, name, index):
    return arrays(f"{folder}/trajectory.h5md")[f"particles/trajectory/{name}/value"][index]


def momentum_density(folder):
    fields = arrays(f"{folder}/fields.vtkhdf")
    return fields["VTKHDF/PointData/density"][..., None] * fields["VTKHDF/PointData/velocity"]


@pytest.mark.parametrize(
    "changes",
    [{"run.dt": 0.004}, {"fluid.precision": "double", "types.bead.friction": 5.0, "run.kT": 0.5}],
)
def test_a_stage_begins_with_the_same_state_in_the_users_units(chains, changes):
    run(chains, "first")
    run(chains, "second", *FROM, changes=changes | {"run.steps": 0}, ranks=2)
    for name in ["position", "image"]:
        assert np.array_equal(frame("second", name, 0), frame("first", name, -1))
    # The stored velocities lack the last half kick, which keeps their sum.
    velocity, earlier = frame("second", "velocity", 0), frame("first", "velocity", -1)
    assert np.std(velocity - earlier) < 0.2 * np.std(earlier)
    assert velocity.sum(axis=0) == pytest.approx(earlier.sum(axis=0), abs=1e-3)
    assert momentum_density("second")[0] == pytest.approx(momentum_density("first")[-1], abs=1e-5)
    assert observables("second")["step"].tolist() == [0]


def test_a_stage_resumes_with_the_same_command_even_without_its_origin(chains):
    run(chains, "first")
    run(chains, "whole", *FROM)
    run(chains, "out", *FROM, changes={"run.steps": 13}, ranks=3)
    run(chains, "out", *FROM, changes={"run.steps": 31}, ranks=2)
    Path("first/checkpoint.h5").unlink()
    run(chains, "out", "--from", "first", changes={"run.steps": 44})
    run(chains, "out", *FROM)
    assert_same_results("out", "whole")


def test_a_stage_does_not_replay_the_noise(chains):
    """With strong friction and no fluid, a velocity is mostly the last few steps' noise."""
    Path(chains).write_text(without_table(CHAINS, "fluid"))
    changes = {"types.bead.friction": 100.0}
    run(chains, "first", changes=changes)
    run(chains, "second", *FROM, changes=changes)
    velocities = [frame(folder, "velocity", -1).ravel() for folder in ["first", "second"]]
    assert abs(np.corrcoef(velocities)[0, 1]) < 0.15  # its standard error is 0.026


def test_the_fluid_is_added_and_removed(chains):
    Path("dry.toml").write_text(without_table(CHAINS, "fluid"))
    run("dry.toml", "first")
    run(chains, "second", *FROM)
    run("dry.toml", "third", "--from", "second")
    assert observables("second")["fluid_kT"][0] == pytest.approx(1.1, rel=0.05)
    for axis in "xyz":  # or the whole box would drift
        left_over = observables("first")[f"momentum_{axis}"][-1]
        assert abs(observables("second")[f"momentum_{axis}"][0]) < 1e-4 * abs(left_over)
    run(chains, "sheared", *FROM, changes={"shear.rate": 0.1, "shear.developed": True})
    for earlier, later in [("first", "second"), ("second", "third")]:
        assert np.array_equal(frame(later, "position", 0), frame(earlier, "position", -1))
        speeds = np.std(frame(later, "velocity", 0)), np.std(frame(earlier, "velocity", -1))
        assert speeds[0] == pytest.approx(speeds[1], rel=0.05)


def test_types_and_bonds_are_matched_by_name(chains):
    run(chains, "first")
    extra = "[types.other]\nmass = 9.0\nfriction = 20.0\n\n"
    extra += '[bonds.other]\npotential = "harmonic"\nk = 1.0\nlength = 3.0\n\n'
    Path("more.toml").write_text(CHAINS.replace("[types.bead]", extra + "[types.bead]"))
    run("more.toml", "second", *FROM, changes={"run.steps": 0})
    state = arrays("second/checkpoint.h5")
    assert np.all(state["particles/type"] == 1)
    assert np.all(state["particles/bond_ends"][:, 2] == 1)
    energy = observables("first")["bond_energy"][-1]
    assert observables("second")["bond_energy"][0] == pytest.approx(energy, rel=1e-6)

    Path("renamed.toml").write_text(CHAINS.replace("backbone", "spine"))
    assert "backbone" in run("renamed.toml", "third", *FROM, ranks=2, status=2)
    assert not Path("third").exists()


def test_conflicts_are_refused(chains):
    run(chains, "first")
    run(chains, "other", changes={"run.steps": 5})
    before = snapshot("first"), snapshot("other")
    wider = {"box.size": [36.0, 20.4, 13.2]}
    assert "box.size" in run(chains, "second", *FROM, changes=wider, status=2)
    assert "did not begin with" in run(chains, "other", *FROM, status=2)
    assert "which it starts from" in run(chains, "first", *FROM, "--overwrite", status=2)
    assert (snapshot("first"), snapshot("other")) == before


def test_the_stored_checkpoint_of_version_1(tmp_path):
    """tests/program/version-1/case.toml says how it was made."""
    stored = ROOT / "tests" / "program" / "version-1"
    assert "format version  1" in seston("inspect", stored)
    (tmp_path / "checkpoint.h5").write_bytes((stored / "checkpoint.h5").read_bytes())
    changes = {"run.steps": 30, "output.log_every": 1, "output.trajectory_every": 1}
    assert "at step 25" in run(stored / "case.toml", tmp_path, changes=changes)
    assert checkpoint_step(tmp_path) == 30

    state = arrays(stored / "checkpoint.h5")
    positions = state["particles/position"] / 2.0**60 * [9.6, 8.4, 7.2]
    assert frame(tmp_path, "position", 0) == pytest.approx(positions, abs=1e-12)
    got, expected = observables(tmp_path), observables(stored)
    for name in ["fluid_kT", "pair_energy", "bond_energy", "mass", "momentum_x", "flow_y"]:
        assert got[name][0] == pytest.approx(expected[name][-1], rel=1e-4, abs=1e-6), name


def test_a_stage_keeps_a_fast_flow_stable_with_or_without_its_drive(tmp_path, monkeypatch):
    """The plain collision would blow up within 60 steps."""
    monkeypatch.chdir(tmp_path)
    Path("case.toml").write_text("""
        run = {dt = 1, steps = 3000}
        box.size = [32, 16, 16]
        fluid = {spacing = 1, density = 1, kinematic_viscosity = 5e-4, force_density = [6e-5, 0, 0]}
        solids.s = {shape = "sphere", center = [8, 8.3, 8.1], radius = 4}
        output.log_every = 100
        """)
    run("case.toml", "first")
    for name, force in [("driven", 6e-5), ("coasting", 0)]:
        changes = {"run.steps": 200, "fluid.force_density": [force, 0, 0]}
        run("case.toml", name, *FROM, changes=changes)
        flow = observables(name)["flow_x"]
        assert 0.5 * flow[0] < flow[-1] < 1.5 * flow[0]


def test_a_flow_that_stages_inherit_is_not_heat(tmp_path, monkeypatch):
    """In a periodic box it never decays, and its kinetic energy here is 1.3 times the thermal."""
    monkeypatch.chdir(tmp_path)
    Path("case.toml").write_text("""
        run = {dt = 0.01, steps = 200, kT = 1}
        box.size = [8, 8, 8]
        fluid = {spacing = 1, density = 1, kinematic_viscosity = 3}
        types.a.friction = 10
        particles.a = {kind = "random", type = "a", count = 200}
        output.log_every = 5
        """)
    run("case.toml", "first", changes={"fluid.initial_velocity": [2, 0, 0]})
    run("case.toml", "second", *FROM)
    run("case.toml", "third", "--from", "second", changes={"run.steps": 50})
    run("case.toml", "third")
    for stage in ["second", "third"]:
        assert observables(stage)["particle_kT"].mean() == pytest.approx(1, abs=0.1)

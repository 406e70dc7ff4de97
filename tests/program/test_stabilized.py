"""Thermal flows on both sides of the switch to the stabilized collision.

Here kT / viscosity^2 is 1 in lattice units, so that mode coupling adds a tenth to the viscosity.
"""

import h5py
import harness
import pytest
from mode_coupling import resistance, slit

VISCOSITY = 0.01
KT = 1e-4
STEPS = 20_000


def test_the_viscosity_does_not_jump(tmp_path):
    # Both runs have the same noise, so their ratio has an error of about 0.5%.
    plain, stabilized = (
        resistance(tmp_path, "force", VISCOSITY, KT, choice, STEPS) for choice in (False, True)
    )
    assert stabilized / plain == pytest.approx(1, abs=0.038)


@pytest.mark.parametrize("is_stabilized", [False, True])
def test_two_outlets_drive_the_flow_of_a_force(tmp_path, is_stabilized):
    # Each mean has an error of 1.7%, and the stated bounds are 3% and 7%.
    by_force, by_pressure = (
        resistance(tmp_path, drive, VISCOSITY, KT, is_stabilized, STEPS)
        for drive in ("force", "pressure")
    )
    assert by_pressure / by_force == pytest.approx(1, abs=0.11 if is_stabilized else 0.07)


def test_fluid_that_enters_through_an_outlet_keeps_its_temperature(tmp_path):
    case = tmp_path / "case.toml"
    case.write_text(slit("pressure", VISCOSITY, KT, False, STEPS) + "output.fields_every = 20")
    harness.run(case, tmp_path / "out")
    with h5py.File(tmp_path / "out" / "fields.vtkhdf") as file:
        velocity = file["VTKHDF/PointData/velocity"][200:]
    assert velocity.var(axis=0).mean(axis=(0, 1, 3)) / KT == pytest.approx(1, abs=0.03)


def test_a_short_channel_is_refused_and_mode_coupling_is_named(tmp_path):
    case = tmp_path / "case.toml"
    case.write_text(slit("pressure", VISCOSITY, KT, True, 0))
    assert "thermal motion adds up to 10% to the viscosity" in harness.run(case, tmp_path / "long")
    with pytest.raises(AssertionError, match="noise at the two outlets may change by 23%"):
        harness.run(case, tmp_path / "short", "--set", "box.size=[4,6,8]")

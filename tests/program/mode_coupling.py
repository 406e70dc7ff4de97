"""Measures how thermal noise changes the flow through a slit, for src/config/fluid_limits.hpp.

    SESTON=build/seston python tests/program/mode_coupling.py

It prints the viscosity that the noise adds, and the pressure over the speed that it adds between
two outlets, both over kT / viscosity in lattice units.
"""

import tempfile
from pathlib import Path

import h5py
import harness

HEIGHT = 8
LENGTH = 14


def slit(drive, viscosity, kT, is_stabilized, steps):
    """A case in lattice units with a cell Reynolds number of 0.7."""
    gradient = 12 * 0.7 * viscosity**2 / HEIGHT**2
    drives = {
        "force": f"box.periodic = [true, true, false]\nfluid.force_density = [{gradient}, 0, 0]",
        "pressure": f"""box.periodic = [false, true, false]
            faces = {{x_low.pressure = {gradient * LENGTH}, x_high.pressure = 0}}""",
    }
    plain_heating = (3 + (0.088 / (16 * viscosity) + 0.2) / viscosity) * kT
    tolerance = 0.98 * plain_heating if is_stabilized else 0.05
    return f"""
        run = {{dt = 1, steps = {steps}, kT = {kT}, tolerance = {tolerance}}}
        output.log_every = 20
        box.size = [{LENGTH}, 6, {HEIGHT}]
        {drives[drive]}
        fluid.spacing = 1
        fluid.density = 1
        fluid.kinematic_viscosity = {viscosity}
        """


def resistance(folder, drive, viscosity, kT, is_stabilized, steps):
    """Poiseuille's mean speed over the measured one."""
    case = folder / "case.toml"
    case.write_text(slit(drive, viscosity, kT, is_stabilized, steps))
    harness.run(case, folder / "out", "--overwrite")
    with h5py.File(folder / "out" / "checkpoint.h5") as file:
        assert ("stabilized" in file.attrs) == is_stabilized
    settled = round(0.6 * HEIGHT**2 / viscosity / 20)
    return 0.7 * viscosity / harness.observables(folder / "out")["flow_x"][settled:].mean()


def main():
    print("viscosity       kT  collision   viscosity  outlets")
    for viscosity, kT in [(0.02, 3e-4), (0.01, 1e-4)]:
        for is_stabilized in (False, True):
            with tempfile.TemporaryDirectory() as folder:
                by_force, by_pressure = (
                    resistance(Path(folder), drive, viscosity, kT, is_stabilized, 100_000)
                    for drive in ("force", "pressure")
                )
            unit = kT / viscosity**2
            name = "stabilized" if is_stabilized else "plain"
            outlets = (by_pressure - by_force) * 12 * LENGTH / HEIGHT**2
            print(
                f"{viscosity:9} {kT:8}  {name:10} {(by_force - 1) / unit:10.3f}"
                f" {outlets / unit:8.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main()

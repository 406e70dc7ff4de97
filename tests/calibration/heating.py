"""Measures how hot a thermal fluid runs, beside the bounds of src/config/fluid_limits.cpp.

    tests/calibration/heating.py [SESTON]

Each row is a periodic box of 10^3 nodes in lattice units, at rest or in a uniform flow. The last
lines give the factor by which each bound could be lowered, or must be raised if it is above 1, and
the constants of the stabilized collision that would cancel its heating.
"""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import h5py
import numpy as np

CELLS = 10
SEEDS = itertools.count()
NOISE_CONSTANT = 24  # stabilized_heating_by_noise
FLOW_CONSTANT = 3.8  # stabilized_heating_by_flow
KINETIC_SHARE = 0.56  # of the noise that feeds the velocities, with lambda = 3/16


def plain_bound(collision, viscosity, kT, speed):
    slowness = (1 / (16 * viscosity) if collision == "trt" else 0.5) / viscosity
    by_noise = 3 + 0.088 * slowness + (0.2 if collision == "trt" else 0.03) / viscosity
    return by_noise * kT + (1.7 + 0.04 * slowness) * speed**2


def stabilized_bound(viscosity, kT, speed):
    by_flow = 0.15 + 0.012 / viscosity**0.5 + (3 + 0.008 / viscosity) * speed**2
    return (3 + (700 + 20 / viscosity) * kT) * kT + by_flow * speed**2


def measure(seston, collision, viscosity, kT, speed, tolerance):
    """The heating with its standard error, and whether the collision was stabilized."""
    flow = [0.8 * speed, 0.6 * speed, 0]
    interval = max(10, round(0.1 / viscosity))
    with tempfile.TemporaryDirectory() as folder:
        case = Path(folder) / "case.toml"
        case.write_text(f"""
            box.size = [{CELLS}, {CELLS}, {CELLS}]
            output = {{log_every = 0, fields_every = {interval}}}
            [run]
            dt = 1
            steps = {1200 * interval}
            kT = {kT}
            seed = {next(SEEDS)}
            tolerance = {tolerance}
            [fluid]
            spacing = 1
            density = 1
            kinematic_viscosity = {viscosity}
            collision = "{collision}"
            initial_velocity = {flow}
            """)
        done = subprocess.run([seston, "run", case, "-o", folder], capture_output=True, text=True)
        if done.returncode:
            return None
        with h5py.File(Path(folder) / "fields.vtkhdf") as file:
            density = file["VTKHDF/PointData/density"][80:-1]
            velocity = file["VTKHDF/PointData/velocity"][80:-1]
        with h5py.File(Path(folder) / "checkpoint.h5") as file:
            is_stabilized = "stabilized" in file.attrs
    # The total and the staggered momentum do not fluctuate.
    energy = (density * ((velocity - flow) ** 2).sum(axis=-1)).sum(axis=(1, 2, 3))
    blocks = (energy / (3 * (CELLS**3 - 2) * kT) - 1).reshape(16, -1).mean(axis=1)
    return blocks.mean(), blocks.std(ddof=1) / 4, is_stabilized


def main():
    seston = sys.argv[1] if len(sys.argv) > 1 else "build/seston"
    states = [(1e-4, 0), (4e-4, 0), (1.2e-3, 0), (1e-7, 0.03), (1e-7, 0.1), (1e-7, 0.17)]
    kinds = [("regularized", 0.2), ("trt", 0.05), ("trt", 0.005)]
    ratios = {"plain": [], "stabilized": []}
    by_noise, by_flow = [], []
    print("collision    viscosity       kT  speed    heating (%)  bound (%)")
    for (collision, tolerance), viscosity, (kT, speed) in itertools.product(
        kinds, [0.002, 0.01, 0.05, 1], states
    ):
        plain = plain_bound(collision, viscosity, kT, speed)
        if (plain > tolerance) != (tolerance == 0.005):
            continue  # Only the lowest tolerance is meant to stabilize the collision.
        if not (found := measure(seston, collision, viscosity, kT, speed, tolerance)):
            continue
        heating, error, is_stabilized = found
        bound = stabilized_bound(viscosity, kT, speed) if is_stabilized else plain
        ratios["stabilized" if is_stabilized else "plain"].append(
            (abs(heating) - 2 * error) / bound
        )
        if is_stabilized and speed == 0 and viscosity >= 0.01:
            by_noise.append((NOISE_CONSTANT + heating / (KINETIC_SHARE * kT), (kT / error) ** 2))
        if is_stabilized and speed >= 0.1 and viscosity >= 0.01:
            by_flow.append(FLOW_CONSTANT + heating / (KINETIC_SHARE * speed**2))
        name = "stabilized" if is_stabilized else collision
        print(
            f"{name:12} {viscosity:9} {kT:8} {speed:6} {100 * heating:7.2f} ± {100 * error:.2f}"
            f" {100 * bound:10.2f}",
            flush=True,
        )
    for name, values in ratios.items():
        print(f"{name}: the heating is at most {max(values):.2f} of the bound")
    constants, weights = np.transpose(by_noise)
    spread = weights.sum() ** -0.5 / KINETIC_SHARE
    print(
        f"stabilized_heating_by_noise: {np.average(constants, weights=weights):.0f} ± {spread:.0f}"
    )
    print(f"stabilized_heating_by_flow: {np.mean(by_flow):.1f}")


if __name__ == "__main__":
    main()

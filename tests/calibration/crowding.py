"""Checks the constants with which src/config/coupling_iterations.cpp counts iterations.

    tests/calibration/crowding.py [SESTON]

It computes the stencils' overlaps, and then runs ideal gases with a tolerance so wide that they get
one pass. The last line is the factor by which the predicted temperature errors fall short.
Before the gases, it runs a dense suspension of spheres at the highest viscosity that gets one pass.
"""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

CELLS = 10
KT = 1e-5


def weight(stencil, distance):
    r = np.abs(distance)
    with np.errstate(invalid="ignore"):
        near, far, middle = {
            2: (1 - r, 0 * r, 1),
            3: (
                (1 + np.sqrt(1 - 3 * r**2)) / 3,
                (5 - 3 * r - np.sqrt(1 - 3 * (1 - r) ** 2)) / 6,
                0.5,
            ),
            4: (
                (3 - 2 * r + np.sqrt(1 + 4 * r - 4 * r**2)) / 8,
                (5 - 2 * r - np.sqrt(12 * r - 7 - 4 * r**2)) / 8,
                1,
            ),
        }[stencil]
    return np.where(r <= middle, near, np.where(r < stencil / 2, far, 0))


def overlaps(stencil):
    """The mean of a stencil's overlap with itself, and of the squared overlap of two over space."""
    places = (np.arange(100) + 0.5)[:, None] / 100 - np.arange(-8, 9)
    distances = np.arange(-500, 501) / 100
    overlap = np.array(
        [(weight(stencil, places) * weight(stencil, places + d)).sum() / 100 for d in distances]
    )
    return overlap[500] ** 3, (0.01 * (overlap**2).sum()) ** 3


def temperature_errors(seston, stencil, viscosity, particles, steps=20_000):
    """Of the particles and the fluid, or None if they need more than one pass."""
    with tempfile.TemporaryDirectory() as folder:
        case = Path(folder) / "case.toml"
        case.write_text(f"""
            run = {{dt = 1, steps = {steps}, kT = {KT}, tolerance = 0.2}}
            box.size = [{CELLS}, {CELLS}, {CELLS}]
            {particles}
            output.log_every = 10
            [fluid]
            spacing = 1
            density = 1
            kinematic_viscosity = {viscosity}
            stencil = {stencil}
            """)
        command = [seston, "run", case, "-o", folder]
        if " 1 iteration of" not in subprocess.check_output(command, text=True):
            return None
        table = np.genfromtxt(Path(folder) / "observables.csv", delimiter=",", names=True)
    table = table[steps // 100 :]
    return table["particle_kT"].mean() / KT - 1, table["fluid_kT"].mean() / KT - 1


def gas(density, mass, friction):
    return f"""types.a = {{mass = {mass}, friction = {friction}}}
        particles.a = {{kind = "random", type = "a", count = {round(density * CELLS**3)}}}"""


def check_spheres(seston, stencil):
    """The limit in suits_bodies must keep the fluid within 0.6 of the default tolerance, 0.3%."""
    spheres = 'types.a = {}\nparticles.a = {kind = "spheres", type = "a", radius = 2.5, count = 6}'
    viscosity = 0.06
    while temperature_errors(seston, stencil, viscosity, spheres, 10) is None:
        viscosity *= 0.95
    errors = temperature_errors(seston, stencil, viscosity, spheres)
    print(f"{stencil} points: spheres at viscosity {viscosity:.3g}, fluid {100 * errors[1]:.2f}%")


def main():
    seston = sys.argv[1] if len(sys.argv) > 1 else "build/seston"
    for stencil in (2, 3, 4):
        print(
            "{} points: self_overlap {:.3g}, mutual_overlap {:.3g}".format(
                stencil, *overlaps(stencil)
            )
        )
        check_spheres(seston, stencil)
    ratios = []
    print("stencil  beads a node  mass  viscosity  beads (%)  fluid (%)  predicted (%)")
    for stencil, (density, friction), mass, viscosity in itertools.product(
        (2, 3), ((0.3, 1), (2, 0.3)), (1, 10), (0.01, 0.15)
    ):
        errors = temperature_errors(seston, stencil, viscosity, gas(density, mass, friction))
        if errors is None:
            continue
        own, mutual = overlaps(stencil)
        overshoot = friction * density / (1 + friction * (1 / mass + own) / 2)
        rate = friction / mass
        cooling = max(0.35 / (1 + 10 * rate), 0.9 * friction / (1 + 4 * rate))
        predicted = mutual * max(overshoot**2 / (1 + overshoot), cooling * overshoot)
        ratios.append(max(map(abs, errors)) / predicted)
        print(
            f"{stencil:7} {density:13} {mass:5} {viscosity:10} {100 * errors[0]:10.2f}"
            f" {100 * errors[1]:10.2f} {100 * predicted:14.2f}",
            flush=True,
        )
    print(
        f"measured over predicted: {np.median(ratios):.2f} in the median, at most {max(ratios):.2f}"
    )


if __name__ == "__main__":
    main()

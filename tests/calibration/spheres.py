"""Refits the constants of src/config/spheres.cpp, in a few minutes on one core.

    python tests/calibration/spheres.py build/seston

It prints sheet_response, which follows from the stencils, and the two factors of rigid_radius,
which are fitted to the mobilities of single spheres. All is in lattice units.
"""

import csv
import itertools
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import h5py
import numpy as np

FACTORS = 3.0, 70.0  # those of rigid_radius
HASIMOTO = 2.837297
FORCE = 1e-4
PLACES = [(0, 0, 0), (0.5, 0.5, 0.5), (0.2, 0.7, 0.4)]  # in a cell


def weight(stencil, x):
    """That of a node at the distance x, as in kernels/fluid/stencil.hpp."""
    x = np.abs(x)

    def root(value):
        return np.sqrt(np.maximum(value, 0))

    if stencil == 2:
        return np.maximum(1 - x, 0)
    if stencil == 3:
        inner, outer = (1 + root(1 - 3 * x**2)) / 3, (5 - 3 * x - root(1 - 3 * (1 - x) ** 2)) / 6
        return np.select([x < 0.5, x < 1.5], [inner, outer])
    inner = (3 - 2 * x + root(1 + 4 * x - 4 * x**2)) / 8
    outer = (5 - 2 * x - root(-7 + 12 * x - 4 * x**2)) / 8
    return np.select([x < 1, x < 2], [inner, outer])


def sheet_response(stencil):
    """The overlap of two stencils, integrated over a plane and averaged over its orientations.

    The overlap at a separation r is A(x) A(y) A(z), where A is the weight's autocorrelation. The
    mean over planes is the integral of the overlap times 1 / (2 r) over all space.
    """
    x, dx = np.linspace(-4, 4, 1601, retstep=True)
    overlap = np.correlate(weight(stencil, x), weight(stencil, x), "same") * dx
    directions = np.random.default_rng(1).normal(size=(20_000, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    r = np.arange(0.01, 7, 0.02)
    along = np.interp(r[:, None, None] * directions, x, overlap).prod(axis=-1).mean(axis=1)
    return 2 * np.pi * np.sum(along * r) * 0.02


def rigid_radius(even, shell, first, second):
    blur = (even - shell) ** 2
    return even / (1 - first * blur / (shell**2 + second * blur))


def measure(program, folder, radius, stencil, collision, viscosity):
    """The shell's radius, the radius if its beads shared the force evenly, and the measured one."""
    cells = round(7 * radius)
    steps = round(cells**2 / (4 * viscosity)) + 200
    mobilities = []
    for place in PLACES:
        (folder / "case.toml").write_text(f"""
            run = {{dt = 1, steps = {steps}}}
            box.size = {[cells] * 3}
            types.shell = {{}}
            output = {{bodies_every = {steps}, log_every = {steps}}}
            [fluid]
            spacing = 1
            density = 1
            kinematic_viscosity = {viscosity}
            stencil = {stencil}
            collision = "{collision}"
            force_density = [{-FORCE / cells**3}, 0, 0]
            [particles.ball]
            kind = "spheres"
            type = "shell"
            radius = {radius}
            positions = [{list(place)}]
            force = [{FORCE}, 0, 0]
        """)
        command = [program, "run", folder / "case.toml", "--output", folder / "out", "--overwrite"]
        said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        with h5py.File(folder / "out" / "bodies.h5md") as file:
            speed = file["particles/trajectory/velocity/value"][-1, 0, 0]
        with (folder / "out" / "observables.csv").open() as file:
            mobilities.append((speed - float(list(csv.DictReader(file))[-1]["flow_x"])) / FORCE)

    summary = re.search(r"each (\d+) beads of friction (\S+) at (\S+)", said)
    beads, friction, shell = map(float, summary.groups())
    stokes = 6 * np.pi * viscosity
    slip = stokes / (beads * friction)
    images = HASIMOTO / cells - 4 * np.pi / 3 * radius**2 / cells**3
    even = aimed = 1 / (1 / radius - slip)
    for _ in range(50):  # undoes the program's own rigid_radius
        even += aimed - rigid_radius(even, shell, *FACTORS)
    return shell, even, 1 / (stokes * np.mean(mobilities) + images - slip)


def main():
    print("sheet_response:", *(f"{sheet_response(stencil):.3f}" for stencil in (2, 3, 4)))

    fluids = [("trt", 0.2), ("regularized", 0.04)]
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            measure(sys.argv[1], Path(folder), radius, stencil, *fluid)
            for radius, stencil, fluid in itertools.product([2, 2.5, 3, 4], [2, 3, 4], fluids)
        ]
    shell, even, measured = np.transpose(rows)

    def error(factors):
        return np.sqrt(np.mean((rigid_radius(even, shell, *factors) / measured - 1) ** 2))

    best = min(itertools.product(np.arange(0, 10, 0.1), range(0, 400, 5)), key=error)
    for name, factors in [("refitted", best), ("in use", FACTORS), ("none", (0, 0))]:
        print(f"rigid_radius, {name}: {factors[0]:.1f} and {factors[1]:.0f}, ", end="")
        print(f"rms error {100 * error(factors):.2f}%")


if __name__ == "__main__":
    main()

"""Rows about steady flow past walls. A row's docstring is its text on the page."""

import numpy as np
from cases import DENSITY, FORCE, FORCE_DENSITY, LENGTH, SPEED, fluid
from findings import Finding


def slit(runner):
    """Slit flow

    A body force f between walls H = 16 cells apart drives the flow u = f (H²/4 − z²)/(2η). The
    total force on the walls must be f × volume.
    """
    height, runs = 16, {}
    for viscosity in [0.005, 0.1, 2]:
        steps = 1000 + round(1.5 * height**2 / viscosity)
        runs[viscosity] = runner.start(
            fluid([2, 2, height], viscosity, steps)
            | {
                "box.periodic": [True, True, False],
                "fluid.force_density": [1e-4 * viscosity * FORCE_DENSITY, 0, 0],
                "output.fields_every": steps,
            }
        )
    z = np.arange(height) + 0.5 - height / 2
    parabola = (height**2 / 4 - z**2) / 2
    found = Finding("z/Δx", "u η/(f Δx²)")
    for viscosity, run in runs.items():
        profile = run.field("velocity")[-1, ..., 0].mean((1, 2)) / (1e-4 * SPEED)
        found.bound(f"u at ν = {viscosity}, worst layer", profile / parabola - 1, None, 0.005)
        load = (run.table()["z_low_force_x"] + run.table()["z_high_force_x"])[-1] / FORCE
        found.compare(
            f"walls' force at ν = {viscosity}", load, None, 4e-4 * viscosity * height, 1e-3
        )
        found.plot(f"ν = {viscosity}", z, profile, parabola)
    return found


def sphere_arrays(runner):
    """Simple cubic arrays of spheres

    The drag coefficient K = fL³/(6πηRU) is compared with Zick and Homsy's values. U is the mean
    velocity over the whole unit cell, R is near 12 cells, and ν = 0.5. The surfaces are staircases.
    The error bar is the change in the last tenth of the run.
    """
    drags = {0.027: 2.008, 0.064: 2.810, 0.125: 4.292, 0.216: 7.442, 0.343: 15.4, 0.45: 28.1}
    viscosity, force, runs = 0.5, 5e-7, []
    for fraction, drag in drags.items():
        share = np.cbrt(3 * fraction / (4 * np.pi))
        cells = round(12 / share)
        stokes_time = cells**2 / (6 * np.pi * viscosity * share)
        case = fluid(cells, viscosity, runner.steps(1000 + 10 * stokes_time / drag, 20)) | {
            "fluid.force_density": [force * FORCE_DENSITY, 0, 0],
            "solids.ball.shape": "sphere",
            "solids.ball.center": [0.1, 0.2, 0.3],
            "solids.ball.radius": share * cells * LENGTH,
        }
        runs.append((runner.start(case, large=cells > 40), force * stokes_time * SPEED))
    found = Finding("solid fraction", "K", ("linear", "log"))
    for (fraction, drag), (run, stokes_speed) in zip(drags.items(), runs, strict=True):
        before, last = stokes_speed / run.table()["flow_x"][[-3, -1]]
        found.compare(f"K at a solid fraction of {fraction}", last, last - before, drag, 0.04)
    found.plot("", list(drags), [check.measured for check in found.checks], list(drags.values()))
    return found


def voxel_duct(runner):
    """Voxel duct

    The mean speed in a duct of 20 × 10 voxels, read from a raw image, is compared with the series
    solution for a rectangular duct.
    """
    image = np.ones((4, 14, 24), np.uint8)
    image[:, 2:-2, 2:-2] = 0
    image.tofile(runner.folder / "duct.raw")
    viscosity, force = 0.1, 1e-5
    case = fluid(image.shape[::-1], viscosity, 2000) | {
        "fluid.force_density": [0, 0, force * FORCE_DENSITY],
        "solids.duct.shape": "voxels",
        "solids.duct.file": str(runner.folder / "duct.raw"),
        "solids.duct.dimensions": image.shape[::-1],
    }
    log = runner.start(case).table()
    porosity = log["mass"] / (DENSITY * image.size * LENGTH**3)
    speed = log["flow_z"] / porosity / SPEED * viscosity / force
    found = Finding("steps", "mean speed × η/(f Δx²)")
    found.compare("mean speed × η/f", speed[-1], None, 5.717, 0.01)
    found.plot("", log["step"], speed, 5.717)
    return found

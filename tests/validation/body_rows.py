"""Rows about rigid spheres and swimmers. A row's docstring is its text on the page."""

import numpy as np
from cases import (
    ENERGY,
    FORCE,
    FORCE_DENSITY,
    HASIMOTO,
    LENGTH,
    MASS,
    SPEED,
    TIME,
    fluid,
    particles,
    vectors,
)
from findings import Finding, mean_of

SHELL = {"types.bead": {}}


def sphere_motion(run):
    """Velocities and spins as (time, sphere, axis)."""
    return run.bodies("velocity"), run.bodies("angular_velocity")


def rigid_sphere(runner):
    """Rigid sphere of 4 cells

    In a periodic box of 40³ nodes at ν = 1/6, the translational and rotational mobilities are
    (1 − 2.837 R/L + φ)/(6πηR) and (1 − φ)/(8πηR³), where φ is the sphere's volume fraction. Their
    error bars come from three positions within a cell. In shear, the sphere must spin at half the
    shear rate. In a thermal fluid, each of its six degrees of freedom must have the energy kT/2.
    """
    cells, radius, viscosity, kT = 40, 4, 1 / 6, 1e-4
    force, torque, rate = 1e-4, 1e-3, 1e-4

    def spheres(centres, **keys):
        keys |= {"radius": radius * LENGTH, "positions": np.array(centres) * LENGTH}
        return SHELL | particles("spheres", **keys)

    grid = 6 + 12 * np.indices((2, 2, 2)).reshape(3, -1).T
    case = fluid(24, viscosity, runner.steps(5000, 5), kT) | spheres(grid)
    thermal = runner.replicas(case | {"output.bodies_every": 5}, 6)

    steps = runner.steps(2500, 20, least=1)
    box = fluid(cells, viscosity, steps) | {"output.bodies_every": steps // 20}
    hold = {"fluid.force_density": [-force * FORCE_DENSITY / cells**3, 0, 0]}
    load = {"force": [force * FORCE, 0, 0], "torque": [0, 0, torque * ENERGY]}
    places = cells / 2 + np.array([[0, 0, 0], [0.5, 0.5, 0.5], [0.2, -0.3, 0.4]])
    driven = [runner.start(box | hold | spheres([place], **load)) for place in places]
    sheared = [
        runner.start(box | spheres([place]) | {"shear.rate": rate / TIME}) for place in places
    ]

    volume = 4 / 3 * np.pi * radius**3
    share = volume / cells**3
    speeds, spins = np.array([sphere_motion(run) for run in driven])[:, :, :, 0].swapaxes(0, 1)
    speeds = speeds[..., 0] - [run.table()["flow_x"] for run in driven]
    found = Finding("steps", "measured / theory")
    for name, series, reference, tolerance in [
        (
            "mobility × 6πηR",
            speeds / SPEED * 6 * np.pi * viscosity * radius / force,
            1 - HASIMOTO * radius / cells + share,
            0.03,
        ),
        (
            "rotational mobility × 8πηR³",
            spins[..., 2] * TIME * 8 * np.pi * viscosity * radius**3 / torque,
            1 - share,
            0.1,
        ),
        (
            "spin / shear rate",
            np.array([-sphere_motion(run)[1][:, 0, 2] for run in sheared]) * TIME / rate,
            0.5,
            0.03,
        ),
    ]:
        found.compare(name, *mean_of(series[:, -1]), reference, tolerance)
        found.plot(name, np.linspace(0, steps, 21), series.mean(0) / reference, 1)

    mass = volume / 10
    motions = [np.array(sphere_motion(run)) for run in thermal]
    squares = np.concatenate([(m[:, len(m[0]) // 50 :] ** 2).mean((1, 3)) for m in motions], axis=1)
    found.compare("kT of translation", *mean_of(mass * squares[0] / SPEED**2), kT, 0.02)
    inertia = 0.4 * mass * radius**2
    found.compare("kT of rotation", *mean_of(inertia * squares[1] * TIME**2), kT, 0.02)
    return found


def settling_sphere(runner):
    """Settling sphere

    This is ten Cate's experiment, in SI units. A sphere of 15 mm diameter and 1120 kg/m³ falls from
    120 mm above the floor of a tank of 100 × 100 × 160 mm. The case gives its excess mass and its
    weight minus buoyancy. The spacing is 1 mm, and the error bar is the difference from a run with
    1.25 mm.
    """
    radius, dt, every = 0.0075, 2.5e-4, 100
    oils = [(970, 0.373, 2.4, 0.0360), (960, 0.058, 1.05, 0.1222)]  # ρ, η, seconds, peak speed

    def drop(density, viscosity, seconds, spacing):
        mass = (1120 - density) * 4 / 3 * np.pi * radius**3
        sphere = {"radius": radius, "mass": mass, "force": [0, 0, -9.81 * mass]}
        case = particles("spheres", positions=[[0.05, 0.05, 0.12 + radius]], **sphere) | {
            "run.dt": dt,
            "run.steps": runner.steps(seconds / dt, every, least=1),
            "box.size": [0.1, 0.1, 0.16],
            "box.periodic": [False] * 3,
            "fluid.spacing": spacing,
            "fluid.density": density,
            "fluid.dynamic_viscosity": viscosity,
            "output.bodies_every": every,
        }
        return runner.start(case | SHELL, large=True)

    runs = [[drop(*oil[:3], spacing) for spacing in [1e-3, 1.25e-3]] for oil in oils]
    found = Finding("time (s)", "speed (m/s)")
    for (_, viscosity, _, peak), pair in zip(oils, runs, strict=True):
        heights = [run.bodies("position")[:, 0, 2] for run in pair]
        fine, coarse = -np.diff(heights) / (every * dt)
        name = f"{viscosity} Pa s"
        found.compare(f"peak speed in {name}", fine.max(), fine.max() - coarse.max(), peak, 0.05)
        found.plot(name, (np.arange(len(fine)) + 0.5) * every * dt, fine, peak)
    return found


def swimmer(runner):
    """A swimmer's far field

    A thrust F and its counterforce ℓ = ±2 cells behind form a force dipole. The dipole's radial
    flow is Fℓ (3 cos²θ − 1)/(8πηr²): outwards along a pusher's axis, and inwards along a puller's.
    The flow is measured 10 to 20 cells from the dipole's centre, in 128³ nodes. The error bars are
    the scatter over r. The total momentum must stay zero.
    """
    cells, viscosity, thrust, middle = 128, 1 / 6, 1e-5, 64
    steps, runs = runner.steps(12_000, 20, least=1), {}
    for name, dipole in [("pusher", 2), ("puller", -2)]:
        place = (middle + 0.5 + np.array([dipole / 2, 0, 0])) * LENGTH
        case = fluid(cells, viscosity, steps) | {
            "types.bead.mass": MASS,
            "types.bead.radius": 0.5 * LENGTH,
            "types.bead.thrust": thrust * FORCE,
            "types.bead.dipole_length": dipole * LENGTH,
            "output.fields_every": steps,
            "output.fields_slice_z": place[2],
        }
        case |= particles("list", positions=[place], orientations=[[1, 0, 0]])
        runs[name] = runner.start(case, large=True), dipole
    r = np.arange(10, 21)
    found = Finding("r/Δx", "radial flow × 8πηΔx²/|Fℓ|")
    for name, (run, dipole) in runs.items():
        flow = run.field("velocity")[-1] / SPEED * 8 * np.pi * viscosity / abs(thrust * dipole)
        for where, line, factor in [
            ("along", flow[middle, :, 0], 2),
            ("across", flow[:, middle, 1], -1),
        ]:
            radial, strength = (line[middle + r] - line[middle - r]) / 2, factor * np.sign(dipole)
            label = f"{name}, {where} its axis"
            found.compare(
                f"{label}: u r² × 8πη/(F × 2 cells)", *mean_of(radial * r**2), strength, 0.05
            )
            powers = np.diff(np.log(np.abs(radial))) / np.diff(np.log(r))
            found.compare(f"{label}: power of r", *mean_of(powers), -2, 0.05)
            found.plot(f"{name}, {where}", r, radial, strength / r**2)
        momentum = vectors(run.table(), "momentum") / (thrust * FORCE * steps * TIME)
        found.bound(f"{name}: momentum / the thrust's impulse", momentum, None, 1e-4)
    return found

"""Rows about the fluid without walls. A row's docstring is its text on the page."""

import numpy as np
from cases import (
    DENSITY,
    ENERGY,
    FORCE,
    FORCE_DENSITY,
    FRICTION,
    LENGTH,
    MASS,
    SPEED,
    TIME,
    chains,
    fluid,
    particles,
    vectors,
)
from findings import Finding, mean_in_time, mean_of

BEADS = {"types.bead.mass": 8 * MASS, "types.bead.friction": 0.4 * FRICTION}


def shear_wave(runner):
    """Shear wave

    A bead of 0.01 node masses transfers its momentum to 64³ nodes at ν = 0.1, which excites all
    wave vectors at once. The transverse part of each wave must decay as exp(−νk²t). The error bar
    is the scatter between frames.
    """
    cells, viscosity, every = 64, 0.1, 150
    kick = particles("list", positions=[[3.1, 4.2, 5.3]], velocities=[[2.0, -5.0, 9.0]])
    bead = {"types.bead.mass": 0.01 * MASS, "types.bead.friction": 0.02 * FRICTION}
    case = fluid(cells, viscosity, 5 * every) | kick | bead | {"output.fields_every": every}
    velocity = runner.start(case, large=True).field("velocity")[1:]
    steps = every * np.arange(len(velocity))
    found = Finding("steps", "amplitude", ("linear", "log"))
    for wave in [(1, 0, 0), (1, 1, 0), (1, 1, 1)]:
        k = 2 * np.pi / cells * np.array(wave)
        phases = np.exp(-1j * np.outer(k, np.arange(cells)))
        mode = np.einsum("tzyxa,x,y,z->ta", velocity, *phases, optimize=True)
        amplitude = np.linalg.norm(np.cross(mode, k), axis=1)
        rates = -np.diff(np.log(amplitude)) / (every * k @ k)
        found.compare(f"ν along {wave}", *mean_of(rates), viscosity, 0.005)
        found.plot(str(wave), steps, amplitude / amplitude[0], np.exp(-viscosity * (k @ k) * steps))
    return found


def equipartition(runner):
    """Equipartition

    The box has 24³ nodes and 400 beads at kT = 10⁻⁴. The variance of a velocity component must be
    kT/(ρΔx³), and that of the density ρkT/(c²Δx³), both overall and in each of four shells of wave
    number.
    """
    cells, kT, every = 24, 1e-4, 50
    case = fluid(cells, 0.1, runner.steps(25_000, every), kT) | BEADS
    case |= particles("random", count=400) | {"output.fields_every": every, "output.log_every": 10}
    run = runner.start(case)
    axis = 2 * np.fft.fftfreq(cells)
    wave_number = np.sqrt(sum(k**2 for k in np.meshgrid(axis, axis, axis)))
    edges = np.array([0, 0.5, 0.75, 1, 1.75])
    shell = np.digitize(wave_number, edges, right=True)
    found = Finding("wave number × Δx/π", "variance / theory")
    for name, variance in [("velocity", kT * SPEED**2), ("density", 3 * kT * DENSITY**2)]:
        spectra = []
        for frame in run.field(name)[1:]:
            modes = np.fft.fftn(frame.reshape(*shell.shape, -1), axes=(0, 1, 2), norm="ortho")
            power = (np.abs(modes) ** 2).mean(-1) / variance
            spectra.append(
                [power[shell > 0].mean(), *(power[shell == n].mean() for n in range(1, 5))]
            )
        ratio, bar = mean_in_time(np.array(spectra))
        found.compare(f"variance of the {name} / theory", ratio[0], bar[0], 1, 0.005)
        found.bound(f"{name}, worst shell", ratio[1:] - 1, bar[1:], 0.01)
        found.plot(name, (edges[1:] + edges[:-1]) / 2, ratio[1:], 1)
    found.compare("beads' kT", *mean_in_time(run.table()["particle_kT"] / ENERGY), kT, 0.005)
    return found


def conservation(runner):
    """Conservation

    The box has 20³ thermal nodes and 20 chains. Drifts are per node and step. The driven case has a
    body force and a force on the beads, whose known impulse is subtracted.
    """
    cells, kT, every = 20, 1e-4, 500
    case = fluid(cells, 0.1, runner.steps(20_000, every), kT) | BEADS
    case |= chains(20, 8, LENGTH, kT * ENERGY) | {"output.log_every": every}
    body, pull, weak = np.array([2e-7, 0, -1e-7]), np.array([3e-6, -2e-6, 1e-6]), 1e-9
    forces = {"fluid.force_density": body * FORCE_DENSITY, "types.bead.force": pull * FORCE}
    free, driven = runner.start(case), runner.start(case | forces)
    faint = runner.start(case | {"fluid.force_density": [weak * FORCE_DENSITY, 0, 0]})

    def gains(run):
        return np.diff(vectors(run.table(), "momentum")).T / (MASS * SPEED * cells**3 * every)

    found = Finding("steps", "momentum a node, lost or gained")
    mass = np.diff(free.table()["mass"]) / (MASS * cells**3 * every)
    found.bound("drift of mass", *mean_of(mass), 1e-12)
    for name, drift, tolerance in [
        ("free", gains(free), 1e-12),
        ("driven", gains(driven) - body - pull * 160 / cells**3, 1e-11),
    ]:
        found.bound(f"drift of momentum, {name}", *mean_of(drift), tolerance)
        found.plot(name, free.table()["step"][1:], every * drift[:, 0].cumsum(), 0)
    found.compare("a weak force, as delivered", *mean_of(gains(faint)[:, 0]), weak, 0.01)
    return found


def start_up_shear(runner):
    """Start-up of shear

    Lees-Edwards boundaries set H = 64 layers at ν = 0.05 in motion, with U = 0.02 across the box:
    u/U = y/H − ½ + Σ exp(−4π²k²νt/H²) sin(2πky/H)/(πk).
    """
    height, viscosity, speed, every = 64, 0.05, 0.02, 500
    case = fluid([8, height, 4], viscosity, 16 * every)
    run = runner.start(case | {"shear.rate": speed / height / TIME, "output.fields_every": every})
    profiles = run.field("velocity")[..., 0].mean((1, 3)) / (speed * SPEED)
    y, k = (np.arange(height) + 0.5) / height, np.arange(1, 100)[:, None]
    found = Finding("y/H", "u/U")
    for frame in [1, 4, 16]:
        decay = np.exp(-((2 * np.pi * k / height) ** 2) * viscosity * frame * every)
        series = y - 0.5 + (decay * np.sin(2 * np.pi * k * y) / (np.pi * k)).sum(0)
        found.bound(
            f"u/U at step {frame * every}, worst layer", profiles[frame] - series, None, 0.002
        )
        found.plot(f"step {frame * every}", y, profiles[frame], series)
    return found


def sheared_chains(runner):
    """Sheared thermal fluid with chains

    Each of four runs has 80 chains of 8 beads in 32 × 32 × 16 nodes, at kT = 3 × 10⁻⁴ and U = 0.02.
    The velocity profile must be linear and the temperatures uniform, right up to the Lees-Edwards
    boundary. The runs use one rank. The tests show that splitting the box along any axis gives
    bitwise identical results.
    """
    height, kT, speed, start = 32, 3e-4, 0.02, runner.steps(3000, 10)
    case = fluid([32, height, 16], 0.1, start + runner.steps(60_000, 10), kT) | BEADS
    case |= chains(80, 8, LENGTH, kT * ENERGY) | {
        "shear.rate": speed / height / TIME,
        "output.profile_every": 10,
        "output.profile_axis": "y",
        "output.averages_from": start,
    }
    profiles = np.array([run.table("profile") for run in runner.replicas(case, 4)])
    y = (np.arange(height) + 0.5) / height
    found = Finding("y/H", "deviation")
    beads = profiles["kT_bead"]
    for name, deviations in [
        ("u/U from the line", profiles["fluid_velocity_x"] / (speed * SPEED) - (y - 0.5)),
        ("fluid's kT from the set one", profiles["fluid_kT"] / (kT * ENERGY) - 1),
        ("beads' kT from its mean", beads / beads.mean(1, keepdims=True) - 1),
    ]:
        deviation, bar = mean_of(deviations)
        found.bound(f"{name}, worst layer", deviation, bar, 0.01)
        found.plot(name, y, deviation, 0)
    found.compare("beads' kT", *mean_of(beads.mean(1) / ENERGY), kT, 0.01)
    return found

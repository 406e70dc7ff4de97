"""Rows about beads and chains. A row's docstring is its text on the page."""

from pathlib import Path

import numpy as np
from cases import (
    ENERGY,
    FORCE,
    FORCE_DENSITY,
    FRICTION,
    HASIMOTO,
    LENGTH,
    MASS,
    SPEED,
    chains,
    fluid,
    kremer_grest,
    nearest,
    particles,
    stokes_mobility,
    vectors,
)
from findings import Finding, MissingInputError, mean_in_time, mean_of

CHAIN_FILE = Path(__file__).resolve().parents[3] / "shared/inputs/data.chain"


def diffusion_keys(runner, steps, lag):
    return {
        "run.steps": runner.steps(steps, lag, least=2),
        "output.correlations_every": lag // 4,
        "output.log_every": lag,
    }


def diffusion(runs, name):
    """D along each axis of each run, from the growth of the MSD between one lag and two."""
    samples = []
    for run in runs:
        table = run.table("correlations")[[4, 8]]
        samples.extend(np.diff(vectors(table, name))[:, 0] / (2 * np.diff(table["lag_time"])))
    return np.array(samples)


def bead_mobility(runner):
    """Bead mobility and diffusion

    In a periodic box, a bead of radius R = 0.4 cells has the mobility (1/R − 2.837/L)/(6πη). The
    measured value is the mean over three positions within a cell. The diffusion constant D of 128
    beads in 16³ thermal nodes must be kT times that mobility. D comes from the slope of the
    mean-square displacement between 256 and 512 steps, when the flow has built up.
    """
    viscosity, radius, kT, force, sizes = 0.1, 0.4, 1e-4, 1e-6, np.array([12, 16, 24])
    bead = {"types.bead.mass": MASS, "types.bead.radius": radius * LENGTH}
    thermal = fluid(16, viscosity, 0, kT) | bead | particles("random", count=128)
    diffusing = runner.replicas(thermal | diffusion_keys(runner, 100_000, 256), 3)

    def pull(cells, place):
        steps = 3 * cells**2
        case = fluid(cells, viscosity, steps) | bead | particles("list", positions=[place])
        case["types.bead.force"] = [0, 0, force * FORCE]
        case["fluid.force_density"] = [0, 0, -force * FORCE_DENSITY / cells**3]
        return runner.start(case | {"output.trajectory_every": steps})

    places = LENGTH * np.array([[3, 3, 3], [3.5, 3.5, 3.5], [3.2, 3.7, 3.4]])
    pulled = [[pull(int(cells), place) for place in places] for cells in sizes]
    stokes = stokes_mobility(viscosity, radius)
    theory = 1 - HASIMOTO * radius / sizes
    found = Finding("R/L", "mobility × 6πηR")
    for cells, runs, expected in zip(sizes, pulled, theory, strict=True):
        speeds = [run.beads("velocity")[-1, 0, 2] - run.table()["flow_z"][-1] for run in runs]
        mobility = mean_of(np.array(speeds) / (force * FORCE * stokes))
        found.compare(f"mobility × 6πηR at L = {cells}", *mobility, expected, 0.02)
    found.plot("pulled", radius / sizes, [check.measured for check in found.checks], theory)
    einstein = mean_of(diffusion(diffusing, "msd_bead") / (kT * ENERGY * stokes))
    found.compare("D × 6πηR/kT at L = 16", *einstein, theory[1], 0.03)
    found.plot("D/kT", [radius / 16], [einstein[0]], theory[1])
    return found


def long_time_tail(runner):
    """Long-time tail

    At long times, a bead moves with the fluid around it. Two thirds of its momentum go into shear
    waves, which decay as exp(−νk²t). Integrating over k gives the velocity autocorrelation (VACF)
    of one component, ⟨v(0)v(t)⟩ → (2kT/3ρ)(4πνt)^(−3/2). Here ρ includes the beads, which add 3%,
    and ν = η/ρ.

    The run has 16,000 free beads in 128³ thermal nodes at ν = 1/6. Sound needs 220 steps to cross
    that box. The stencil's width shifts the tail to earlier times, and a bead's inertia to later
    ones. At a mass of 4 node masses and a friction of 4, these corrections of order 1/t nearly
    cancel. The run uses the 4-point stencil. The 3-point stencil also excites the lattice's
    staggered momentum, whose own tail changes sign at every step. For a light bead with a high
    friction, that tail is 4 to 15% of the physical one.
    """
    cells, viscosity, kT, count, mass = 128, 1 / 6, 1e-4, 16_000, 4
    case = fluid(cells, viscosity, runner.steps(40_000, 8, least=8), kT)
    case |= particles("random", count=count) | {
        "types.bead.mass": mass * MASS,
        "types.bead.friction": 4 * FRICTION,
        "fluid.stencil": 4,
        "output.correlations_every": 8,
    }
    tables = [run.table("correlations")[2:11] for run in runner.replicas(case, 3, large=True)]
    steps = tables[0]["lag_steps"]
    vacf = np.concatenate([vectors(table, "vacf_bead") for table in tables]) / (kT * SPEED**2)
    density = 1 + count * mass / cells**3
    tail = 2 / (3 * density) * (4 * np.pi * viscosity / density * steps) ** -1.5
    found = Finding("steps", "⟨v(0)v(t)⟩/kT", ("linear", "log"))
    for first, last in [(32, 40), (48, 64)]:
        ratios = (vacf / tail)[:, (steps >= first) & (steps <= last)].mean(1)
        found.compare(f"VACF / tail, steps {first} to {last}", *mean_of(ratios), 1, 0.05)
    found.plot("", steps, vacf.mean(0), tail)
    return found


def lammps_chain(runner):
    """LAMMPS's chain benchmark

    The 32,000 beads of LAMMPS's file `data.chain` are evaluated at step 0 and compared with
    LAMMPS's log, in its units.
    """
    if not CHAIN_FILE.exists():
        raise MissingInputError("needs ../shared/inputs/data.chain")
    case = kremer_grest(1, 1, bead="1", bond="1") | {
        "pairs.core.potential": "lj",
        "pairs.core.cutoff": 1.12,
        "run.dt": 0.012,
        "run.steps": 0,
        "types.1.friction": 0,
        "particles.melt.kind": "lammps",
        "particles.melt.file": str(CHAIN_FILE),
        "output.pressure": True,
    }
    log, count = runner.start(case).table()[0], 32_000
    found = Finding()
    for name, measured, reference in [
        ("pair energy per bead", log["pair_energy"] / count, 0.44484087),
        ("bond energy per bead", log["bond_energy"] / count, 20.494523),
        ("kT, 3N − 3 degrees of freedom", log["particle_kT"] * count / (count - 1), 0.97029772),
        ("pressure", log["pressure"], 4.6721833),
    ]:
        found.compare(name, measured, None, reference, 1e-5)
    return found


def melt(runner):
    """Kremer-Grest melt

    Langevin dynamics at a density of 0.85/σ³ and dt = 0.01 τ is compared with the values in
    ESPResSo 3.3's sample script, in units of σ and kT. The first two fifths of each run are
    discarded. The error bars of the chain sizes come from the scatter between chains.
    """
    sigma, kT, mass = 1.1, 0.9, 1.3
    tau = sigma * np.sqrt(mass / kT)
    melts = {  # chains, steps, Re², Rg², pressure
        50: (1920, 700_000, 82.7, 13.3, 4.93),
        25: (2560, 200_000, 37.8, 6.3, 4.97),
        10: (3200, 60_000, 13.1, 2.2, 5.20),
    }
    runs = {}
    for length, (count, steps, *_) in melts.items():
        count, steps = max(20, round(count * min(1, runner.scale))), runner.steps(steps, 200, 1)
        edge = sigma * np.cbrt(count * length / 0.85)
        case = chains(count, length, sigma, kT) | {
            "run.dt": 0.01 * tau,
            "run.steps": steps,
            "run.kT": kT,
            "box.size": [edge] * 3,
            "types.bead.mass": mass,
            "types.bead.friction": 0.5 * mass / tau,
            "output.pressure": True,
            "output.chain_sizes": True,
            "output.log_every": steps // 200,
            "output.trajectory_every": steps // 20,
        }
        runs[length] = runner.start(case, large=True), edge
    found = Finding("share of the run", "Re²/σ²", ("linear", "log"))
    for length, (run, edge) in sorted(runs.items()):
        re2, rg2, pressure = melts[length][2:]
        frames = run.beads("position")[8:]
        frames = frames.reshape(len(frames), -1, length, 3)
        whole = nearest(np.diff(frames, axis=2, prepend=frames[:, :, :1]), edge).cumsum(2) / sigma
        log = run.table()
        for name, column, of_chains, reference in [
            ("Re²", "chain_re2", (whole[:, :, -1] ** 2).sum(-1), re2),
            ("Rg²", "chain_rg2", whole.var(2).sum(-1), rg2),
        ]:
            size, bar = log[column][80:].mean() / sigma**2, mean_of(of_chains.mean(0))[1]
            found.compare(f"{name} at N = {length}", size, bar, reference, 0.05)
        measured = mean_in_time(log["pressure"][80:] * sigma**3 / kT)
        found.compare(f"pressure at N = {length}", *measured, pressure, 0.02)
        found.plot(f"N = {length}", np.linspace(0, 1, 21), log["chain_re2"][::10] / sigma**2, re2)
    return found


def kirkwood(runner):
    """Chain diffusion

    Dilute Kremer-Grest chains have N = 8 beads, with σ = 2.5 and R = 0.5 cells, at ν = 0.25.
    Kirkwood's formula is D = D₀/N + kT ⟨Σ 1/rᵢⱼ⟩/(6πηN²) − 2.837 kT/(6πηL), where D₀ is the
    diffusion constant of one bead and the sum comes from the same run. Without the fluid, D = D₀/N.
    D is measured from the slope of the centre-of-mass mean-square displacement between t and 2t,
    where t is 2.7 times the lifetime of the slowest shear wave. The next order in 1/L would add
    about 1% to the reference of the small box.
    """
    length, viscosity, radius, kT = 8, 0.25, 0.5, 1e-4
    stokes = stokes_mobility(viscosity, radius)

    def solution(cells, count, steps, lag):
        case = fluid(cells, viscosity, 0, kT) | chains(count, length, 2.5 * LENGTH, kT * ENERGY)
        case |= {"types.bead.mass": 2 * MASS, "output.chain_sizes": True}
        return case | diffusion_keys(runner, steps, lag)

    bead = {"types.bead.radius": radius * LENGTH}
    boxes = {
        24: runner.replicas(solution(24, 4, 130_000, 160) | bead, 6),
        48: runner.replicas(solution(48, 32, 100_000, 640) | bead, 3, large=True),
    }
    dry = {
        key: value for key, value in solution(160, 64, 30_000, 160).items() if key[:6] != "fluid."
    }
    control = runner.replicas(dry | {"types.bead.friction": 1 / stokes}, 3)

    found = Finding("Δx/L", "D/D₀")
    for cells, runs in boxes.items():
        inverse_rh = np.mean([1 / run.table()["chain_rh"] for run in runs]) * LENGTH
        theory = 1 / length + radius * (inverse_rh - HASIMOTO / cells)
        measured = mean_of(diffusion(runs, "chain_msd") / (kT * ENERGY * stokes))
        found.compare(f"D/D₀ at L = {cells}", *measured, theory, 0.05)
    x = [1 / cells for cells in boxes]
    found.plot("fluid", x, *np.transpose([[c.measured, c.reference] for c in found.checks]))
    measured = mean_of(diffusion(control, "chain_msd") / (kT * ENERGY * stokes))
    found.compare("D/D₀ without the fluid", *measured, 1 / length, 0.05)
    found.plot("no fluid", x, [measured[0]] * 2, 1 / length)
    return found

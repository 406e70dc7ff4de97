"""The units of the validation cases, in which no parameter is 1, and the keys that they share.

Each constant is one lattice unit, so `0.1 * VISCOSITY` is a lattice viscosity of 0.1.
"""

import numpy as np

LENGTH, TIME, DENSITY = 0.7, 0.013, 1.9
MASS = DENSITY * LENGTH**3
SPEED = LENGTH / TIME
VISCOSITY = LENGTH * SPEED
FORCE = MASS * SPEED / TIME
FORCE_DENSITY = FORCE / LENGTH**3
ENERGY = FORCE * LENGTH
FRICTION = MASS / TIME
HASIMOTO = 2.837


def fluid(cells, viscosity, steps, kT=0.0):
    """A box of fluid, from numbers in lattice units."""
    return {
        "run.dt": TIME,
        "run.steps": steps,
        "run.kT": kT * ENERGY,
        "box.size": np.broadcast_to(cells, 3) * LENGTH,
        "fluid.spacing": LENGTH,
        "fluid.density": DENSITY,
        "fluid.kinematic_viscosity": viscosity * VISCOSITY,
        "output.log_every": max(1, steps // 20),
    }


def stokes_mobility(viscosity, radius):
    """1/(6πηR), from numbers in lattice units."""
    return 1 / (6 * np.pi * DENSITY * viscosity * VISCOSITY * radius * LENGTH)


def particles(kind, **keys):
    """Particles of the type `bead`."""
    keys |= {"kind": kind, "type": "bead"}
    return {f"particles.all.{key}": value for key, value in keys.items()}


def kremer_grest(sigma, epsilon, bead="bead", bond="spine"):
    return {
        "pairs.core.types": [bead, bead],
        "pairs.core.potential": "wca",
        "pairs.core.epsilon": epsilon,
        "pairs.core.sigma": sigma,
        f"bonds.{bond}.potential": "kremer-grest",
        f"bonds.{bond}.k": 30 * epsilon / sigma**2,
        f"bonds.{bond}.r_max": 1.5 * sigma,
        f"bonds.{bond}.epsilon": epsilon,
        f"bonds.{bond}.sigma": sigma,
    }


def chains(count, length, sigma, epsilon):
    walks = particles("chains", bond="spine", count=count, length=length)
    return walks | kremer_grest(sigma, epsilon)


def nearest(separation, edge):
    return separation - edge * np.round(separation / edge)


def vectors(table, name):
    """Three columns as (axis, row)."""
    return np.array([table[f"{name}_{axis}"] for axis in "xyz"])

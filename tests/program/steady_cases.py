"""Seeded cases that reach a steady state: a drive, walls, and particles that are held in the flow.

They are drawn in lattice units, at a Reynolds number below 1.
"""

import math

import harness
import numpy as np
from case_generator import Dice
from framed_case import Case, Frame

DRIVES = ["open", "slit", "duct", "post", "slide", "inlet", "pressures", "shear"]


def steps_to_settle(viscosity):
    """Waves decay in a time that falls with the viscosity, and stresses in one that grows."""
    return 10 * math.ceil(8 / viscosity + 25 + 20 * viscosity)


def steady_case(seed, viscosity=None, drive=None, particles=None, speed=None):
    """What is not given is drawn. The drives take turns, so that eight seeds cover them all."""
    dice = Dice(f"steady {seed}")
    drawn = dice.log_uniform(0.1, 5)
    viscosity = viscosity or drawn
    drive = drive or DRIVES[seed % len(DRIVES)]
    size = np.array([dice.choice([12, 13]), dice.choice([10, 11]), dice.choice([10, 11])])
    speed = speed or 1e-3 * min(1, 10 * viscosity, 0.3 / viscosity)
    has_walls = drive not in ("open", "shear")
    steps = steps_to_settle(viscosity) * (1 if has_walls else 3)
    case = Case(
        {
            "run": {"dt": 1, "steps": steps, "kT": 0, "seed": seed},
            "box": {"size": size, "origin": [0, 0, 0], "periodic": np.full(3, True)},
            "fluid": {"spacing": 1, "density": 1, "kinematic_viscosity": viscosity},
            "output": {"log_every": steps // 10},
        }
    ).changed({"fluid.stencil": dice.choice([3, 3, 4])})
    add_drive(case.tables, drive, speed)
    kinds = [kind for kind in ("sphere", "fixed", "trapped") if dice.chance(0.6)] or ["fixed"]
    if not has_walls:  # fewer would be slow to hold the flow
        kinds = sorted({*kinds, "sphere", "fixed"})
    for kind in kinds if particles is None else particles:
        add_held(case.tables, kind, speed, Dice(f"{kind} {seed}"))
    return case


def add_drive(tables, drive, speed):
    size, periodic = tables["box"]["size"], tables["box"]["periodic"]
    gradient = 8 * tables["fluid"]["kinematic_viscosity"] * speed / size[2] ** 2
    periodic[2] = drive in ("open", "post", "shear")
    periodic[1] = drive != "duct"
    periodic[0] = drive not in ("inlet", "pressures")
    if drive in ("open", "slit", "duct", "post"):
        tables["fluid"]["force_density"] = [gradient, 0, 0]
    if drive == "post":
        tables["solids.post"] = {"shape": "box", "low": [0, 0, -1], "high": [2, 2, 12]}
    elif drive == "slide":
        tables["faces.z_high"] = {"velocity": [speed, 0, 0]}
    elif drive == "inlet":
        tables |= {"faces.x_low": {"velocity": [speed, 0, 0]}, "faces.x_high": {"pressure": 0}}
    elif drive == "pressures":
        tables |= {"faces.x_low": {"pressure": gradient * size[0]}, "faces.x_high": {"pressure": 0}}
    elif drive == "shear":
        tables["shear"] = {"rate": 2 * speed / size[1], "developed": True}


def add_held(tables, kind, speed, dice):
    """A trap is so stiff that it settles as fast as the flow does."""
    viscosity = tables["fluid"]["kinematic_viscosity"]
    stokes = 6 * math.pi * viscosity
    settling = steps_to_settle(viscosity) / 40

    def near(*point):
        return np.add(point, [dice.uniform(-0.3, 0.3) for _ in range(3)])

    def drag():
        # Without walls, only a radius gives a mobility that does not depend on the time step.
        if dice.chance(0.5) or tables["box"]["periodic"].all():
            return {"radius": dice.uniform(0.2, 0.7)}
        return {"friction": stokes * dice.log_uniform(0.1, 10)}

    if kind == "sphere":
        centre, radius = near(4.5, 6, 5), dice.uniform(2, 2.6)
        stiffness = stokes * radius / settling
        tables["types.ball"] = {"trap_center": centre, "trap_stiffness": stiffness}
        tables["particles.ball"] = {
            "kind": "spheres",
            "type": "ball",
            "radius": radius,
            "mass": 8 * stiffness,
            "positions": [centre],
            "torque": dice.direction() * stokes * radius**2 * speed * dice.choice([0, 0.3]),
        }
    elif kind == "fixed":
        tables["types.pin"] = {"fixed": True, "mass": 1, **drag()}
        positions = [near(9.5, 2.5, 3), near(9.5, 2.5, 7)]
        tables["particles.pins"] = {"kind": "list", "type": "pin", "positions": positions}
    else:
        centre, stiffness = near(10, 7.5, 5), stokes / settling
        tables["types.bead"] = {"trap_center": centre, "trap_stiffness": stiffness, **drag()}
        tables["types.bead"]["mass"] = max(1, 8 * stiffness)
        tables["particles.bead"] = {"kind": "list", "type": "bead", "positions": [centre]}


def lasting(case, steps):
    return case.changed({"run.steps": steps, "output.log_every": steps})


def run(case, folder, *options, frame=None):
    """The columns of observables.csv that have a dimension, in the case's own units."""
    frame = frame or Frame()
    harness.run(frame.write(case, folder), folder / "out", *options)
    return frame.restored(harness.observables(folder / "out"))


def loads_and_flow(columns):
    """The last row's, as vectors."""
    names = {name[:-2] for name in columns if "force" in name or "flow" in name}
    return {name: np.array([columns[f"{name}_{axis}"][-1] for axis in "xyz"]) for name in names}


def deviation(case, one, other):
    """The largest relative difference of the loads and the flow in two runs, and its name.

    What is under a tenth of the largest load, or of a shear's speed, counts as that much.
    """
    one, other = loads_and_flow(one), loads_and_flow(other)
    sizes = {name: np.linalg.norm(vector) for name, vector in one.items()}
    largest = max(size for name, size in sizes.items() if name != "flow")
    sliding = (case["shear.rate"] or 0) * case["box.size"][1]
    return max(
        (
            np.linalg.norm(one[name] - other[name])
            / max(sizes[name], 0.1 * (sliding if name == "flow" else largest)),
            name,
        )
        for name in one
    )

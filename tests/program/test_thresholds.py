"""Both sides of each threshold at which a default switches, as docs/method.md lists them."""

import math
import re

import h5py
import harness
import numpy as np
import pytest
from framed_case import Case, Frame
from steady_cases import deviation, lasting, run, steady_case

COLLISION = r"regularized collision|two-relaxation-time collision"
PRECISION = r"\w+ precision"
ONE_PASS = r"\b1 iteration|iterations"


@pytest.fixture
def sides(tmp_path):
    """Gives the cases on the two sides of a threshold, with values of a key that are 0.2% apart.

    If the summary shows the switch, `sign` is the pattern of what changes in it, and the threshold
    may be anywhere between `low` and `high`.
    """

    def said(case, sign):
        path = Frame().write(case.changed({"run.steps": 0}), tmp_path / "probe")
        return re.search(sign, harness.run(path, tmp_path / "probe" / "out", "--overwrite"))[0]

    def find(case, key, low, high=None, sign=None):
        low, high = (low, high) if high else (low * 0.9991, low * 1.0009)
        if sign:
            below = said(case.changed({key: low}), sign)
            assert said(case.changed({key: high}), sign) != below
        while high > 1.002 * low:
            middle = math.sqrt(low * high)
            is_below = said(case.changed({key: middle}), sign) == below
            low, high = (middle, high) if is_below else (low, middle)
        return case.changed({key: low}), case.changed({key: high})

    return find


def both(cases, folder):
    return [run(case, folder / str(side)) for side, case in enumerate(cases)]


def assert_same_loads(cases, folder, tolerance):
    difference, name = deviation(cases[0], *both(cases, folder))
    print(f"{name}: {100 * difference:.2f}%")
    assert difference < tolerance, name


def assert_right_temperatures(cases, folder, names):
    """Each is within the default tolerance of 0.5%, and three standard errors."""
    for case, columns in zip(cases, both(cases, folder), strict=True):
        for name in names:
            blocks = columns[name][-200:].reshape(10, -1).mean(axis=1) / case["run.kT"]
            error = blocks.std(ddof=1) / math.sqrt(blocks.size)
            print(f"{name}: {blocks.mean():.4f} ± {error:.4f}")
            assert error < 0.005
            assert abs(blocks.mean() - 1) < 0.005 + 3 * error, name


def in_open_flow(viscosity, *particles):
    """With no walls. A bead has a friction, since a radius would be calibrated on each side."""
    case = lasting(steady_case(1, viscosity, "open", particles), 600)
    if "fixed" in particles:
        case = case.changed({"types.pin.radius": None, "types.pin.friction": 20 * viscosity})
    return case.changed({"fluid.stencil": 3})


def box(viscosity, kT, steps, **tables):
    return Case(
        {
            "run": {"dt": 1, "steps": steps, "kT": kT},
            "box": {"size": np.array([10, 10, 10]), "origin": [0, 0, 0]},
            "fluid": {"spacing": 1, "density": 1, "kinematic_viscosity": viscosity},
            "output": {"log_every": max(steps // 220, 1)},
        }
        | {name.replace("_", "."): table for name, table in tables.items()}
    )


def gas(kT, steps, count, **keys):
    return box(
        0.1, kT, steps, types_a=keys, particles_a={"kind": "random", "type": "a", "count": count}
    )


@pytest.mark.parametrize(
    ("viscosity", "particles", "sign", "tolerance"),
    [
        (0.005, ["fixed", "sphere"], COLLISION, 0.005),
        (1 / 6, ["fixed", "sphere"], COLLISION, 0.005),
        (1, ["sphere"], COLLISION, 0.02),
        (1, ["fixed", "sphere"], None, 0.005),
    ],
)
def test_the_collision_for_particles(sides, tmp_path, viscosity, particles, sign, tolerance):
    cases = sides(
        in_open_flow(viscosity, *particles), "fluid.kinematic_viscosity", viscosity, sign=sign
    )
    assert_same_loads(cases, tmp_path, tolerance)


@pytest.mark.parametrize("particles", [[], ["sphere"], ["fixed", "trapped"]])
@pytest.mark.parametrize("error", [-0.004, -0.001, 0.001, 0.004])
def test_the_collision_in_a_slit(sides, tmp_path, error, particles):
    case = steady_case(1, 1 / 8, "slit", particles)
    viscosity = (1 + error * case["box.size"][2] ** 2 / 1.5) / 8
    sign = COLLISION if abs(error) == 0.001 else None
    cases = sides(lasting(case, 500), "fluid.kinematic_viscosity", viscosity, sign=sign)
    assert_same_loads(cases, tmp_path, 0.005)


def test_the_collision_of_a_hot_fluid(sides, tmp_path):
    cases = sides(box(0.01, 0, 2200), "run.kT", 3e-4, 7e-4, COLLISION)
    assert_right_temperatures(cases, tmp_path, ["fluid_kT"])


@pytest.mark.parametrize(
    ("speed", "low", "high", "sign"),
    [
        (2e-4, 1e-12, None, PRECISION),  # the range of 16 bits
        (1e-2, 1e-11, 1e-8, PRECISION),  # the noise hides their rounding
        (2e-3, 5e-11, None, None),  # the impulses need a second word
        (3e-2, 1e-9, None, None),  # single precision needs a dither
    ],
)
def test_the_precision_of_a_cold_fluid(sides, tmp_path, speed, low, high, sign):
    case = steady_case(1, 0.15, "slit", ["fixed"], speed)
    case = case.changed({"types.pin.radius": None, "types.pin.friction": 2})
    assert_same_loads(sides(case, "run.kT", low, high, sign), tmp_path, 0.003)


def test_passes_for_beads_that_may_meet(sides, tmp_path):
    cases = sides(in_open_flow(0.15, "fixed"), "types.pin.friction", 4, sign=ONE_PASS)
    assert_same_loads(cases, tmp_path, 0.005)


def test_passes_for_a_crowd_that_drifts(sides, tmp_path):
    case = gas(0, 300, 300, fixed=True).changed({"fluid.force_density": [1e-5, 0, 0]})
    assert_same_loads(sides(case, "types.a.friction", 0.08, 0.3, ONE_PASS), tmp_path, 0.025)


def test_passes_for_a_hot_crowd(sides, tmp_path):
    cases = sides(gas(1e-4, 2200, 1000, mass=1), "types.a.friction", 0.2, 1, ONE_PASS)
    assert_right_temperatures(cases, tmp_path, ["fluid_kT", "particle_kT"])


@pytest.mark.parametrize(("kT", "low", "high"), [(0, 0.1, 0.4), (1e-20, 0.015, 0.04)])
def test_passes_for_a_sphere(sides, tmp_path, kT, low, high):
    case = in_open_flow(low, "sphere").changed({"run.kT": kT})
    assert_same_loads(sides(case, "fluid.kinematic_viscosity", low, high, ONE_PASS), tmp_path, 0.01)


def test_one_more_bead_in_a_shell(sides, tmp_path):
    radius = math.sqrt(60.5 / (4 * math.pi))
    cases = sides(
        in_open_flow(0.15, "sphere"), "particles.ball.radius", radius, sign=r"each \d+ beads"
    )
    assert_same_loads(cases, tmp_path, 0.01)


def test_the_advised_time_step_lets_a_light_sphere_hit_a_wall(tmp_path):
    ball = {"kind": "spheres", "type": "a", "radius": 2.4, "positions": [[6, 6, 4]]}
    case = box(0.5, 0, 800, types_a={}, particles_a=ball | {"force": [0, 0, -1.36]})
    case = case.changed({"box.periodic": [True, True, False]})
    refusal = harness.seston("check", Frame().write(case, tmp_path), status=2)
    dt = float(re.search(r"contact with a wall.* at most ([\d.]+),", refusal)[1])
    columns = run(case.changed({"run.dt": dt}), tmp_path)
    assert columns["wall_energy"][-1] > 0


def test_the_halves_of_a_swimmers_tail(sides, tmp_path):
    swimmer = {"kind": "list", "type": "a", "positions": [[5, 5, 5]], "orientations": [[3, 2, 1]]}
    keys = {"mass": 1, "thrust": 1e-3, "dipole_length": 0.7}
    case = box(0.1, 0, 300, types_a=keys, particles_a=swimmer)
    both(sides(case.changed({"output.trajectory_every": 300}), "types.a.friction", 0.16), tmp_path)
    velocities = []
    for side in "01":
        with h5py.File(tmp_path / side / "out" / "trajectory.h5md") as file:
            velocities.append(file["particles/trajectory/velocity/value"][-1, 0])
    assert velocities[0] == pytest.approx(velocities[1], rel=0.01)


def test_temperatures_without_and_with_a_drive(tmp_path):
    case = gas(1e-4, 2200, 1000, mass=1, friction=0.2)
    cases = [case, case.changed({"types.a.force": [1e-15, 0, 0]})]
    assert_right_temperatures(cases, tmp_path, ["fluid_kT", "particle_kT"])


def test_a_rigid_molecule_that_is_nearly_straight(tmp_path):
    """Three beads count as a line while the middle one is within 0.0058 bond lengths of it."""
    cases = []
    for bend in (0.0055, 0.0061):
        beads = {"mass": 1, "friction": 0.2}
        file = {"kind": "lammps", "file": "atoms.data", "rigid": True}
        case = box(0.1, 1e-5, 2200, types_1=beads, types_2=beads, particles_file=file)
        del case.tables["fluid"]
        case.molecules.atoms = [
            (
                3 * molecule + k + 1,
                molecule + 1,
                1 + k % 2,
                np.array([4 + k, 5 + bend * (k % 2), 5]),
            )
            for molecule in range(300)
            for k in range(3)
        ]
        cases.append(case)
    assert_right_temperatures(cases, tmp_path, ["particle_kT"])

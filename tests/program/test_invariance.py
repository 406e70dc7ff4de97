"""What must not matter, on seeded cases that combine features.

With SESTON_TEST_SEEDS=N, each test takes the first N seeds instead of its own few, and skips the
cases that Seston refuses or stops.
"""

import os

import harness
import numpy as np
import pytest
from case_generator import UNITS, Dice, random_case, random_frame
from framed_case import COLUMN_DIMENSIONS, Case, Frame
from random_cases import RunError, Trial
from steady_cases import (
    DRIVES,
    deviation,
    lasting,
    loads_and_flow,
    run,
    steady_case,
    steps_to_settle,
)

SWEEP = int(os.environ.get("SESTON_TEST_SEEDS", 0))


def seeds(*own):
    return pytest.mark.parametrize("seed", range(SWEEP) if SWEEP else own)


def first_run(trial):
    try:
        return trial.run(harness.SESTON, "whole")
    except RunError as error:
        if SWEEP and error.verdict.islower():
            pytest.skip(str(error))
        raise


@seeds(25, 31, 69, 829, 114, 21, 22, 23)
def test_ranks_restarts_output_and_stages_keep_every_bit(seed, tmp_path):
    trial = Trial(seed, tmp_path)
    for way, different in trial.other_ways(harness.SESTON, first_run(trial)):
        assert not different, way


@seeds(25, 42, 829, 84, 114, 26)
def test_a_shorter_run_and_another_log_interval_change_no_row_and_no_average(seed, tmp_path):
    trial = Trial(seed, tmp_path)
    trial.case = trial.case.changed({"output.log_every": 2})
    trial.frame.write(trial.case, tmp_path)
    whole = first_run(trial)
    sparse = trial.run(harness.SESTON, "sparse", changes={"output.log_every": 6})
    short = trial.run(harness.SESTON, "short", changes={"run.steps": 14})
    rows = (whole / "observables.csv").read_text().splitlines()
    for other in (sparse, short):
        assert set((other / "observables.csv").read_text().splitlines()) < set(rows)
    for path in set(whole.glob("*.csv")) - {whole / "observables.csv"}:
        assert (sparse / path.name).read_text() == path.read_text()


def differences(one, other):
    """Each column's largest in any row, over the largest value of its kind."""
    kinds = {name: [w for w in name.split("_") if w in COLUMN_DIMENSIONS][-1] for name in one}
    scales = dict.fromkeys(kinds.values(), 0.1)  # beads, their forces and energies are about 1
    for name, kind in kinds.items():
        scales[kind] = max(scales[kind], np.abs(one[name]).max())
    return {
        name: np.abs(one[name] - other[name]).max() / scales[kind]
        for name, kind in kinds.items()
        if kind != "torque"  # its centre is that of the box or of a solid's bounds
    }


@seeds(*range(1, 9), 14, 15, 23, 25, 28, 38, 41, 45, 55)
def test_units_origin_shift_axes_and_the_order_of_atoms(seed, tmp_path):
    case, dice = random_case(seed, is_listed=True).changed({"run.steps": 60}), Dice(seed)
    if SWEEP and "error" in harness.seston("check", Frame().write(case, tmp_path), status=[0, 2]):
        pytest.skip("the case is refused")
    plain = run(case, tmp_path / "plain")

    def assert_same(name, frame, tolerance, of_thermal=0):
        found = differences(plain, run(case, tmp_path / name, frame=frame))
        for column, difference in found.items():
            is_thermal = column == "particle_kT" or column.startswith("pressure")
            assert difference < max(tolerance, of_thermal * is_thermal), (name, column)

    assert_same("units", Frame(dice.choice(UNITS[1:]), (-7.3, 1000.25, 3), atom_order=1), 2e-3)

    # A shift swaps the even and the odd nodes, from which temperatures in a flow are estimated.
    is_free = case["box.periodic"] & [True, "shear" not in case.tables, True]
    shift = is_free * [dice.randrange(1, 8) for _ in range(3)]
    assert_same("shift", Frame(shift=shift), 2e-3, of_thermal=0.02)

    # A sphere's beads do not turn with the axes, and the links in an edge go to the first face.
    has_edges = np.sum(~case["box.periodic"]) > 1
    tolerance = 0.05 if "types.colloid" in case.tables else 0.01 if has_edges else 2e-3
    if "shear" not in case.tables:
        axes = dice.choice([(1, 2, 0), (2, 0, 1), (1, 0, 2), (0, 2, 1), (2, 1, 0)])
        assert_same("axes", Frame(axes=axes), tolerance)


def assert_close(case, one, other, tolerance):
    difference, name = deviation(case, one, other)
    print(f"{name}: {100 * difference:.2f}%")
    assert difference < tolerance, name


@pytest.fixture(scope="module", params=range(SWEEP or len(DRIVES)))
def steady(request, tmp_path_factory):
    """A case, and its columns. It is run in units of its own."""
    case = steady_case(request.param)
    return case, run(case, tmp_path_factory.mktemp("steady"), frame=random_frame(request.param))


def test_the_loads_add_up_to_the_drive(steady):
    case, columns = steady
    loads = [load for name, load in loads_and_flow(columns).items() if name != "flow"]
    solid = 4 * case["box.size"][2] * ("solids.post" in case.tables)
    drive = np.multiply(case["fluid.force_density"] or [0, 0, 0], np.prod(case["box.size"]) - solid)
    assert sum(loads) == pytest.approx(drive, abs=3e-3 * np.abs(loads).max())


def test_substeps(steady, tmp_path):
    case, columns = steady
    substeps = 2 + (case["run.seed"] + 8) % 9
    steps = case["run.steps"] * substeps + Dice(case["run.seed"]).randrange(substeps)
    finer = lasting(case, steps).changed({"run.dt": 1 / substeps, "fluid.substeps": substeps})
    assert_close(case, columns, run(finer, tmp_path), 0.005)


def test_a_trace_of_noise(steady, tmp_path):
    case, columns = steady
    assert_close(case, columns, run(case.changed({"run.kT": 1e-20}), tmp_path), 0.01)


def test_double_precision(steady, tmp_path):
    case, columns = steady
    assert_close(case, columns, run(case.changed({"fluid.precision": "double"}), tmp_path), 0.001)


def test_a_quarter_of_the_time_step(steady, tmp_path):
    case, columns = steady
    finer = lasting(case, 4 * case["run.steps"]).changed({"run.dt": 0.25})
    assert_close(case, columns, run(finer, tmp_path), 0.02)


@seeds(1, 3, 5, 6)
def test_a_hundredth_of_the_time_step(seed, tmp_path):
    viscosity = Dice(seed).uniform(3, 9)
    case = steady_case(seed, viscosity, DRIVES[1 + (seed - 1) % 6], ["fixed"])
    finer = lasting(case, steps_to_settle(viscosity / 100)).changed({"run.dt": 0.01})
    assert_close(case, run(case, tmp_path / "coarse"), run(finer, tmp_path / "fine"), 0.01)


@seeds(0, 1, 2, 3)
def test_the_time_step_leaves_a_walls_repulsion_of_a_sphere(seed, tmp_path):
    """A tenth of the energy is less than 0.01 cells."""
    dice = Dice(seed)
    radius = dice.uniform(2, 6) + 3 * (seed % 4)
    case = lasting(steady_case(seed, dice.log_uniform(0.1, 9), "slit", []), 1)
    case.tables["box"]["size"] = [32, 32, dice.choice([32, 200])]
    case.tables["types.ball"] = {}
    case.tables["particles.ball"] = {"kind": "spheres", "type": "ball", "radius": radius}
    case = case.changed({"particles.ball.positions": [[5, 5, radius + 0.05]]})
    coarse, fine = (
        run(case.changed({"run.dt": dt}), tmp_path / str(dt))["wall_energy"][0] for dt in (1, 0.01)
    )
    print(coarse / fine)
    assert coarse > 0
    assert coarse == pytest.approx(fine, rel=0.1)


@seeds(1, 4)
def test_half_the_spacing(seed, tmp_path):
    case = steady_case(seed, 0.4, DRIVES[seed % 7], ["sphere"])
    finer = lasting(case, 2 * case["run.steps"]).changed({"run.dt": 0.5, "fluid.spacing": 0.5})
    assert_close(case, run(case, tmp_path / "coarse"), run(finer, tmp_path / "fine"), 0.08)


@pytest.mark.parametrize("cells", [12, 13])
@seeds(1, 3, 5)
def test_a_quenched_and_longer_stage_has_the_same_means_and_no_zigzag(seed, cells, tmp_path):
    case = steady_case(seed, 0.3, DRIVES[1 + (seed - 1) % 6])
    case["box.size"][0] = cells
    steps = case["run.steps"]
    case = case.changed(
        {"output.profile_every": 2, "output.profile_axis": "x", "output.averages_from": steps - 50}
    )
    fresh = run(case, tmp_path / "fresh")
    run(lasting(case, 51).changed({"run.kT": 1e-6}), tmp_path / "hot")
    longer = case.changed({"run.steps": 2 * steps, "output.averages_from": steps})
    stage = run(longer, tmp_path / "stage", "--from", tmp_path / "hot" / "out")
    assert_close(case, fresh, stage, 0.005)

    one, other = (
        harness.table(tmp_path / name / "out" / "profile.csv")["fluid_velocity_x"]
        for name in ("fresh", "stage")
    )
    assert other == pytest.approx(one, rel=0.005)
    wave = np.diff(other[3:-1], 2)  # behind the post, and between the inlet and the outlet
    assert abs(np.mean(wave * (-1) ** np.arange(wave.size))) / 4 < 0.005 * other.mean()


def thermal_box(dice, size, steps):
    """A fluid in lattice units with a drawn collision, precision and number of substeps."""
    substeps = dice.choice([1, 2, 3])
    return Case(
        {
            "run": {"dt": 1 / substeps, "steps": steps * substeps, "kT": 3e-4},
            "box": {"size": size, "origin": [0, 0, 0]},
            "fluid": {
                "spacing": 1,
                "density": 1,
                "kinematic_viscosity": dice.log_uniform(0.08, 0.4),
                "substeps": substeps,
                "collision": dice.choice(["regularized", "trt"]),
                "precision": dice.choice(["mixed", "single", "double"]),
            },
            "output": {"log_every": substeps},
        }
    )


def wall_pressure_over_n_kT(seed, folder):
    dice = Dice(seed)
    case = thermal_box(dice, [6, 7, 8], 10_000)
    case = case.changed(
        {"box.periodic": [True, True, False], "faces.z_high.velocity": [0.01, 0, 0]}
    )
    case.tables["output"]["log_every"] *= 2  # a load is the mean of two steps of the fluid
    for name in ("light", "heavy"):
        mass = dice.uniform(1, 2) * (2 if name == "heavy" else 1)
        case.tables[f"types.{name}"] = {"mass": mass, "friction": dice.uniform(0.05, 0.2)}
        case.tables[f"particles.{name}"] = {"kind": "random", "type": name, "count": 150}
        case.tables[f"types.{name}"] |= {"wall_distance": 0.5, "wall_epsilon": case["run.kT"]}
    columns = run(case.changed({"run.seed": seed}), folder, frame=random_frame(seed))
    load = np.mean((columns["z_high_force_z"] - columns["z_low_force_z"])[200:]) / 2
    excluded = 1.0156 - 0.5  # WCA's Barker-Henderson diameter at kT = epsilon, less wall_distance
    return load / (300 * case["run.kT"] / (8 - 2 * excluded))


def green_kubo_over_viscosity(seed, folder):
    dice = Dice(seed)
    case = thermal_box(dice, [4, 5, 6], 15_000)
    case = case.changed(
        {"output.pressure": True, "fluid.initial_velocity": dice.direction() * 0.01}
    )
    columns = run(case.changed({"run.seed": seed}), folder, frame=random_frame(seed))
    stress = np.array([columns[f"fluid_pressure_{pair}"] for pair in ("xy", "xz", "yz")])
    stress -= stress.mean(axis=1, keepdims=True)
    correlation = [np.mean(stress[:, lag:] * stress[:, : -lag or None]) for lag in range(7)]
    viscosity = (sum(correlation) - correlation[0] / 2) * 120 / case["run.kT"]
    return viscosity / case["fluid.kinematic_viscosity"]


@pytest.mark.parametrize("ratio", [wall_pressure_over_n_kT, green_kubo_over_viscosity])
def test_thermal_sum_rules_in_a_flow(ratio, tmp_path):
    """One seed's ratio scatters by about 3%. The bound is three standard errors and 1%."""
    ratios = [ratio(seed, tmp_path / str(seed)) for seed in range(SWEEP or 3)]
    print(ratios)
    assert np.mean(ratios) == pytest.approx(1, abs=0.01 + 0.09 / len(ratios) ** 0.5)

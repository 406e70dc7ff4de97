"""Shear, rigid bodies, swimmers and angles through the program: restarts, stages and files."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import CHAINS, arrays, assert_same_results, observables, run, seston, without_table

SPHERES = """
[types.shell]

[pairs.contact]
types = ["shell", "bead"]
potential = "wca"
epsilon = 0.9
sigma = 1.05

[particles.balls]
kind = "spheres"
type = "shell"
radius = 2.6
mass = 30.0
count = 3
force = [0, 1500.0, 0]
"""
SWIMMERS = """
[types.swimmer]
friction = 15.0
thrust = 40.0
dipole_length = 1.1

[particles.pushers]
kind = "random"
type = "swimmer"
count = 30
"""
ANGLES = {
    "angles.bend.potential": "cosine",
    "angles.bend.k": 2.0,
    "particles.polymer.angle": "bend",
}
MEASURED = {
    "output.bodies_every": 10,
    "output.pressure": True,
    "output.chain_sizes": True,
    "output.correlations_every": 5,
    "output.profile_every": 5,
    "output.profile_axis": "y",
}
SHEARED = ANGLES | MEASURED | {"shear.rate": 0.35, "shear.developed": True}
GROUP = "particles/trajectory"


@pytest.fixture
def mixture(chains):
    Path(chains).write_text(CHAINS + SPHERES + SWIMMERS)
    return chains


@pytest.fixture
def molecules(chains):
    """Rigid triangles, whose ids are mixed up, beside free beads of molecule 0."""
    rng = np.random.default_rng(5)
    centres = np.repeat(rng.uniform(0, 13, (12, 3)), 3, axis=0)
    positions = (centres + np.tile(np.eye(3), (12, 1))) % 13.2
    rows = zip(rng.permutation(36) + 1, np.repeat(np.arange(12), 3), positions, strict=True)
    atoms = "".join(f"{id} {number} 1 {x} {y} {z}\n" for id, number, (x, y, z) in rows)
    box = "".join(f"0 13.2 {axis}lo {axis}hi\n" for axis in "xyz")
    header = f"triangles\n\n36 atoms\n1 atom types\n{box}\nAtoms # molecular\n\n"
    Path("triangles.data").write_text(header + atoms)
    source = '\n[particles.file]\nkind = "lammps"\nfile = "triangles.data"\nrigid = true\n'
    Path(chains).write_text(without_table(CHAINS, "box") + "\n[types.1]\nfriction = 9.0\n" + source)
    return chains


def assert_splitting_changes_nothing(case, changes):
    run(case, "whole", changes=changes | {"run.steps": 130})
    for steps, grid in [(1, "2x1x1"), (38, "1x2x1"), (91, "1x1x1"), (130, "2x2x1")]:
        ranks = int(np.prod([int(count) for count in grid.split("x")]))
        run(case, "split", "--grid", grid, changes=changes | {"run.steps": steps}, ranks=ranks)
    assert_same_results("split", "whole")


@pytest.mark.parametrize(
    "changes",
    [
        SHEARED | {"fluid.substeps": 2},
        ANGLES | MEASURED | {"fluid.substeps": 3, "box.periodic": [True, True, False]},
    ],
    ids=["sheared", "between walls"],
)
def test_a_mixture_resumes_with_the_same_bits(mixture, changes):
    assert_splitting_changes_nothing(mixture, changes)


def test_rigid_molecules_resume_with_the_same_bits(molecules):
    changes = MEASURED | {"shear.rate": 0.5, "particles.polymer.count": 3}
    assert_splitting_changes_nothing(molecules, changes)
    assert arrays("whole/bodies.h5md")[f"{GROUP}/mass"] == pytest.approx([3.0] * 11)


def test_beads_stay_on_their_spheres_across_the_plane(mixture):
    run(mixture, "out", changes=SHEARED | {"run.steps": 600, "output.log_every": 10})
    offset = observables("out")["shear_offset"]
    assert offset == pytest.approx(0.35 * 20.4 * 0.008 * np.arange(0, 601, 10))
    assert offset[-1] > 32.4

    def unwrapped(file):
        assert np.array_equal(file[f"{GROUP}/box/shear_offset/value"], offset)
        image = file[f"{GROUP}/image/value"]
        position = file[f"{GROUP}/position/value"] + image * [32.4, 20.4, 13.2]
        position[..., 0] += image[..., 1] * offset[:, None]
        return position

    beads, bodies = arrays("out/trajectory.h5md"), arrays("out/bodies.h5md")
    assert np.any(bodies[f"{GROUP}/image/value"][-1, :, 1] > 0)
    shells = unwrapped(beads)[:, beads[f"{GROUP}/species"] == 1].reshape(len(offset), 3, -1, 3)
    arms = shells - unwrapped(bodies)[:, :, None]
    real, axis = np.split(bodies[f"{GROUP}/orientation/value"][:, :, None], [1], axis=-1)
    turned = arms[0] + 2 * np.cross(axis, np.cross(axis, arms[0]) + real * arms[0])
    assert np.abs(arms - turned).max() < 1e-4

    lengths = np.linalg.norm(beads[f"{GROUP}/heading/value"], axis=-1)
    assert np.abs(lengths - (beads[f"{GROUP}/species"] == 2)).max() < 1e-6


def test_a_stage_can_stop_the_shear_and_change_the_spheres_force(mixture):
    run(mixture, "first", changes=SHEARED | {"run.steps": 150})
    said = run(mixture, "second", "--from", "first", changes=ANGLES, status=2)
    assert "give [shear] with rate = 0" in said

    calm = {"shear.rate": 0, "particles.balls.force": [0, 0, 0], "run.dt": 0.005}
    run(mixture, "second", "--from", "first", changes=SHEARED | calm)
    first, second = observables("first"), observables("second")
    for name in ["shear_offset", "bond_energy", "angle_energy", "chain_rg2"]:
        assert second[name][0] == pytest.approx(first[name][-1], rel=1e-5)
    assert "viscosity" not in second
    assert np.ptp(second["momentum_y"]) < 0.01
    with h5py.File("first/bodies.h5md") as before, h5py.File("second/bodies.h5md") as after:
        for name in [f"{GROUP}/position/value", f"{GROUP}/orientation/value"]:
            assert after[name][0] == pytest.approx(before[name][-1])


def test_a_stage_fits_the_shells_to_its_own_fluid(chains):
    scattered = without_table(CHAINS, "particles.polymer") + SPHERES
    Path(chains).write_text(scattered.replace("count = 3", "positions = [[1, 9, 3], [15, 20, 9]]"))
    sheared = {"shear.rate": 0.3, "output.bodies_every": 10}
    run(chains, "first", changes=sheared)
    thicker = sheared | {"fluid.kinematic_viscosity": 120.0, "particles.balls.mass": 50.0}
    run(chains, "second", "--from", "first", changes=thicker)
    run(chains, "fresh", changes=thicker)

    def shell_radii(folder):
        beads, bodies = arrays(f"{folder}/trajectory.h5md"), arrays(f"{folder}/bodies.h5md")
        arms = [
            beads[f"{GROUP}/{name}/value"][0].reshape(2, -1, 3)
            - bodies[f"{GROUP}/{name}/value"][0, :, None]
            for name in ["position", "image"]
        ]
        whole = arms[0] + arms[1] * [32.4, 20.4, 13.2]
        whole[..., 0] += arms[1][..., 1] * observables(folder)["shear_offset"][0]
        return np.linalg.norm(whole, axis=-1)

    assert shell_radii("second") == pytest.approx(shell_radii("fresh"), rel=1e-5)
    assert shell_radii("second").mean() > 1.05 * shell_radii("first").mean()
    assert arrays("second/bodies.h5md")[f"{GROUP}/mass"] == pytest.approx([50.0] * 2)

    # Only a pair between the shells' beads presses harder as the shells grow.
    paired = scattered.replace('["shell", "bead"]', '["shell", "shell"]')
    Path(chains).write_text(paired.replace("count = 3", "count = 40"))
    run(chains, "dense", changes=sheared)
    thick = sheared | {"fluid.kinematic_viscosity": 85.0}
    said = run(chains, "third", "--from", "dense", changes=thick, status=2)
    assert "the spheres' shells are" in said


def test_listed_spheres_must_not_overlap(mixture):
    listed = "particles.balls={kind='spheres',type='shell',radius=2.6,positions=[[1,5,5],[3,5,5]]}"
    assert "the sphere at [1, 5, 5] overlaps" in run(mixture, "out", "--set", listed, status=2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("particles.balls.radius=2", "must be at least 2 cells"),
        ("particles.balls.radius=7", "wider than the box"),
        ("particles.balls.count=400", "there is no room"),
        ("particles.balls.beads=20", "would leak"),
        ("particles.balls.shell_radius=1.5", "no friction gives"),
        ("particles.balls.friction=0.01", "is too little"),
        ("shear.rate=5", "shear.rate: gives a Mach number"),
        ("types.swimmer.dipole_length=10", "particles need at least"),
        ("types.bead={friction=1, trap_stiffness=1e6, trap_center=[0,0,0]}", "trap_stiffness"),
    ],
)
def test_bad_input_names_its_cause(mixture, change, message):
    assert message in seston("check", mixture, "--set", change, status=2)


def test_a_fixed_type_cannot_be_part_of_a_body(molecules):
    said = run(molecules, "out", changes={"types.1.fixed": True}, ranks=2, status=2)
    assert said.count("is part of a rigid body, so its type cannot be fixed") == 1


def test_stiff_bonds_and_angles_of_a_file_are_refused_unless_it_is_rigid(tmp_path):
    counts = "3 atoms\n2 bonds\n1 angles\n1 atom types\n1 bond types\n1 angle types\n"
    box = "".join(f"0 9 {axis}lo {axis}hi\n" for axis in "xyz")
    atoms = "Atoms # molecular\n\n1 1 1 1 1 1\n2 1 1 2.2 1 1\n3 1 1 2.2 2.2 1\n"
    links = "\nBonds\n\n1 1 1 2\n2 1 2 3\n\nAngles\n\n1 1 1 2 3\n"
    (tmp_path / "bent.data").write_text(f"bent\n\n{counts}{box}\n{atoms}{links}")
    case = tmp_path / "bent.toml"
    case.write_text(
        "run = {dt = 0.01, steps = 20, kT = 1}\n"
        "types.1.friction = 1\n"
        'bonds.1 = {potential = "harmonic", k = 100, length = 1}\n'
        'angles.1 = {potential = "harmonic", k = 5000}\n'
        'particles.bent = {kind = "lammps", file = "bent.data"}\n'
    )
    assert "unstable for [angles.1]" in seston("check", case, status=2)

    run(case, tmp_path / "out", changes={"particles.bent.rigid": True, "bonds.1.k": 1e5})
    logged = observables(tmp_path / "out")
    assert logged["bond_energy"][0] == logged["angle_energy"][0] == 0


def test_a_fixed_bead_bears_its_bonds_and_angles(tmp_path):
    """The far end of a stiff arm is pulled sideways, and both ends of its first bond are fixed."""
    counts = "3 atoms\n2 bonds\n1 angles\n3 atom types\n1 bond types\n1 angle types\n"
    box = "".join(f"0 9 {axis}lo {axis}hi\n" for axis in "xyz")
    atoms = "Atoms # molecular\n\n1 1 1 2 4 4\n2 1 2 3.5 4 4\n3 1 3 5 4 4\n"
    links = "\nBonds\n\n1 1 1 2\n2 1 2 3\n\nAngles\n\n1 1 1 2 3\n"
    (tmp_path / "arm.data").write_text(f"arm\n\n{counts}{box}\n{atoms}{links}")
    (tmp_path / "arm.toml").write_text(
        "run = {dt = 0.01, steps = 1000}\n"
        "types.1 = {friction = 1, fixed = true}\n"
        "types.2 = {friction = 1, fixed = true}\n"
        "types.3 = {friction = 9, force = [0, 0.3, 0]}\n"
        'bonds.1 = {potential = "harmonic", k = 200, length = 1.5}\n'
        'angles.1 = {potential = "harmonic", k = 90}\n'
        'particles.arm = {kind = "lammps", file = "arm.data"}\n'
    )
    run(tmp_path / "arm.toml", tmp_path / "out")
    logged = observables(tmp_path / "out")
    assert logged["1_force_y"][-1] == pytest.approx(-0.3, rel=1e-3)
    assert logged["2_force_y"][-1] == pytest.approx(0.6, rel=1e-3)
    assert "3_force_y" not in logged


def test_a_sphere_keeps_driven_rigid_molecules_out(molecules):
    Path(molecules).write_text(without_table(Path(molecules).read_text(), "particles.polymer"))

    def distances(way):
        return np.linalg.norm(way - np.round(way / 13.2) * 13.2, axis=-1)

    atoms = np.loadtxt("triangles.data", skiprows=10)[:, 3:]
    places = np.indices((13, 13, 13)).reshape(3, -1).T
    clearest = places[distances(places[:, None] - atoms).min(axis=1).argmax()].tolist()
    ball = f"particles.ball={{kind='spheres', type='shell', radius=3, positions=[{clearest}]}}"
    changes = {"types.1.force": [10, 4, 0], "run.steps": 1000, "output.bodies_every": 10}
    run(molecules, "out", "--set", "types.shell={}", "--set", ball, changes=changes)
    beads = arrays("out/trajectory.h5md")[f"{GROUP}/position/value"][:, :36]
    centres = arrays("out/bodies.h5md")[f"{GROUP}/position/value"][:, :1]
    assert distances(beads - centres).min() == pytest.approx(3.6, abs=0.2)
    logged = observables("out")
    assert logged["momentum_x"] == pytest.approx(36 * 10 * logged["time"], abs=0.05)


def test_walls_hold_the_motion_that_a_cold_stage_inherits(tmp_path):
    case = tmp_path / "gas.toml"
    case.write_text(
        "run = {dt = 0.002, steps = 2000, kT = 1.3}\n"
        "box = {size = [9, 9, 9], periodic = [true, true, false]}\n"
        "types.gas.friction = 0\n"
        'particles.gas = {kind = "random", type = "gas", count = 500}\n'
    )
    run(case, tmp_path / "hot")
    run(case, tmp_path / "cold", "--from", tmp_path / "hot", changes={"run.kT": 0})
    hot, cold = (observables(tmp_path / name)["particle_kT"][-1] for name in ["hot", "cold"])
    assert cold == pytest.approx(hot, rel=0.03)

"""Forces, energies and pressures against LAMMPS's, on the same data file."""

import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import PATIENCE, observables, run

pytestmark = pytest.mark.skipif(not shutil.which("lmp"), reason="needs LAMMPS's lmp")

BOX = np.array([8.4, 7.35, 6.3])
MASS, DT = 1.3, 1e-4
CASE = f"""
run = {{dt = {DT}, steps = 1}}
types.1.friction = 0
particles.all = {{kind = "lammps", file = "rows.data"}}
output = {{log_every = 1, trajectory_every = 1, pressure = true}}
"""
SCRIPT = """
units lj
atom_style molecular
read_data rows.data
special_bonds lj 1 1 1
{styles}
thermo_style custom evdwl ebond eangle edihed pxx pyy pzz pxy pxz pyz
thermo_modify norm no
dump forces all custom 1 forces.txt fx fy fz
dump_modify forces sort id format float %.17g
run 0
print "$(evdwl:%.17g) $(ebond:%.17g) $(eangle:%.17g) $(edihed:%.17g)" file energies.txt
print "$(pxx) $(pyy) $(pzz) $(pxy) $(pxz) $(pyz)" file pressure.txt
"""


def table_potential(r):
    """Smooth, and without curvature at the cutoff, where a natural spline has none."""
    return 0.7 * (2.2 - r) ** 4, 2.8 * (2.2 - r) ** 3


DISTANCES = np.linspace(0.3, 2.2, 400)
PAIR = 'types = ["1", "1"], potential'
# For each potential: the observable, Seston's keys, and LAMMPS's commands.
POTENTIALS = {
    "lj/cut": (
        "pair",
        f'pairs.all = {{{PAIR} = "lj", epsilon = 0.9, sigma = 0.85, cutoff = 2.2}}',
        "pair_style lj/cut 2.2; pair_coeff 1 1 0.9 0.85; pair_modify shift yes",
    ),
    "yukawa": (
        "pair",
        f'pairs.all = {{{PAIR} = "yukawa", prefactor = 3.1, screening_length = 0.8, cutoff = 2.2}}',
        "pair_style yukawa 1.25 2.2; pair_coeff 1 1 3.1; pair_modify shift yes",
    ),
    "morse": (
        "pair",
        f'pairs.all = {{{PAIR} = "morse", epsilon = 1.7, alpha = 3.3, r_min = 1.1, cutoff = 2.2}}',
        "pair_style morse 2.2; pair_coeff 1 1 1.7 3.3 1.1; pair_modify shift yes",
    ),
    "table": (
        "pair",
        f'pairs.all = {{{PAIR} = "table", distances = {DISTANCES.tolist()}, '
        f"energies = {table_potential(DISTANCES)[0].tolist()}}}",
        "pair_style table spline 4000; pair_coeff 1 1 table.txt SOFT",
    ),
    "harmonic bond": (
        "bond",
        'bonds.1 = {potential = "harmonic", k = 46, length = 0.9}',
        "bond_style harmonic; bond_coeff 1 23 0.9",
    ),
    "fene": (
        "bond",
        'bonds.1 = {potential = "fene", k = 27, r_max = 1.6}',
        "bond_style fene; bond_coeff 1 27 1.6 0 0",
    ),
    "fene with its core": (
        "bond",
        'bonds.1 = {potential = "kremer-grest", k = 27, r_max = 1.6, epsilon = 0.9, sigma = 0.95}\n'
        f'pairs.all = {{{PAIR} = "wca", epsilon = 0.9, sigma = 0.95}}',
        "bond_style fene; bond_coeff 1 27 1.6 0.9 0.95; special_bonds fene; "
        f"pair_style lj/cut {0.95 * 2 ** (1 / 6)}; pair_coeff 1 1 0.9 0.95; pair_modify shift yes",
    ),
    "harmonic angle": (
        "angle",
        'angles.1 = {potential = "harmonic", k = 14, angle = 130}',
        "angle_style harmonic; angle_coeff 1 7 130",
    ),
    "straight harmonic angle": (
        "angle",
        'angles.1 = {potential = "harmonic", k = 14}',
        "angle_style harmonic; angle_coeff 1 7 180",
    ),
    "cosine angle": (
        "angle",
        'angles.1 = {potential = "cosine", k = 2.6}',
        "angle_style cosine; angle_coeff 1 2.6",
    ),
    "dihedral": (
        "dihedral",
        'dihedrals.1 = {potential = "periodic", k = 0.6, multiplicity = 3, phase = 50}',
        "dihedral_style charmm; dihedral_coeff 1 0.6 3 50 0",
    ),
    "harmonic dihedral": (
        "dihedral",
        'dihedrals.1 = {potential = "periodic", k = 0.9, multiplicity = 1, phase = 180}',
        "dihedral_style harmonic; dihedral_coeff 1 0.9 -1 1",
    ),
}


def write_data(kind):
    """A shaken lattice at rest. Its rows along x are chains, which cross the box's face."""
    sites = 1.05 * np.indices((6, 7, 8)).reshape(3, -1).T[:, ::-1] + [3.15, 0, 0]
    positions = (sites + np.random.default_rng(3).uniform(-0.13, 0.13, sites.shape)) % BOX
    ids = range(1, len(sites) + 1)
    sections = {
        "Atoms # molecular": [f"1 1 {x} {y} {z}" for x, y, z in positions],
        "Bonds": [f"1 {i} {i + 1}" for i in ids if kind == "bond" and i % 8],
        "Angles": [f"1 {i - 1} {i} {i + 1}" for i in ids if kind == "angle" and i % 8 > 1],
        "Dihedrals": [
            f"1 {i - 2} {i - 1} {i} {i + 1}" for i in ids if kind == "dihedral" and i % 8 > 2
        ],
    }
    header, body = ["rows of beads", ""], ["", "Masses", "", f"1 {MASS}"]
    for title, rows in sections.items():
        if rows:
            name = title.split()[0].lower()
            header += [f"{len(rows)} {name}", f"1 {name[:-1]} types"]
            body += ["", title, "", *(f"{number} {row}" for number, row in enumerate(rows, 1))]
    header += [f"0 {edge} {axis}lo {axis}hi" for edge, axis in zip(BOX, "xyz", strict=True)]
    velocities = ["", "Velocities", "", *(f"{i} 0 0 0" for i in ids)]
    Path("rows.data").write_text("\n".join(header + body + velocities) + "\n")


def from_lammps(commands):
    rows = np.c_[1 + np.arange(len(DISTANCES)), DISTANCES, *table_potential(DISTANCES)]
    np.savetxt("table.txt", rows, "%.17g", header=f"SOFT\nN {len(rows)}\n", comments="")
    styles = ["pair_style zero 2.2", "pair_coeff * *", *commands.split("; ")]
    script = SCRIPT.format(styles="\n".join(styles))
    done = subprocess.run(["lmp"], input=script, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stdout + done.stderr
    energies = dict(
        zip(["pair", "bond", "angle", "dihedral"], np.loadtxt("energies.txt"), strict=True)
    )
    return np.loadtxt("forces.txt", skiprows=9), energies


def from_seston(keys, changes=None):
    """From rest, the first step moves each bead by F dt²/2m."""
    Path("case.toml").write_text(CASE + keys)
    run("case.toml", "out", changes=changes)
    with h5py.File("out/trajectory.h5md") as file:
        start, end = file["particles/trajectory/position/value"][...]
    return 2 * MASS * (end - start) / DT**2, observables("out")


@pytest.mark.parametrize("potential", POTENTIALS)
def test_forces_and_energies_are_those_of_lammps(tmp_path, monkeypatch, potential):
    monkeypatch.chdir(tmp_path)
    kind, keys, commands = POTENTIALS[potential]
    write_data(kind)
    expected_forces, expected_energies = from_lammps(commands)
    forces, logged = from_seston(keys)

    largest = np.abs(expected_forces).max()
    assert largest > 1
    assert forces == pytest.approx(expected_forces, abs=1e-5 * largest)
    for name in {"pair", kind}:
        assert logged[f"{name}_energy"][0] == pytest.approx(expected_energies[name], rel=1e-5)
    pressure = [logged[f"pressure_{axes}"][0] for axes in ("xx", "yy", "zz", "xy", "zx", "yz")]
    assert pressure == pytest.approx(np.loadtxt("pressure.txt"), abs=1e-6 * largest)


def test_replicated_dihedrals_keep_their_energy(tmp_path, monkeypatch):
    """Each row is a closed ring through the box's face, so copies join into longer rings."""
    monkeypatch.chdir(tmp_path)
    write_data("dihedral")
    rows = Path("rows.data").read_text().replace("210 dihedrals", "336 dihedrals")
    rings = [
        " ".join(str(first + (start + k) % 8) for k in range(4))
        for first in range(1, 337, 8)
        for start in (5, 6, 7)
    ]
    closing = "".join(f"{211 + n} 1 {ring}\n" for n, ring in enumerate(rings))
    Path("rows.data").write_text(rows.replace("\nVelocities", closing + "\nVelocities"))
    _, keys, commands = POTENTIALS["dihedral"]
    expected_forces, expected_energies = from_lammps(commands)
    forces, logged = from_seston(keys, {"particles.all.replicate": [3, 1, 2]})

    largest = np.abs(expected_forces).max()
    assert forces == pytest.approx(np.tile(expected_forces, (6, 1)), abs=1e-5 * largest)
    assert logged["dihedral_energy"][0] == pytest.approx(
        6 * expected_energies["dihedral"], rel=1e-5
    )

"""Chain sizes, correlations and profiles against numpy on the trajectory, and changed keys."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import assert_same_results, observables, run, seston, snapshot, table

BOX = np.array([9.0, 7.0, 6.0])
MASSES = np.array([1.3, 0.6])
CASE = """
run = {dt = 0.01, steps = 90, kT = 1.1, seed = 3}
types.1 = {mass = 1.3, friction = 2}
types.2 = {mass = 0.6, friction = 3, force = [4, 0, 0]}
bonds.1 = {potential = "harmonic", k = 80, length = 0.8}
particles.all = {kind = "lammps", file = "mixed.data", atom_style = "bond"}

[output]
log_every = 2
trajectory_every = 2
pressure = true
chain_sizes = true
correlations_every = 2
profile_every = 2
profile_axis = "y"
profile_bins = 5
averages_from = 10
"""


def write_molecules(bonds_too=""):
    """Rods longer than the box, a ring, a star and free beads; shuffled ids and wrong flags."""
    random = np.random.default_rng(5)
    angles = np.arange(10) * 2 * np.pi / 10
    rod = np.outer(np.arange(40), [0.64, 0.48, 0])
    shapes = [
        (rod, [(k, k + 1) for k in range(39)]),
        (rod[:17, ::-1], [(k, k + 1) for k in range(16)]),
        (rod[:2], [(0, 1), (0, 1)]),
        (
            1.3 * np.c_[np.cos(angles), np.sin(angles), 0 * angles],
            [(k, (k + 1) % 10) for k in range(10)],
        ),
        (0.8 * np.r_[np.zeros((1, 3)), np.eye(3)], [(0, 1), (0, 2), (0, 3)]),
        *[(rod[:1], [])] * 6,
    ]
    ids = iter(random.permutation(300) + 1)
    atoms, bonds, molecules = [], [], []
    for points, links in shapes:
        own = [next(ids) for _ in points]
        molecules.append((own, links))
        for one, point in zip(own, (points + random.random(3) * BOX) % BOX, strict=True):
            numbers = " ".join(map(str, [*point, *random.integers(-2, 3, 3)]))
            atoms.append(f"{one} 1 {random.integers(1, 3)} {numbers}")
        bonds += [f"1 {own[a]} {own[b]}" for a, b in links]
    bonds += bonds_too.splitlines()
    lines = ["mixed", f"{len(atoms)} atoms", f"{len(bonds)} bonds", "2 atom types", "1 bond types"]
    lines += [f"0 {edge} {axis}lo {axis}hi" for edge, axis in zip(BOX, "xyz", strict=True)]
    lines += ["", "Atoms", "", *atoms, "", "Bonds", ""]
    lines += [f"{k + 1} {bond}" for k, bond in enumerate(bonds)]
    Path("mixed.data").write_text("\n".join(lines) + "\n")
    return molecules[:5]


@pytest.fixture
def molecules(chains):
    Path("case.toml").write_text(CASE)
    return write_molecules()


def nearest(separation):
    return separation - BOX * np.round(separation / BOX)


def assert_correlations(got, msd_name, vacf_name, position, velocity):
    lags = [*range(9), 10, 12, 14, 16, 20, 24, 28, 32, 40]
    assert list(got["lag_steps"]) == [2 * lag for lag in lags]
    for row, lag in enumerate(lags):
        stride = 1 if lag <= 8 else 2 if lag <= 16 else 4 if lag <= 32 else 8
        first = np.arange(0, len(position) - lag, stride)
        msd = ((position[first + lag] - position[first]) ** 2).mean(axis=(0, 1))
        vacf = (velocity[first + lag] * velocity[first]).mean(axis=(0, 1))
        assert got["origins"][row] == len(first)
        for name, expected in [(msd_name, msd), (vacf_name, vacf)]:
            columns = [got[name + suffix][row] for suffix in ["_x", "_y", "_z", ""]]
            assert columns == pytest.approx([*expected, expected.sum()], rel=1e-9, abs=1e-12)


def test_values_are_those_of_the_trajectory_on_any_ranks(molecules):
    run("case.toml", "out")
    run("case.toml", "split", changes={"run.steps": 43}, ranks=3)
    run("case.toml", "split", ranks=2)
    assert_same_results("split", "out")
    seston("inspect", "split/checkpoint.h5")

    with h5py.File("out/trajectory.h5md") as file:
        group = file["particles/trajectory"]
        inside, velocity = group["position/value"][5:], group["velocity/value"][5:]
        position = inside + group["image/value"][5:] * BOX
        ids, species = group["id"][...], group["species"][...]

    rg2, re2, inverse_rh, centres, drifts = [], [], [], [], []
    for own, links in molecules:
        rows = np.searchsorted(ids, own)
        whole = position[:, rows]
        for a, b in (link for link in links if link[0] < link[1]):
            whole[:, b] = whole[:, a] + nearest(whole[:, b] - whole[:, a])
        weights = MASSES[species[rows]]
        centres.append(np.average(whole, axis=1, weights=weights))
        drifts.append(np.average(velocity[:, rows], axis=1, weights=weights))
        rg2.append(np.average(((whole - centres[-1][:, None]) ** 2).sum(2), 1, weights))
        re2.append(((whole[:, -1] - whole[:, 0]) ** 2).sum(1))
        i, j = np.triu_indices(len(own), 1)
        inverse = 1 / np.linalg.norm(whole[:, i] - whole[:, j], axis=2)
        inverse_rh.append(2 * inverse.sum(1) / len(own) ** 2)
    logged = observables("out")
    assert logged["chain_rg2"][5:] == pytest.approx(np.mean(rg2, 0), rel=1e-10)
    assert logged["chain_re2"][5:] == pytest.approx(np.mean(re2[:3], 0), rel=1e-10)
    assert logged["chain_rh"][5:] == pytest.approx(1 / np.mean(inverse_rh, 0), rel=1e-10)

    correlations, profile = table("out/correlations.csv"), table("out/profile.csv")
    assert_correlations(
        correlations, "chain_msd", "chain_vacf", np.stack(centres, 1), np.stack(drifts, 1)
    )
    assert profile["y"] == pytest.approx(1.4 * (np.arange(5) + 0.5))
    for name in [1, 2]:
        own = species == name - 1
        assert_correlations(
            correlations, f"msd_{name}", f"vacf_{name}", position[:, own], velocity[:, own]
        )
        bins = (inside[:, own, 1] / 1.4).astype(int).ravel()
        counts = np.bincount(bins, minlength=5)
        flux = np.bincount(bins, velocity[:, own, 0].ravel(), 5)
        assert profile[f"density_{name}"] == pytest.approx(counts / 41 / (BOX.prod() / 5))
        assert profile[f"velocity_{name}_x"] == pytest.approx(flux / counts)


def test_pressure_tensor_at_the_start(molecules):
    run("case.toml", "out", changes={"run.steps": 0})
    with h5py.File("out/trajectory.h5md") as file:
        group = file["particles/trajectory"]
        position, velocity = group["position/value"][0], group["velocity/value"][0]
        mass = group["mass"][...]
        first, second = np.searchsorted(group["id"][...], file["connectivity/bonds"][...]).T
    bond = nearest(position[first] - position[second])
    tension = 80 * (1 - 0.8 / np.linalg.norm(bond, axis=1))
    tensor = ((mass * velocity.T) @ velocity - (tension * bond.T) @ bond) / BOX.prod()
    logged = observables("out")
    for a, b in ["xx", "yy", "zz", "xy", "yz", "zx"]:
        expected = tensor["xyz".index(a), "xyz".index(b)]
        assert logged[f"pressure_{a}{b}"][0] == pytest.approx(expected, abs=1e-5)


def test_changed_keys_never_replace_an_average(molecules):
    run("case.toml", "out", changes={"run.steps": 20, "output.correlations_every": 0})
    run("case.toml", "out", changes={"run.steps": 30})
    assert table("out/correlations.csv")["origins"][0] == 6
    assert table("out/profile.csv")["samples"][0] == 11

    before = snapshot("out")
    assert "profile.csv" in run("case.toml", "out", changes={"output.profile_bins": 7}, status=2)
    assert snapshot("out") == before
    Path("out/profile.csv").rename("first-profile.csv")
    run("case.toml", "out", changes={"output.profile_bins": 7})
    assert list(table("out/profile.csv")["samples"]) == [31] * 7

    run("case.toml", "stage", "--from", "out", changes={"run.steps": 14})
    assert table("stage/correlations.csv")["origins"][0] == 3
    run("case.toml", "stage", "--overwrite", changes={"run.steps": 4})
    assert not Path("stage/correlations.csv").exists()


def test_check_finds_a_bond_to_a_missing_atom(molecules):
    assert "correlations" in seston("check", "case.toml")
    write_molecules(f"1 {molecules[0][0][0]} 999")
    assert "no atom with id 999" in seston("check", "case.toml", status=2, ranks=2)

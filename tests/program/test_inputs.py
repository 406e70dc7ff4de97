"""Inputs that need the whole program: restarts, stages, `seston check` and memory limits."""

import gzip
import resource
from pathlib import Path

import pytest
from harness import assert_same_results, run, seston

CASE = """
run = {dt = 0.004, steps = 60, kT = 1.3}
types.unused = {mass = 1e-9, friction = 5}
types.1 = {mass = 0.8, friction = 2}
bonds.stiff = {potential = "harmonic", k = 1e12, length = 40}
bonds.1 = {potential = "kremer-grest", k = 30, r_max = 1.5, epsilon = 1, sigma = 1}
pairs.p = {types = [1, 1], potential = "yukawa", prefactor = 2, screening_length = 1, cutoff = 2}
particles.p = {kind = "lammps", file = "dimers.data.gz"}
output = {trajectory_every = 20, log_every = 20}
"""

DIMERS = """two dimers, of which one crosses the boundary

4 atoms
2 bonds
1 atom types
1 bond types
0 12 xlo xhi
0 12 ylo yhi
0 12 zlo zhi

Atoms # bond

1 1 1 3 3 11.5
2 1 1 3 3 0.5
3 2 1 5.5 8 6
4 2 1 6.5 8 6

Bonds

1 1 1 2
2 1 3 4
"""


@pytest.fixture
def dimers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("dimers.data.gz").write_bytes(gzip.compress(DIMERS.encode()))
    Path("case.toml").write_text(CASE)
    return "case.toml"


def test_unused_tables_and_a_kept_pair_survive_a_restart_and_a_stage(dimers):
    kept = {"bonds.1.keep_pair": True}
    run(dimers, "whole", changes=kept)
    run(dimers, "split", changes=kept | {"run.steps": 20})
    run(dimers, "split", changes=kept, ranks=2)
    assert_same_results("split", "whole")
    added = {"bonds.new.potential": "fene", "bonds.new.k": 1e12, "bonds.new.r_max": 40}
    assert "switches [pairs.p] off" in run(dimers, "stage", "--from", "whole", changes=added)


def test_a_stage_cannot_put_a_wall_through_a_bond(dimers):
    run(dimers, "first", changes={"run.steps": 0})
    stage = (dimers, "second", "--from", "first")
    closed = {"box.periodic": [True, True, False]}
    assert "1 and 2 crosses the boundary along z" in run(*stage, changes=closed, status=2, ranks=2)
    plate = {"solids.s.shape": "box", "solids.s.low": [5.99, 6, 4], "solids.s.high": [6.01, 9, 8]}
    assert '3 and 4 passes through the wall "s"' in run(*stage, changes=plate, status=2)


def box(low, high):
    return ("solids.s.shape='box'", f"solids.s.low={low}", f"solids.s.high={high}")


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        (["box.periodic=[true,true,false]"], "1 and 2 crosses the boundary along z"),
        (box([5.99, 6, 4], [6.01, 9, 8]), '3 and 4 passes through the wall "s"'),
        (box([6.4, 6, 4], [8, 9, 8]), 'particle 4 lies inside the wall "s"'),
        (box([6.51, 6, 4], [8, 9, 8]), 'particle 4 is only 0.01 from the wall "s"'),
    ],
)
def test_check_refuses_the_positions_that_a_run_refuses(dimers, changes, problem):
    """Generated beads may overlap, as a run pushes them apart."""
    crowd = "particles.more={kind='chains', type='1', bond='1', count=50, length=10}"
    fluid = "fluid={spacing=1, density=1, kinematic_viscosity=3}"
    case = [dimers, "--set", crowd, "--set", fluid]
    seston("check", *case)
    case += [word for change in changes for word in ("--set", change)]
    assert problem in seston("check", *case, status=2, ranks=2)
    assert problem in seston("run", *case, "--device", "cpu", status=2)


def test_check_says_when_it_leaves_the_positions_to_the_run(dimers):
    printed = seston("check", dimers, "--set", "particles.p.replicate=[64,64,64]")
    assert "only a run checks for overlaps" in printed


FLUID = """
run = {dt = 1, steps = 0}
box.size = [8, 8, 8]
fluid = {spacing = 1, density = 1, kinematic_viscosity = 0.1}
solids.post = {shape = "sphere", center = [4, 4, 4], radius = 2}
"""


def test_run_and_check_both_name_a_small_solid(tmp_path):
    case = tmp_path / "case.toml"
    case.write_text(FLUID)
    for printed in [seston("check", case), run(case, tmp_path / "out")]:
        assert "[solids.post] has a radius of only 2 cells" in printed


def test_a_case_beyond_the_address_space_limit_is_refused(tmp_path):
    case = tmp_path / "case.toml"
    case.write_text(FLUID)
    printed = seston(
        *("run", case, "--output", tmp_path / "out", "--device", "cpu"),
        *("--set", "box.size=[300,300,300]"),
        status=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30)),
    )
    assert "too large for memory" in printed
    assert "ulimit -v allows" in printed

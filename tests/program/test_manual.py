"""The manual's links hold, and its case files and commands work as printed."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import PATIENCE, ROOT, SESTON, environment, observables, run

PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")])
FENCED_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    return [code for name, code in FENCED_BLOCK.findall(text) if name == language]


def prose(page):
    return FENCED_BLOCK.sub("", page.read_text())


def anchors(page):
    """GitHub's anchors of the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    pages = [f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")]
    assert [page for page in pages if f"({page})" not in readme] == []


def test_the_tutorial_gives_kirkwoods_diffusion_constant(tmp_path):
    def shortened(language):
        (code,) = blocks("tutorial.md", language)
        return re.sub(r"\b10000\b", "500", re.sub(r"\b100000\b", "5000", code))

    (tmp_path / "chain.toml").write_text(shortened("toml"))
    (tmp_path / "diffusion.py").write_text(shortened("python"))
    path = [str(Path(sys.executable).parent), str(tmp_path), os.environ["PATH"]]
    (tmp_path / "seston").symlink_to(SESTON)
    done = subprocess.run(
        ["sh", "-ec", "".join(blocks("tutorial.md", "sh"))],
        cwd=tmp_path,
        env=environment({"PATH": os.pathsep.join(path)}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert done.returncode == 0, done.stdout + done.stderr

    def results(text):
        rows = re.findall(r"^(measured|Kirkwood\D*?|Rouse) +([\d.]+)", text, re.MULTILINE)
        return {name: float(value) for name, value in rows}

    got, printed = results(done.stdout), results(*blocks("tutorial.md", "text"))
    # A twentieth of the run has a standard error of 6%. Without hydrodynamics, D is 38% lower.
    assert got.pop("measured") == pytest.approx(printed.pop("measured"), rel=0.25)
    assert len(printed) == 3
    assert got == pytest.approx(printed, rel=0.05)


@pytest.mark.skipif(not shutil.which("lmp"), reason="needs LAMMPS's lmp")
def test_the_translated_lammps_script_has_the_same_energies(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # One chain, bent so that its first and third beads repel each other.
    positions = ["1 1 1", "1.95 1 1", "1.5 1.83 1", "1.5 1.83 2.05"]
    lines = ["a chain", "", "4 atoms", "3 bonds", "1 atom types", "1 bond types"]
    lines += [f"0 6 {axis}lo {axis}hi" for axis in "xyz"]
    lines += ["", "Masses", "", "1 1", "", "Atoms", ""]
    lines += [f"{i} 1 1 {position}" for i, position in enumerate(positions, 1)]
    lines += ["", "Bonds", "", *(f"{i} 1 {i} {i + 1}" for i in range(1, 4))]
    Path("melt.data").write_text("\n".join(lines) + "\n")

    (script,) = blocks("from-lammps-espresso.md", "lammps")
    script = script.replace("run 10000", 'run 0\nprint "$(epair) $(emol)" file energies.txt')
    subprocess.run(["lmp"], input=script, text=True, check=True, timeout=PATIENCE)
    pair, bond = (len(positions) * float(word) for word in Path("energies.txt").read_text().split())

    Path("melt.toml").write_text(*blocks("from-lammps-espresso.md", "toml"))
    run("melt.toml", "out", changes={"run.steps": 0})
    assert pair > 1
    assert observables("out")["pair_energy"][0] == pytest.approx(pair, rel=1e-5)
    assert observables("out")["bond_energy"][0] == pytest.approx(bond, rel=1e-5)

"""Seston works outside its checkout: installed, from its packages, and from a clone."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, SESTON, checkpoint_step, environment

BUILD = Path(SESTON).parent

pytestmark = pytest.mark.skipif(
    not (BUILD / "CPackConfig.cmake").exists(), reason="the program is not in its build folder"
)


def call(*words, folder=None):
    done = subprocess.run(words, cwd=folder, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_runs_its_example(prefix, folder):
    seston, shared = prefix / "bin/seston", prefix / "share/seston"
    (folder / "case.toml").write_text(call(seston, "example", "chains"))
    assert (folder / "case.toml").read_text() == (shared / "examples/chains.toml").read_text()
    call(seston, "run", "case.toml", "--set", "run.steps=10", folder=folder)
    assert checkpoint_step(folder / "out") == 10
    assert os.access(prefix / "bin/seston-plot", os.X_OK)
    for script in (ROOT / "jobscripts").iterdir():
        assert os.access(shared / "jobscripts" / script.name, os.X_OK)


def assert_an_outside_project_runs(prefix, folder):
    shutil.copytree(ROOT / "tests/program/outside-project", folder / "project")
    call("cmake", "-S", "project", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", folder=folder)
    call("cmake", "--build", "build", folder=folder)
    printed = call("mpirun", "-n", "2", folder / "build/drift")
    gained = float(re.fullmatch(r"gained (\S+)\n", printed)[1])
    assert gained == pytest.approx(1e-3 / 2 * 20, rel=1e-3)  # force density / density * time


def test_installed_and_then_moved(tmp_path):
    call("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "my prefix")
    for path in prefix.rglob("*.cmake"):
        assert str(BUILD) not in path.read_text()
        assert f"{ROOT}/include" not in path.read_text()
    assert_runs_its_example(prefix, tmp_path)
    assert_an_outside_project_runs(prefix, tmp_path)


def test_the_archive(tmp_path):
    call("cpack", "-G", "TGZ", "-B", tmp_path, folder=BUILD)
    [archive] = tmp_path.glob("seston-*.tar.gz")
    (tmp_path / "prefix").mkdir()
    call("tar", "--extract", "--strip-components=1", "--file", archive, folder=tmp_path / "prefix")
    assert_runs_its_example(tmp_path / "prefix", tmp_path)


def test_the_debian_package(tmp_path):
    if '"TGZ;DEB"' not in (BUILD / "CPackConfig.cmake").read_text():
        pytest.skip("needs dpkg-dev, and a build with Debian's libraries")
    call("cpack", "-G", "DEB", "-B", tmp_path, folder=BUILD)
    [package] = tmp_path.glob("seston_*.deb")
    depends = call("dpkg-deb", "--field", package, "Depends")
    assert "libhdf5" in depends
    assert "cuda" not in depends, "the CUDA runtime is linked statically"
    call("dpkg-deb", "--extract", package, tmp_path / "root")
    assert_runs_its_example(tmp_path / "root/usr", tmp_path)
    assert_an_outside_project_runs(tmp_path / "root/usr", tmp_path)


@pytest.mark.skipif(
    "SESTON_TEST_CLONE" not in os.environ, reason="builds from scratch; set SESTON_TEST_CLONE=1"
)
def test_a_clone(tmp_path):
    clone, prefix = tmp_path / "clone", tmp_path / "prefix"
    call("git", "clone", ROOT.as_uri(), clone)
    call(clone / "scripts/build")
    call("cmake", "--install", clone / "build", "--prefix", prefix)
    shutil.rmtree(clone)
    assert_runs_its_example(prefix, tmp_path)
    assert_an_outside_project_runs(prefix, tmp_path)

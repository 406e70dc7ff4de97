"""What seston check says and writes about solids."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest
from harness import run, seston
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOHDF import vtkHDFReader

CASE = """
run = {dt = 0.01, steps = 0}
box = {size = [10, 8, 6], origin = [-5, 0, 1], periodic = [true, true, false]}
fluid = {spacing = 0.5, density = 1, kinematic_viscosity = 1}
solids.ball = {shape = "sphere", center = [5, 4, 4], radius = 2}
solids.floor = {shape = "plane", point = [0, 0, 1.5], normal = [0, 0, 1]}
"""


@pytest.fixture
def case(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("case.toml").write_text(CASE)
    return "case.toml"


@pytest.mark.parametrize("ranks", [1, 3])
def test_volumes_are_reported_and_vtk_reads_the_solids(case, ranks):
    report = seston("check", case, "--geometry", "solids.vtkhdf", ranks=ranks)
    ball = 32 * np.pi / 3
    volumes = [float(volume) for volume in re.findall(r"volume ([\d.]+)", report)]
    assert volumes == pytest.approx([ball, 40], rel=1e-3)
    porosity = float(re.search(r"porosity ([\d.]+)", report)[1])
    assert porosity == pytest.approx(1 - (ball + 40) / 480, rel=1e-4)

    reader = vtkHDFReader()
    reader.SetFileName("solids.vtkhdf")
    reader.Update()
    image = reader.GetOutput()
    assert image.GetDimensions() == (20, 16, 12)
    x, y, z = np.array([image.GetPoint(n) for n in range(image.GetNumberOfPoints())]).T
    in_ball = (5 - abs(x)) ** 2 + (y - 4) ** 2 + (z - 4) ** 2 < 4
    solid = vtk_to_numpy(image.GetPointData().GetArray("solid"))
    assert np.array_equal(solid, in_ball + 2 * (z < 1.5))


def test_a_refused_geometry_is_named_once_and_still_written(case):
    lost = "solids.ball.center=[0, 0, 40]"
    report = seston("check", case, "--set", lost, "--geometry", "solids.vtkhdf", ranks=2, status=2)
    assert report.count("solids.ball: the fluid would not notice") == 1
    assert Path("solids.vtkhdf").exists()


def add_grains(case, grains):
    """Adds a solid of tetrahedra, each given by a corner and an edge, from an STL file."""
    facets = ""
    for corner, edge in grains:
        corners = [" ".join(map(str, corner + edge * step)) for step in np.eye(4, 3, -1)]
        for triangle in itertools.combinations(corners, 3):
            vertices = "".join(f"vertex {vertex}\n" for vertex in triangle)
            facets += f"facet\nouter loop\n{vertices}endloop\nendfacet\n"
    Path("grains.stl").write_text(f"solid\n{facets}endsolid\n")
    Path(case).write_text(CASE + 'solids.grains = {shape = "stl", file = "grains.stl"}')


def test_a_speck_between_the_nodes_is_named_beside_a_larger_body(case):
    add_grains(case, [((-3, 1, 3), 2.0), ((2, 1, 5), 0.1)])
    warning = "solids.grains: the fluid does not notice 1 of its bodies, such as the one at [2, 1,"
    assert warning in seston("check", case)
    assert run(case, "out", ranks=2).count(warning) == 1


def test_the_case_in_an_output_folder_finds_its_mesh_from_anywhere(case, tmp_path_factory):
    add_grains(case, [((-3, 1, 3), 2.0)])
    run(case, "out")
    report = seston("check", Path("out/case.toml").resolve(), cwd=tmp_path_factory.mktemp("other"))
    volumes = [float(volume) for volume in re.findall(r"volume ([\d.]+)", report)]
    assert volumes[-1] == pytest.approx(8 / 6, rel=0.02)

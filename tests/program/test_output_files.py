"""Standard tools open the output, and find in it the values that the checkpoint holds."""

import shutil
from pathlib import Path

import h5py
import MDAnalysis
import numpy as np
import pytest
from harness import CHAINS, arrays, assert_same_results, observables, run, seston
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOHDF import vtkHDFReader

SIZE = np.array([32.4, 20.4, 13.2])
ORIGIN = np.array([-3.0, 1.5, 0.25])
SPACING, DT, DENSITY, MASS = 1.2, 0.008, 0.85, 1.3


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    """The folder of a run that was resumed once."""
    folder = tmp_path_factory.mktemp("files")
    (folder / "chains.toml").write_text(CHAINS)
    run(folder / "chains.toml", folder / "out", changes={"run.steps": 33}, ranks=2)
    run(folder / "chains.toml", folder / "out", ranks=3)
    return folder / "out"


def read_fields(path, frame):
    """The reader's image, with its density and velocity shaped (z, y, x[, 3])."""
    reader = vtkHDFReader()
    reader.SetFileName(str(path))
    reader.UpdateInformation()
    reader.SetStep(frame)
    reader.Update()
    image = reader.GetOutput()
    shape = image.GetDimensions()[::-1]
    density, velocity, solid = (
        vtk_to_numpy(image.GetPointData().GetArray(name))
        for name in ["density", "velocity", "solid"]
    )
    assert not solid.any()
    density, velocity = density.reshape(shape), velocity.reshape(*shape, 3)
    for axis, spacing in enumerate(image.GetSpacing()[::-1]):
        if spacing < 1e-3:  # a slice that is stored twice
            assert np.array_equal(*np.split(velocity, 2, axis))
            assert np.array_equal(*np.split(density, 2, axis))
            density, velocity = density.take([0], axis), velocity.take([0], axis)
    return reader, image, density, velocity


def test_observables(out):
    header = (out / "observables.csv").read_text().partition("\n")[0]
    assert header.startswith(
        "step,time,particle_kT,fluid_kT,pair_energy,bond_energy,mass,"
        "momentum_x,momentum_y,momentum_z,flow_x,flow_y,flow_z"
    )
    table = observables(out)
    assert table["step"].tolist() == list(range(0, 61, 5))
    assert table["time"] == pytest.approx(DT * table["step"])
    assert table["mass"] == pytest.approx(DENSITY * SIZE.prod(), rel=1e-6)


def test_mdanalysis_reads_the_trajectory(out):
    state = arrays(out / "checkpoint.h5")
    universe = MDAnalysis.Universe.empty(480)
    universe.load_new(str(out / "trajectory.h5md"), format="H5MD", convert_units=False)
    frames = universe.trajectory
    assert [frame.data["step"] for frame in frames] == list(range(0, 61, 10))
    last = frames[-1]
    assert last.time == pytest.approx(60 * DT)
    assert last.dimensions == pytest.approx([*SIZE, 90, 90, 90])
    positions = ORIGIN + SIZE * state["particles/position"] / 2.0**60
    assert last.positions == pytest.approx(positions, abs=1e-5)

    _, _, density, velocity = read_fields(out / "fields.vtkhdf", 3)
    fluid = (density[..., None] * velocity).sum(axis=(0, 1, 2)) * SPACING**3
    particles = MASS * last.velocities.sum(axis=0)
    assert np.abs(particles).max() > 1
    total = [observables(out)[f"momentum_{axis}"][-1] for axis in "xyz"]
    assert particles + fluid == pytest.approx(total, abs=1e-2)


def test_bonds_and_images_give_whole_chains(out):
    with h5py.File(out / "trajectory.h5md") as file:
        group = file["particles/trajectory"]
        bonds = file["connectivity/bonds"]
        assert file[bonds.attrs["particles_group"]] == group
        assert group["box"].attrs["boundary"].tolist() == [b"periodic"] * 3
        assert group["image/step"] == group["position/step"]
        assert file["parameters/species_names"].asstr()[...][group["species"][0]] == "bead"
        assert np.all(group["mass"][...] == MASS)
        assert bonds.shape == (24 * 19, 2)
        rows = np.searchsorted(group["id"][...], bonds[...])
        assert group["image/value"][...].any()
        unwrapped = group["position/value"][...] + SIZE * group["image/value"][...]
    lengths = np.linalg.norm(unwrapped[:, rows[:, 0]] - unwrapped[:, rows[:, 1]], axis=-1)
    assert 0.8 < lengths.min() < lengths.max() < 1.4


@pytest.mark.parametrize("axis", range(3))
def test_a_closed_axis_has_no_boundary(chains, axis):
    periodic = [other != axis for other in range(3)]
    run(chains, "closed", changes={"box.periodic": periodic, "run.steps": 0})
    with h5py.File("closed/trajectory.h5md") as file:
        boundary = file["particles/trajectory/box"].attrs["boundary"].tolist()
    assert boundary == [b"periodic" if is_periodic else b"none" for is_periodic in periodic]


def test_vtk_reads_the_fields(out):
    reader, image, density, velocity = read_fields(out / "fields.vtkhdf", 3)
    assert reader.GetNumberOfSteps() == 4
    assert reader.GetTimeValue() == pytest.approx(60 * DT)
    assert image.GetDimensions() == (27, 17, 11)
    assert image.GetSpacing() == pytest.approx([SPACING] * 3)
    assert image.GetOrigin() == pytest.approx(ORIGIN + SPACING / 2)
    moments = arrays(out / "checkpoint.h5")["fluid/conserved"].astype(float)
    assert density == pytest.approx(DENSITY * (1 + moments[..., 0]), rel=1e-6)
    expected = moments[..., 1:] / (1 + moments[..., :1]) * SPACING / DT
    assert velocity == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("changes", "nodes"),
    [
        ({"fields_stride": 4}, np.s_[0::4, 0::4, 0::4]),
        ({"fields_slice_z": 13.45}, np.s_[10:11, 0:, 0:]),
        ({"fields_slice_y": 5.0, "fields_stride": 2}, np.s_[0::2, 2:3, 0::2]),
        ({"fields_slice_x": 20.0}, np.s_[0:, 0:, 19:20]),
        ({"fields_slice_y": 5.0, "fields_slice_z": 0.25}, np.s_[0:1, 2:3, 0:]),
        ({"fields_slice_x": 20.0, "fields_slice_y": 5.0}, np.s_[0:, 2:3, 19:20]),
        ({"fields_slice_x": 20.0, "fields_slice_z": 0.25}, np.s_[0:1, 0:, 19:20]),
    ],
)
def test_strides_and_slices(chains, out, changes, nodes):
    changes = {f"output.{key}": value for key, value in changes.items()}
    run(chains, "part", changes=changes | {"run.steps": 20}, ranks=3)
    _, image, density, velocity = read_fields("part/fields.vtkhdf", 1)
    _, _, whole_density, whole_velocity = read_fields(out / "fields.vtkhdf", 1)
    assert np.array_equal(density, whole_density[nodes])
    assert np.array_equal(velocity, whole_velocity[nodes])
    first = np.array([part.start for part in nodes[::-1]])
    assert image.GetOrigin() == pytest.approx(ORIGIN + SPACING * (first + 0.5))
    assert max(image.GetSpacing()) == pytest.approx(
        SPACING * changes.get("output.fields_stride", 1)
    )


def test_vtk_reads_a_single_frame(chains, out):
    """The file has one frame at first, and again after it is cut back to the first checkpoint."""
    _, _, *expected = read_fields(out / "fields.vtkhdf", 0)
    for _ in range(2):
        run(chains, "short", changes={"run.steps": 7}, ranks=2)
        shutil.copy("short/checkpoint.h5", ".")
        assert len(arrays("short/fields.vtkhdf")["VTKHDF/PointData/density"]) == 1
        for listed in range(2):
            reader, _, *got = read_fields("short/fields.vtkhdf", listed)
            assert reader.GetTimeValue() == 0
            assert all(map(np.array_equal, got, expected))
        run(chains, "short")
        assert_same_results("short", out)
        shutil.copy("checkpoint.h5", "short")


def test_the_size_of_a_file_follows_the_run(chains):
    changes = {"particles.polymer.count": 1, "particles.polymer.length": 18}
    changes |= {"output.trajectory_every": 1, "output.fields_every": 0}
    run(chains, "grown", changes=changes | {"run.steps": 7})
    assert Path("grown/trajectory.h5md").stat().st_size < 60_000

    changes["run.steps"] = 100
    run(chains, "grown", changes=changes, ranks=2)
    run(chains, "whole", changes=changes)
    assert_same_results("grown", "whole")
    with h5py.File("grown/trajectory.h5md") as file:
        assert file["particles/trajectory/position/value"].chunks == (128, 18, 3)


def test_the_fingerprint_of_a_series_is_that_of_its_values(chains, out):
    def fingerprint(path):
        return seston("inspect", path).split()[-1]

    run(chains, "whole")
    for name, array in [
        ("trajectory.h5md", "particles/trajectory/image/value"),
        ("fields.vtkhdf", "VTKHDF/PointData/solid"),
    ]:
        assert fingerprint(f"whole/{name}") == fingerprint(out / name)
        with h5py.File(f"whole/{name}", "r+") as file:
            file[array][2, 1, 1] += 1
        assert fingerprint(f"whole/{name}") != fingerprint(out / name)


def test_every_file_records_the_version_and_the_case(out, tmp_path):
    version = seston("--version").split()[1]
    texts = [(out / "case.toml").read_text()]
    assert version in texts[0].partition("\n")[0]
    for name in ["checkpoint.h5", "trajectory.h5md", "fields.vtkhdf"]:
        with h5py.File(out / name) as file:
            assert file.attrs["seston_version"].decode() == version
            texts.append(file["case"][()].decode())
    for text in texts:
        assert "friction = 20.0" in text
    (tmp_path / "again.toml").write_text(texts[-1])
    run(tmp_path / "again.toml", tmp_path / "again", changes={"run.steps": 60})
    assert (tmp_path / "again/observables.csv").read_text() == (out / "observables.csv").read_text()


def test_the_checksum_is_the_documented_one(out):
    def checksum(data):
        words = np.frombuffer(data + bytes(-len(data) % 4), np.uint32)
        place = np.arange(1, len(words) + 1, dtype=np.uint32) * np.uint32(0x9E3779B9)
        key = (place ^ (place >> 15)) | 1
        return int(((words ^ place).astype(np.uint64) * key).sum())

    with h5py.File(out / "checkpoint.h5") as file:
        contents = file["contents"][()]
        assert int(file.attrs["checksum"]) == (checksum(contents) + len(contents)) % 2**64
        form = b"f2 11 17 27 6"
        total = checksum(file["fluid/stress"][...].tobytes()) + checksum(form) + len(form)
    assert f"array {total % 2**64:016x} fluid/stress\n" in contents.decode()

"""What an earlier release stored is resumed whole."""

import csv
import shutil
import tarfile
from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import ROOT, arrays, assert_same_results, checkpoint_step, observables, run, table

STORED = ROOT / "tests" / "program" / "release-0.1.0"
CASE = STORED / "case.toml"
SERIES = ["trajectory.h5md", "bodies.h5md", "fields.vtkhdf"]


@pytest.fixture(autouse=True)
def killed_run(tmp_path, monkeypatch):
    """The folder `out`, and a copy of it in `before`. Its checkpoint is of step 4000."""
    monkeypatch.chdir(tmp_path)
    with tarfile.open(STORED / "killed-run.tar.xz") as archive:
        archive.extractall(filter="data")
    shutil.copytree("out", "before")
    assert len(list(Path("out").glob("*.journal"))) == len(SERIES)


def rows(folder):
    with Path(folder, "observables.csv").open() as file:
        return list(csv.DictReader(file))


def test_the_folder_of_a_killed_run():
    printed = run(CASE, "out", changes={"run.steps": 5000}, ranks=2)
    assert "at step 4000" in printed
    assert "lacks" not in printed
    assert checkpoint_step("out") == 5000

    assert observables("out")["step"].tolist() == list(range(0, 5001, 500))
    for old, new in zip(rows("before")[:9], rows("out"), strict=False):
        assert new == dict.fromkeys(new, "nan") | old
    assert np.isfinite([float(cell) for cell in rows("out")[-1].values()]).all()

    for name in SERIES:
        old, new = arrays(f"before/{name}"), arrays(f"out/{name}")
        for dataset, values in old.items():
            assert new[dataset][: len(values)].tobytes() == values.tobytes(), dataset
        for dataset, values in new.items():
            if dataset.endswith("step"):
                assert values.tolist() == list(range(0, 5001, 1000))
            if dataset.endswith("/value") or "PointData" in dataset:
                assert len(values) == 6, dataset
                assert np.isfinite(values[-1]).all(), dataset
    assert arrays("out/fields.vtkhdf")["VTKHDF/PointData/density"][-1].min() > 0.8

    assert table("out/correlations.csv")["origins"][0] == 11
    assert set(table("out/profile.csv")["samples"]) == {11}
    assert not list(Path("out").glob("*.journal"))

    run(CASE, "before", changes={"run.steps": 4300})
    run(CASE, "before", changes={"run.steps": 5000})
    assert_same_results("out", "before")


def test_columns_and_datasets_that_the_files_lack_are_added():
    """Leaves out some of those that 0.1.0 has, so as to know their later values."""
    run(CASE, "before", changes={"run.steps": 4000})
    shutil.copytree("before", "out", dirs_exist_ok=True)
    for journal in Path("out").glob("*.journal"):
        journal.unlink()
    kept = [name for name in rows("out")[0] if name not in ("mass", "chain_rh")]
    old_rows = rows("out")
    with Path("out/observables.csv").open("w") as file:
        writer = csv.DictWriter(file, kept, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(old_rows)
    with h5py.File("out/trajectory.h5md", "r+") as file:
        del file["particles/trajectory/velocity"]

    for folder in ["out", "before"]:
        run(CASE, folder, changes={"run.steps": 5000}, ranks=2)
    for got, whole in zip(rows("out"), rows("before"), strict=True):
        missing = {"mass": "nan", "chain_rh": "nan"} if int(got["step"]) <= 4000 else {}
        assert got == whole | missing
    with h5py.File("out/trajectory.h5md") as file, h5py.File("before/trajectory.h5md") as whole:
        velocity = file["particles/trajectory/velocity"]
        assert velocity["step"] == file["particles/trajectory/position/step"]
        assert np.isnan(velocity["value"][:5]).all()
        assert np.array_equal(velocity["value"][5], whole[velocity.name]["value"][5])


def test_a_sheared_run_gets_its_offsets_and_begins_its_correlations_along_x_anew():
    assert "correlations along x" in run(CASE, "out", changes={"run.steps": 4500})
    assert "correlations along x" not in run(CASE, "out", changes={"run.steps": 5000})
    for name in SERIES[:2]:
        offsets = arrays(f"out/{name}")["particles/trajectory/box/shear_offset/value"]
        assert offsets == pytest.approx(0.01 * 9.6 * 0.008 * np.arange(0, 5001, 1000))

    lags = table("out/correlations.csv")
    assert np.isfinite(lags["msd_b_y"]).all()
    assert np.isnan(lags["chain_msd_x"][2:]).all()
    # Only the samples of steps 4500 and 5000 count. A sphere's beads stand for its centre.
    with h5py.File("out/checkpoint.h5") as file:
        first, last = (file[f"correlations/beads/sample_{k}"][-1, 0] * 1.2 for k in (9, 10))
    moved = last[0] - first[0] - 0.01 * (first[1] - 4.8) * 500 * 0.008
    assert lags["msd_colloid_x"][1] == pytest.approx(moved**2)


def test_spheres_keep_acting_through_their_beads_in_all_later_checkpoints():
    for steps in [4100, 4200]:
        assert "act through their beads" in run(CASE, "out", changes={"run.steps": steps})
    assert "act through their beads" not in run(CASE, "fresh", changes={"run.steps": 1})
    assert "act through their beads" not in run(CASE, "fresh", changes={"run.steps": 2})

"""Nothing that a user or another program does to a run's folder costs a result."""

import os
import re
import shutil
import signal
from pathlib import Path

import pytest
from harness import (
    CHAINS,
    SESTON,
    Running,
    assert_same_results,
    checkpoint_step,
    run,
    run_arguments,
    seston,
    snapshot,
)
from test_resuming import DATA, DIMER

AVERAGES = {"output.correlations_every": 5, "output.profile_every": 5, "output.profile_axis": "z"}
SPARSE = AVERAGES | {"output.trajectory_every": 100, "output.fields_every": 500}
ENDLESS = SPARSE | {"run.steps": 10**9}


def assert_is_a_whole_run(case, folder):
    run(case, "whole", changes=SPARSE | {"run.steps": checkpoint_step(folder)})
    assert_same_results(folder, "whole")


def test_stop_needs_no_launcher_and_concerns_one_run(chains):
    with Running(chains, "out", changes=ENDLESS, ranks=2) as running:
        running.wait_until_step(5)
        seston("stop", "out")
        printed = running.finish(75)
    assert f"Stopped by `seston stop` at step {checkpoint_step('out')} " in printed
    assert_is_a_whole_run(chains, "out")
    before = snapshot("out")
    assert "no run is using out" in seston("stop", "out", status=1)
    assert snapshot("out") == before

    assert Path("out/.seston-stop").exists()
    run(chains, "out", "--overwrite")


def test_ctrl_c_during_the_set_up_cancels_overwrite(chains):
    run(chains, "out")
    before = snapshot("out")
    os.mkfifo("slow.toml")
    with Running("slow.toml", "out", "--overwrite") as running:
        with Path("slow.toml").open("w") as case:  # returns when the run reads it
            running.signal(signal.SIGINT, running.ranks())
            case.write(CHAINS)
        assert "--overwrite was cancelled" in running.finish(1)
    assert snapshot("out") == before


def test_a_run_follows_its_folder_and_leaves_the_next_one_alone(chains):
    with Running(chains, "out", changes=ENDLESS, ranks=2) as running:
        running.wait_until_step(5)
        Path("out").rename("old")
        run(chains, "out", changes=AVERAGES | {"run.seed": 8})
        second = snapshot("out")
        seston("stop", "old")
        assert "in the folder that was moved from out" in running.finish(75)
    assert snapshot("out") == second
    assert_is_a_whole_run(chains, "old")


def test_a_run_whose_folder_is_removed_ends(chains):
    with Running(chains, "out", changes=ENDLESS) as running:
        running.wait_until_step(5)
        running.signal(signal.SIGSTOP, running.ranks())
        shutil.rmtree("out")
        run(chains, "out", changes=AVERAGES | {"run.seed": 8})
        second = snapshot("out")
        running.signal(signal.SIGCONT, running.ranks())
        assert "out was removed while the run" in running.finish(1)
    assert snapshot("out") == second


@pytest.mark.parametrize("serial", ["0", "1"])
def test_files_that_are_replaced_or_removed_during_a_run_are_restored(chains, serial, monkeypatch):
    monkeypatch.setenv("SESTON_SERIAL_OUTPUT", serial)
    table = Path("out/observables.csv")
    with Running(chains, "out", changes=ENDLESS, ranks=2) as running:
        running.wait_until_step(5)
        early = table.read_text()
        running.wait_until_step(50)
        Path("copy").write_text(early)
        Path("copy").replace(table)  # as sed -i does
        running.wait_until_step(100)
        running.signal(signal.SIGSTOP, running.ranks())
        table.write_text("step;my notes\n")  # as a spreadsheet does
        running.signal(signal.SIGCONT, running.ranks())
        Path("out/trajectory.h5md").unlink()
        Path("copy").write_text("not mine")
        Path("copy").replace("out/fields.vtkhdf")
        Path("out/.seston-lock").unlink()
        running.wait_until(Path("out/.seston-lock").exists)
        running.wait_until_step(150)
        seston("stop", "out")
        assert running.finish(75).count("has been restored") == 4
    assert Path("out/fields.changed-1.vtkhdf").read_text() == "not mine"
    [changed] = Path("out").glob("observables.changed-*.csv")
    assert changed.read_text().startswith("step;my notes\n")
    changed.unlink()
    monkeypatch.delenv("SESTON_SERIAL_OUTPUT")
    assert_is_a_whole_run(chains, "out")


def test_a_table_with_quoted_cells_keeps_its_rows(chains):
    run(chains, "out", changes={"run.steps": 33})
    table = Path("out/observables.csv")
    table.write_text(re.sub(r"[^,\n]+", r'"\g<0>"', table.read_text()), newline="\r\n")
    run(chains, "out")
    run(chains, "whole")
    assert_same_results("out", "whole")


@pytest.mark.parametrize("key", ["output.pressure", "output.chain_sizes"])
def test_a_key_that_changes_the_columns_is_refused(chains, key):
    run(chains, "out", changes={"run.steps": 10})
    before = snapshot("out")
    assert "observables.csv:1: it lacks" in run(chains, "out", changes={key: True}, status=2)
    assert snapshot("out") == before


@pytest.mark.parametrize(
    "name", ["checkpoint.h5", "observables.csv", "trajectory.h5md", "fields.vtkhdf"]
)
def test_a_file_of_another_run_is_not_continued(chains, name):
    changes = AVERAGES | {"run.steps": 23}
    run(chains, "out", changes=changes)
    run(chains, "other", changes=changes | {"run.seed": 8})
    shutil.copy(f"other/{name}", "out")
    before = snapshot("out")
    seed = {"run.seed": 8} if name == "checkpoint.h5" else {}
    printed = run(chains, "out", changes=AVERAGES | seed, status=2, ranks=2)
    assert printed.count("another run") == 1
    assert f"out/{name}" in printed
    assert snapshot("out") == before


def test_a_trajectory_that_began_with_another_data_file_is_not_continued(chains):
    Path("dimer.toml").write_text(DIMER + "output.trajectory_every = 5\n")
    for folder, data in [("other", DATA.replace("2.0 1.0 1.0", "2.1 1.0 1.0")), ("out", DATA)]:
        Path("dimer.data").write_text(data)
        run("dimer.toml", folder)
    shutil.copy("other/trajectory.h5md", "out")
    assert "began with other input files" in run("dimer.toml", "out", status=2)


def test_the_users_files_are_kept(chains):
    names = ["profile.csv.old.tmp", "checkpoint.h5.backup.tmp", "observables.csv.lock"]
    names += ["observables.csv.tmp", "case.toml.tmp", "checkpoint.damaged-notes.txt", "case.toml"]
    Path("out").mkdir()
    for name in names:
        Path("out", name).write_text(name)
    run(chains, "out", changes=AVERAGES | {"run.steps": 5})
    run(chains, "out", changes=AVERAGES | {"run.steps": 10})
    run(chains, "out", "--overwrite", changes={"run.steps": 5})
    assert [Path("out", name).read_text() for name in names] == names


def test_an_input_is_never_rewritten(chains):
    run(chains, "out", changes={"run.steps": 5})
    copy = Path("out/case.toml")
    text = copy.read_text()
    run(copy, "out", changes={"run.steps": 10})
    assert copy.read_text() == text
    assert "steps = 10\n" in Path("out/case.seston.toml").read_text()

    copy.write_text(text + "# my note\n")
    run(chains, "out", changes={"run.steps": 15})
    assert copy.read_text() == text + "# my note\n"

    Path("out/profile.csv").write_text(DATA)
    Path("dimer.toml").write_text(DIMER.replace("dimer.data", "out/profile.csv"))
    assert "the name of a result" in run("dimer.toml", "out", "--overwrite", status=2)


def test_ranks_that_do_not_share_the_folder_are_refused(chains):
    Path("elsewhere").mkdir()
    arguments = run_arguments(Path(chains).resolve(), "out", [], {})
    second = [":", "-n", "1", "-wdir", Path("elsewhere").resolve(), SESTON, *arguments]
    assert "a folder that all nodes share" in seston(*arguments, *second, ranks=2, status=1)


@pytest.mark.parametrize("component", ["ompio", "^ompio"])
@pytest.mark.parametrize("folder", ["at 12:30", "long/" * 50 + "out"], ids=["colon", "long"])
def test_any_path_works_with_either_of_open_mpis_io_components(chains, component, folder):
    """The other component is ROMIO."""
    Path(folder).parent.mkdir(parents=True, exist_ok=True)
    for steps in [10, 20]:
        changes = {"run.steps": steps}
        run(chains, folder, changes=changes, ranks=2, env={"OMPI_MCA_io": component})
    assert "intact" in seston("inspect", folder, env={"OMPI_MCA_io": component})
    run(chains, "whole", changes=changes)
    assert_same_results(folder, "whole")

"""The job scripts, under a real SLURM."""

import csv
import os
import shlex
import signal
import subprocess
from pathlib import Path

import pytest
from harness import (
    CHAINS,
    PATIENCE,
    ROOT,
    SESTON,
    assert_same_results,
    checkpoint_step,
    environment,
    observables,
    run,
    seston,
)
from slurm import Cluster, wait_until

CPU = ("--device", "cpu")
ENDLESS = ("--set", "run.steps=1000000000", "--set", "output.trajectory_every=0")
ENDLESS += ("--set", "output.fields_every=0")
ONE_STEP_AT_A_TIME = ("--time-limit", "0.001")
PROGRAM = shlex.quote(SESTON)


def wrapper(folder, script):
    """A shell script that stands in the program's place."""
    path = Path(folder).resolve() / "wrapper"
    path.write_text(f"#!/bin/bash\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.fixture(scope="module")
def slurm():
    with Cluster() as cluster:
        yield cluster


@pytest.fixture(scope="module")
def limited(slurm, tmp_path_factory):
    """Jobs that sleep through most of SLURM's shortest time limit, while the other tests run."""
    scripts = {
        "in time": f'sleep $((SLURM_JOB_END_TIME - $(date +%s) - 10)); exec {PROGRAM} "$@"',
        "too late": f'sleep 1; {PROGRAM} "$@" --time-limit 0.001; sleep 999',
        "hung": "sleep 999",
    }
    jobs = {}
    for name, script in scripts.items():
        folder = tmp_path_factory.mktemp("limited")
        (folder / "chains.toml").write_text(CHAINS)
        program = wrapper(folder, f"((SLURM_RESTART_COUNT)) && exit 0\n{script}")
        arguments = ("run.sbatch", "chains.toml", *CPU, *ENDLESS)
        jobs[name] = slurm.submit(folder, "-n1 --time=1", *arguments, SESTON=program)
    return jobs


@pytest.fixture
def submit(slurm, limited, chains):
    """Submits a job from an otherwise empty folder that has chains.toml."""
    return lambda *arguments, **variables: slurm.submit(Path.cwd(), *arguments, **variables)


def test_three_allocations_from_one_sbatch_give_the_same_bits(submit):
    """Text stays text on the way, and --overwrite spares what the job itself has done."""
    case, output = 'my "best" case.toml', "it's $(touch x) `touch y`; *"
    Path("chains.toml").rename(case)
    run(case, output, changes={"run.kT": 0.5})
    changes = {"run.steps": 3, "output.log_every": 1, "output.trajectory_every": 1}
    options = [word for key, value in changes.items() for word in ("--set", f"{key} = {value}")]
    options += ["--output", output, "--overwrite", *ONE_STEP_AT_A_TIME, *CPU]
    job = submit("-N2 -n3", "run.sbatch", case, *options)
    assert job.outcomes() == [("COMPLETED", 0, 3)]
    assert job.log().count("Resuming") == 2
    assert {path.name for path in Path().iterdir()} == {case, output, f"slurm-{job.number}.out"}
    run(case, "whole", changes=changes)
    assert_same_results(output, "whole")


@pytest.mark.parametrize(
    ("script", "status"),
    [
        (f'exec {PROGRAM} "$@" --set run.dt=-1', 2),
        (f'{PROGRAM} "$@" && exit 1', 1),
        (f'{PROGRAM} "$@" && kill -KILL $$', 137),
    ],
    ids=["bad input", "failure after a checkpoint", "killed"],
)
def test_a_failure_is_not_requeued(submit, script, status):
    job = submit("-n2", "run.sbatch", "chains.toml", *CPU, SESTON=wrapper(".", script))
    assert job.outcomes() == [("FAILED", status, 1)]


def test_sigusr1_requeues_and_scancel_does_not(submit, slurm):
    job = submit("-n1", "run.sbatch", "chains.toml", *CPU, *ENDLESS)
    job.wait_for("Set up in")
    slurm.call("scancel", "--batch", "--signal=USR1", job.number)
    job.wait_for("Resuming")
    wait_until(lambda: job.log().count("Set up in") == 2, job.log)
    slurm.call("scancel", job.number)
    [(state, _, allocations)] = job.outcomes()
    assert (state, allocations) == ("CANCELLED", 2)
    assert f"Stopped by SIGTERM at step {checkpoint_step('out')} " in job.log()


def test_seston_stop_ends_the_job_and_not_the_next_one(submit):
    job = submit("-n2", "run.sbatch", "chains.toml", *CPU, *ENDLESS)
    job.wait_for("Set up in")
    seston("stop", "out")
    assert job.outcomes() == [("FAILED", 75, 1)]
    assert "stopped on request" in job.log()
    two_more = ("--set", f"run.steps={checkpoint_step('out') + 2}")
    job = submit("-n1", "run.sbatch", "chains.toml", *CPU, *two_more, *ONE_STEP_AT_A_TIME)
    assert job.outcomes() == [("COMPLETED", 0, 2)]


@pytest.mark.parametrize(("options", "most"), [("-n1", 1), ("-n1 --no-requeue", 9)])
def test_a_job_that_may_not_go_on_says_so(submit, options, most):
    arguments = ("run.sbatch", "chains.toml", *CPU, *ONE_STEP_AT_A_TIME)
    job = submit(options, *arguments, SESTON_MAX_ALLOCATIONS=most)
    assert job.outcomes() == [("FAILED", 75, 1)]
    assert "Submit it again" in job.log()


def test_each_seed_requeues_itself_alone(submit):
    """Only the last task needs a second allocation, and its job id is that of the whole array."""
    script = f'((SLURM_ARRAY_TASK_ID == 5)) && set -- "$@" --time-limit 0.001\nexec {PROGRAM} "$@"'
    options = ("chains.toml", "--output=my runs", "--set", "run.steps=2", *CPU)
    job = submit("-n1 --array=3,5", "seeds.sbatch", *options, SESTON=wrapper(".", script))
    assert sorted(job.outcomes()) == [("COMPLETED", 0, 1), ("COMPLETED", 0, 2)]
    for seed in [3, 5]:
        run("chains.toml", f"whole-{seed}", changes={"run.steps": 2, "run.seed": seed})
        assert_same_results(f"my runs/seed-{seed}", f"whole-{seed}")
    assert observables("whole-3")["particle_kT"][0] != observables("whole-5")["particle_kT"][0]


def test_scaling_study(submit):
    job = submit("-N2 -n3", "scaling.sbatch", "chains.toml", "--set", "run.steps=20", *CPU)
    assert job.outcomes() == [("COMPLETED", 0, 1)]
    folder = Path(f"out/scaling-{job.number}")
    rows = list(csv.DictReader((folder / "scaling.csv").read_text().splitlines()))
    assert [row["ranks"] for row in rows] == ["1", "2", "3"]
    for row in rows:
        log = (folder / f"ranks-{row['ranks']}.log").read_text()
        assert "20 steps took" in log
        assert f"({float(row['ms_per_step']):.4g} ms a step" in log
        speedup = float(rows[0]["ms_per_step"]) / float(row["ms_per_step"])
        assert float(row["efficiency"]) == pytest.approx(speedup / int(row["ranks"]), abs=1e-3)


def test_the_self_test_passes(submit):
    """Its steps on one node cannot have all four GPUs."""
    job = submit("-N2 --ntasks-per-node=2 --gpus=4", "selftest.sbatch", *CPU)
    assert job.outcomes() == [("COMPLETED", 0, 1)]
    assert job.log().count("  equal\n") == 6


def test_the_self_test_names_a_node_that_computes_differently_and_each_ruined_file(submit):
    fault = '[[ $1 == run && $SLURM_STEP_NODELIST == node2 ]] && set -- "$@" --set run.kT=1.000001'
    ruin = """for word; do case $word in
      */all) truncate --size=-1 $word/checkpoint.previous.h5 ;;
      */all-staged) cp $word/fields.vtkhdf $word/trajectory.h5md ;;
    esac; done"""
    program = wrapper(".", f'{fault}\n{PROGRAM} "$@" || exit\n{ruin}')
    job = submit("-N2 -n2", "selftest.sbatch", *CPU, SESTON=program)
    assert job.outcomes() == [("FAILED", 1, 1)]
    different = [line.split()[0] for line in job.log().splitlines() if "DIFFERENT" in line]
    assert different == ["node-node2", "all", "all-staged"]


def test_a_job_with_gpus_that_it_cannot_use_fails(submit):
    hidden = wrapper(".", f'CUDA_VISIBLE_DEVICES=-1 exec {PROGRAM} "$@"')
    job = submit("-n1 --gpus=1", "run.sbatch", "chains.toml", SESTON=hidden)
    assert job.outcomes() == [("FAILED", 2, 1)]
    assert "has no GPU despite SLURM_GPUS_ON_NODE=1" in job.log()


def test_the_mpirun_launcher_turns_ctrl_c_into_a_checkpoint(chains):
    log = Path("log")
    with log.open("w") as file:
        launcher = subprocess.Popen(
            [ROOT / "jobscripts/run-mpirun", chains, "--output", "my run", *CPU, *ENDLESS],
            env=environment({"SESTON": SESTON, "RANKS": "2"}),
            stdout=file,
            stderr=file,
            start_new_session=True,
        )
    try:
        wait_until(lambda: "Set up in" in log.read_text(), log.read_text)
    finally:
        os.killpg(launcher.pid, signal.SIGINT)  # as a terminal does
    assert launcher.wait(PATIENCE) == 75
    assert f"Stopped by `seston stop` at step {checkpoint_step('my run')} " in log.read_text()


def test_the_mpirun_launcher_ends_a_run_that_has_no_folder_yet(chains):
    os.mkfifo("slow.toml")
    launcher = subprocess.Popen(
        [ROOT / "jobscripts/run-mpirun", "slow.toml", *CPU],
        env=environment({"SESTON": SESTON, "RANKS": "1"}),
        start_new_session=True,
    )
    with Path("slow.toml").open("w"):  # returns when the run reads it
        os.killpg(launcher.pid, signal.SIGINT)
        assert launcher.wait(PATIENCE) != 0
    assert not Path("out").exists()


def test_the_run_stops_before_slurms_limit(limited):
    job = limited["in time"]
    assert job.outcomes() == [("COMPLETED", 0, 2)]
    assert "Stopped by the time limit" in job.log()


def test_a_run_that_is_killed_at_the_limit_goes_on_only_after_progress(limited):
    assert limited["too late"].outcomes() == [("COMPLETED", 0, 2)]
    [(state, _, allocations)] = limited["hung"].outcomes()
    assert (state, allocations) == ("TIMEOUT", 1)

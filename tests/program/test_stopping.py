"""Time limits, signals and kills cost no result."""

import ctypes
import os
import random
import signal
import time
from pathlib import Path

import pytest
from harness import Running, assert_same_results, checkpoint_step, run, seston

ENDLESS = {"run.steps": 10**9}
SPARSE = {"output.trajectory_every": 100, "output.fields_every": 500}


def assert_resumes_like_a_whole_run(case, changes):
    changes = changes | {"run.steps": checkpoint_step("out") + 25}
    assert "Resuming" in run(case, "out", changes=changes)
    run(case, "whole", changes=changes)
    assert_same_results("out", "whole")


@pytest.mark.parametrize("limit", ["1.5", "0-00:00:01"])
def test_time_limit(chains, limit):
    printed = run(
        chains, "out", "--time-limit", limit, changes=ENDLESS | SPARSE, ranks=2, status=75
    )
    assert f"Stopped by the time limit at step {checkpoint_step('out')} " in printed
    assert_resumes_like_a_whole_run(chains, SPARSE)


def test_a_limit_that_is_too_short_still_makes_progress(chains):
    for steps in [1, 2]:
        run(chains, "out", "--time-limit", "0.001", status=75)
        assert checkpoint_step("out") == steps


def test_the_end_of_a_slurm_job(chains):
    soon = {"SLURM_JOB_END_TIME": str(int(time.time()) + 4)}
    printed = run(
        chains, "out", "--time-limit", "60", changes=ENDLESS | SPARSE, env=soon, status=75
    )
    assert "time limit" in printed
    assert time.time() < int(soon["SLURM_JOB_END_TIME"]) + 40, "--time-limit stopped it"


@pytest.mark.parametrize("number", [signal.SIGUSR1, signal.SIGTERM, signal.SIGINT])
def test_a_signal_to_one_rank_stops_all(chains, number):
    with Running(chains, "out", changes=ENDLESS | SPARSE, ranks=3) as running:
        running.wait_until_step(15)
        running.signal(number, running.ranks()[-1:])
        assert f"Stopped by {number.name}" in running.finish(75)
    assert_resumes_like_a_whole_run(chains, SPARSE)


def test_two_runs_cannot_share_a_folder_and_a_killed_one_leaves_no_lock(chains):
    with Running(chains, "out", changes=ENDLESS | SPARSE) as running:
        running.wait_until_step(5)
        running.signal(signal.SIGSTOP, running.ranks())
        assert "in use by another run" in run(chains, "out", "--overwrite", status=1)
    assert not Path("out/checkpoint.h5").exists()
    run(chains, "out", changes={"run.kT": 1.2})
    run(chains, "whole", changes={"run.kT": 1.2})
    assert_same_results("out", "whole")


def has_draft():
    return any(Path("out").glob("checkpoint.h5.*.tmp"))


def test_killed_at_seeded_moments(chains):
    """The run spends most of its time writing, and some kills wait for a write to begin."""
    intervals = {"log_every": 1, "trajectory_every": 1, "fields_every": 2, "checkpoint_every": 3}
    changes = {f"output.{key}": value for key, value in intervals.items()}
    chance = random.Random(11)
    ranks = kills = inside_checkpoints = 0
    while kills < 32 or inside_checkpoints < 5:
        assert kills < 100, "too few kills fell inside a checkpoint"
        ranks = chance.choice([count for count in (2, 3, 4) if count != ranks])
        with Running(chains, "out", changes=changes | ENDLESS, ranks=ranks) as running:
            running.wait_until_set_up()
            victims = running.ranks()
            if kills % 4 == 3:
                victims = [chance.choice(victims)]
            time.sleep(chance.uniform(0, 0.01 if kills % 5 == 0 else 0.15))  # 0.01: in the repair
            if kills % 3 == 1:
                running.wait_until(has_draft)
            running.signal(signal.SIGKILL, victims)
            assert running.process.wait(60) not in (0, 1, 2), running.log.read_text()
        assert "damaged" not in running.log.read_text()
        kills += 1
        inside_checkpoints += has_draft()
    assert checkpoint_step("out") > 0
    assert_resumes_like_a_whole_run(chains, changes)
    assert {path.name for path in Path("out").iterdir()} == {
        path.name for path in Path("whole").iterdir()
    }


def test_a_semaphore_that_a_killed_open_mpi_left_locked_blocks_nothing(chains):
    run(chains, "out", changes={"run.steps": 3})
    checkpoint = Path("out/checkpoint.h5").rename(f"state-{os.getpid()}.h5")
    semaphore = f"OMPIO_{checkpoint.name}".encode()
    libc = ctypes.CDLL(None)
    libc.sem_open.restype = ctypes.c_void_p
    assert libc.sem_open(semaphore, os.O_CREAT, 0o600, 0)
    try:
        assert "step" in seston("inspect", checkpoint, ranks=2)
    finally:
        libc.sem_unlink(semaphore)

"""Which devices and how many threads a run takes."""

import os

import pytest
from harness import Running, seston

NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1", "SLURM_GPUS_ON_NODE": "0"}
NO_GPU |= {"SLURM_JOB_GPUS": "", "SLURM_STEP_GPUS": ""}
SHORT = ("--set", "run.steps=1")
CORES = os.sched_getaffinity(0)


def test_a_run_on_the_cpu_says_why(chains):
    assert "\nno GPU is used: " in seston("run", chains, *SHORT, env=NO_GPU)


@pytest.mark.parametrize(
    ("name", "value"),
    [("SLURM_GPUS_ON_NODE", "2"), ("SLURM_JOB_GPUS", "0"), ("CUDA_VISIBLE_DEVICES", "GPU-absent")],
)
def test_a_job_that_was_given_gpus_does_not_fall_back_to_the_cpu(chains, name, value):
    given = NO_GPU | {name: value}
    printed = seston("run", chains, *SHORT, env=given, ranks=2, status=2)
    assert printed.count(f"rank 0 has no GPU despite {name}={value}: ") == 1
    assert "no GPU" not in seston("run", chains, *SHORT, "--device", "cpu", env=given)


@pytest.fixture
def bound_threads(monkeypatch):
    if len(CORES) < 2:
        pytest.skip("needs two cores")
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setenv("OMP_PROC_BIND", "true")
    monkeypatch.setenv("OMPI_MCA_hwloc_base_binding_policy", "none")


@pytest.mark.usefixtures("bound_threads")
def test_bound_threads_use_all_cores(chains):
    assert f"CPU, {len(CORES)} threads" in seston("run", chains, *SHORT, "--device", "cpu")


@pytest.mark.usefixtures("bound_threads")
def test_ranks_that_share_their_cores_are_not_bound_to_the_first(chains):
    with Running(chains, "out", changes={"run.steps": 10**9}, ranks=2) as running:
        running.wait_until_set_up()
        assert [os.sched_getaffinity(rank) for rank in running.ranks()] == [CORES] * 2

"""A private SLURM of two nodes, and jobs on it."""

import re
import shlex
import subprocess
import time
from pathlib import Path

import pytest
from harness import PATIENCE, ROOT, SESTON, environment


def wait_until(condition, describe):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, describe()
        time.sleep(0.2)


class Cluster:
    """Talks to a shell in SLURM's namespaces, which end when the `with` block does."""

    def __enter__(self):
        self.shell = subprocess.Popen(
            [ROOT / "tests/support/with-slurm", "bash", "-c", "echo ready; exec bash"],
            env=environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        greeting = self.shell.stdout.readline()
        if greeting != "ready\n":
            reason = greeting + self.shell.communicate()[0]
            assert self.shell.returncode == 77, reason
            pytest.skip(reason)
        return self

    def __exit__(self, *_):
        self.shell.communicate(timeout=PATIENCE)

    def call(self, *words):
        print(shlex.join(map(str, words)), "</dev/null; echo status $?", file=self.shell.stdin)
        self.shell.stdin.flush()
        printed = ""
        for line in self.shell.stdout:
            if line == "status 0\n":
                return printed
            assert not line.startswith("status "), printed
            printed += line
        raise AssertionError(f"SLURM has ended: {printed}")

    def submit(self, folder, request, script, *arguments, **variables):
        """Runs sbatch in `folder` with the options in `request` and these environment variables."""
        settings = [f"{name}={value}" for name, value in ({"SESTON": SESTON} | variables).items()]
        sbatch = ["sbatch", "--parsable", *request.split(), ROOT / "jobscripts" / script]
        number = self.call("env", "--chdir", folder, *settings, *sbatch, *arguments)
        return Job(self, int(number), Path(folder).resolve())


class Job:
    def __init__(self, cluster, number, folder):
        self.cluster, self.number, self.folder = cluster, number, folder

    def log(self):
        return "".join(path.read_text() for path in sorted(self.folder.glob("slurm-*.out")))

    def wait_for(self, text):
        wait_until(lambda: text in self.log(), self.log)

    def outcomes(self):
        """Waits for the end. Gives the state, exit status and allocation count of each task."""
        records = []

        def has_ended():
            shown = self.cluster.call("scontrol", "--oneliner", "show", "job", self.number)
            records[:] = re.findall(r"JobState=(\w+).* Restarts=(\d+).* ExitCode=(\d+)", shown)
            return all(record[0] not in ("PENDING", "RUNNING", "COMPLETING") for record in records)

        wait_until(has_ended, self.log)
        print(self.log())  # pytest shows it after a failure
        return [(state, int(status), int(restarts) + 1) for state, restarts, status in records]

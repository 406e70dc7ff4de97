"""Runs the cases of the validation page side by side, and reads what they wrote."""

import json
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import h5py
import numpy as np


class Runner:
    """Queues cases for one core each, or for the GPU."""

    def __init__(self, program, device, jobs, scale, folder):
        self.program, self.device, self.scale, self.folder = program, device, scale, folder
        # Runs that share a GPU wait for each other at every step, so it takes one at a time.
        self.queues = {"gpu": ThreadPoolExecutor(1)} if device == "gpu" else {}
        self.queues["cpu"] = ThreadPoolExecutor(max(1, jobs - len(self.queues)))
        self.gpus = set()

    def steps(self, steps, interval, least=4):
        """The length of a long run after --scale, in whole intervals."""
        return interval * max(least, round(steps * self.scale / interval))

    def start(self, case, large=False):
        """Queues a case of dotted keys. A large one goes to the GPU, if there is one."""
        device = self.device if large else "cpu"
        return Run(self.queues[device].submit(self.execute, case, device))

    def replicas(self, case, count, large=False):
        return [self.start(case | {"run.seed": seed + 1}, large) for seed in range(count)]

    def execute(self, case, device):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        lines = [f"{key} = {json.dumps(np.asarray(value).tolist())}" for key, value in case.items()]
        (folder / "case.toml").write_text("\n".join(lines) + "\n")
        done = subprocess.run(
            [self.program, "run", folder / "case.toml", "--output", folder, "--device", device],
            # Programs that start at once would race for Open MPI's folder in a shared TMPDIR.
            env=os.environ | {"OMP_NUM_THREADS": "1", "TMPDIR": str(folder)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"seston exited with {done.returncode}: {done.stderr.strip()}")
        self.gpus.update(re.findall(r"^rank 0: GPU \d+ \(([^,)]+)", done.stdout, re.MULTILINE))
        for checkpoint in folder.glob("checkpoint*.h5"):
            checkpoint.unlink()
        return folder


class Run:
    """The results of a queued case. Each method waits for its end."""

    def __init__(self, future):
        self.future = future

    def table(self, name="observables"):
        return np.genfromtxt(
            self.future.result() / f"{name}.csv", delimiter=",", names=True, ndmin=1
        )

    def field(self, name):
        """Frames as (time, z, y, x, ...)."""
        with h5py.File(self.future.result() / "fields.vtkhdf") as file:
            return file[f"VTKHDF/PointData/{name}"][...]

    def beads(self, name, file_name="trajectory.h5md"):
        """Frames of `position`, `velocity` or `image` as (time, bead, axis)."""
        with h5py.File(self.future.result() / file_name) as file:
            return file[f"particles/trajectory/{name}/value"][...]

    def bodies(self, name):
        """The same for rigid bodies, which also have an `angular_velocity`."""
        return self.beads(name, "bodies.h5md")

"""Starts the program and reads what it wrote.

SESTON names the program and SESTON_TEST_MPIRUN the launcher. SESTON_TEST_DEVICE and
SESTON_TEST_TRANSPORT are passed to every run as --device and --transport.
"""

import contextlib
import csv
import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
SESTON = str(Path(os.environ.get("SESTON", ROOT / "build" / "seston")).resolve())
PATIENCE = 300  # seconds; it ends a hang, and is no test of speed

# No parameter is 1, the edges differ, and no rank count but 2 divides them evenly.
CHAINS = """
[run]
dt = 0.008
steps = 60
kT = 1.1
seed = 7

[box]
size = [32.4, 20.4, 13.2]
origin = [-3.0, 1.5, 0.25]

[fluid]
spacing = 1.2
density = 0.85
kinematic_viscosity = 4.0

[types.bead]
mass = 1.3
friction = 20.0

[pairs.repulsion]
types = ["bead", "bead"]
potential = "wca"
epsilon = 0.9
sigma = 1.05

[bonds.backbone]
potential = "kremer-grest"
k = 30.0
r_max = 1.6
epsilon = 0.9
sigma = 1.05

[particles.polymer]
kind = "chains"
type = "bead"
bond = "backbone"
count = 24
length = 20

[output]
log_every = 5
trajectory_every = 10
fields_every = 20
"""


def command(arguments, ranks, program=SESTON):
    launcher = shlex.split(os.environ.get("SESTON_TEST_MPIRUN", "mpirun"))
    return [*([*launcher, "-n", str(ranks)] if ranks > 1 else []), program, *map(str, arguments)]


def environment(extra=None):
    # Open MPI would wait for seconds after a status other than 0.
    quick = {"OMPI_MCA_odls_base_sigkill_timeout": "0"}
    inherited = {name: value for name, value in os.environ.items() if name != "SLURM_JOB_END_TIME"}
    return quick | inherited | (extra or {})


def seston(*arguments, ranks=1, status=0, env=None, **options):
    """Runs the program to its end with one of the statuses given, and returns what it printed."""
    done = subprocess.run(
        command(arguments, ranks),
        env=environment(env),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",  # Open MPI's warnings are not always valid UTF-8
        timeout=PATIENCE,
        **options,
    )
    assert done.returncode in np.atleast_1d(status), done.stdout
    return done.stdout


def run_arguments(case, output, options, changes):
    arguments = ["run", case, "--output", output, *options]
    arguments += ["--device", os.environ.get("SESTON_TEST_DEVICE", "cpu")]
    arguments += ["--transport", os.environ.get("SESTON_TEST_TRANSPORT", "auto")]
    for key, value in (changes or {}).items():
        arguments += ["--set", f"{key}={json.dumps(value)}"]
    return arguments


def run(case, output, *options, changes=None, **how):
    """`seston run`, with `changes` as --set options."""
    return seston(*run_arguments(case, output, options, changes), **how)


class Running:
    """A run in the background, which does not outlive its `with` block."""

    def __init__(self, case, output, *options, changes=None, ranks=1):
        self.output = Path(output)
        self.log = Path(f"{output}.log")
        self.is_launched = ranks > 1
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command(run_arguments(case, output, options, changes), ranks),
                env=environment(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.signal(signal.SIGKILL, self.ranks())
            self.process.wait(PATIENCE)

    def ranks(self):
        """The process ids of the ranks."""
        if not self.is_launched:
            return [self.process.pid]
        found = []
        for status in Path("/proc").glob("[0-9]*/status"):
            with contextlib.suppress(OSError):
                if f"\nPPid:\t{self.process.pid}\n" in status.read_text():
                    found.append(int(status.parent.name))
        return sorted(found)

    @staticmethod
    def signal(number, processes):
        for process in processes:
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, number)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self.process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.0005)

    def wait_until_set_up(self):
        self.wait_until(lambda: "Set up in" in self.log.read_text())

    def wait_until_step(self, step):
        def is_logged():
            with contextlib.suppress(FileNotFoundError):
                return f"\n{step}," in (self.output / "observables.csv").read_text()

        self.wait_until(is_logged)

    def finish(self, status):
        assert self.process.wait(PATIENCE) == status, self.log.read_text()
        return self.log.read_text()


def observables(folder):
    return table(Path(folder) / "observables.csv")


def table(path):
    with Path(path).open() as file:
        rows = list(csv.DictReader(file))
    return {name: np.array([float(row[name]) for row in rows]) for name in rows[0]}


def checkpoint_step(folder, name="checkpoint.h5"):
    with h5py.File(Path(folder) / name) as file:
        return int(file.attrs["step"])


def arrays(path):
    """Every array of an HDF5 file, by name. Its texts are not arrays."""
    found = {}

    def collect(name, item):
        if isinstance(item, h5py.Dataset) and item.shape != ():
            found[name] = item[...]

    with h5py.File(path) as file:
        file.visititems(collect)
    return found


def array_bits(path):
    return {name: (array.shape, array.tobytes()) for name, array in arrays(path).items()}


def assert_same_arrays(path, reference):
    got, expected = array_bits(path), array_bits(reference)
    assert expected
    different = [name for name in got | expected if got.get(name) != expected.get(name)]
    assert not different, f"{path} differs from {reference}"


def assert_same_results(folder, reference):
    """Two runs have left the same files, with the same bits in their results."""
    folder, reference = Path(folder), Path(reference)
    assert checkpoint_step(folder) == checkpoint_step(reference)
    for name in ["checkpoint.h5", "trajectory.h5md", "bodies.h5md", "fields.vtkhdf"]:
        assert (folder / name).exists() == (reference / name).exists()
        if (reference / name).exists():
            assert_same_arrays(folder / name, reference / name)
    tables = [
        {path.name: path.read_text() for path in f.glob("*.csv")} for f in (folder, reference)
    ]
    assert "observables.csv" in tables[1]
    assert tables[0] == tables[1]


def snapshot(folder):
    """The bytes of every file in a folder."""
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def without_table(case, name):
    """A case file's text without one of its tables."""
    return "\n\n".join(part for part in case.split("\n\n") if not part.startswith(f"[{name}]"))

"""Runs `seston bench` for the scripts that compare it with other codes."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any


def cores() -> int:
    return len(os.sched_getaffinity(0))


def output_of(command: Sequence[str], threads: int, folder: Path | None = None) -> str:
    """Runs a command on so many OpenMP threads, and ends the script if it fails."""
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def bench(seston: Sequence[str], arguments: Sequence[str], threads: int) -> dict[str, Any]:
    """The result of one case. `seston` is the program, after its launcher if it has one."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "result.json"
        output_of([*seston, "bench", *arguments, "--json", str(path)], threads)
        result: dict[str, Any] = json.loads(path.read_text())[0]
    return result

"""Reruns every row of the validation page, and writes validation.md and validation.png."""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import bead_rows
import body_rows
import fluid_rows
import wall_rows
from findings import Finding, MissingInputError
from report import Outcome, cells_of, draw_figure, write_page
from runs import Runner

ROOT = Path(__file__).resolve().parents[2]
ROWS = {
    row.__name__: row
    for row in [
        fluid_rows.shear_wave,
        fluid_rows.equipartition,
        fluid_rows.conservation,
        bead_rows.bead_mobility,
        bead_rows.long_time_tail,
        bead_rows.lammps_chain,
        bead_rows.melt,
        bead_rows.kirkwood,
        wall_rows.slit,
        wall_rows.sphere_arrays,
        wall_rows.voxel_duct,
        fluid_rows.start_up_shear,
        fluid_rows.sheared_chains,
        body_rows.rigid_sphere,
        body_rows.settling_sphere,
        body_rows.swimmer,
    ]
}


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seston", required=True, metavar="PROGRAM")
    add("--device", choices=["cpu", "gpu"], default="cpu", help="small runs stay on the CPU")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="runs at a time")
    add(
        "--scale", type=float, default=1, help="multiplies the long runs' steps; below 1, rows fail"
    )
    add("--only", nargs="+", choices=ROWS, metavar="ROW", help=", ".join(ROWS))
    add("--out", type=Path, help="default: docs, or build/validation with --only or --scale")
    options = parser.parse_args()
    if options.jobs < 1 or not options.scale > 0:
        parser.error("--jobs and --scale must be above 0")
    try:
        options.version = subprocess.check_output([options.seston, "--version"], text=True)
    except (OSError, subprocess.CalledProcessError) as error:
        parser.error(f"--seston: {error}")
    is_partial = options.only or options.scale != 1
    options.out = options.out or ROOT / ("build/validation" if is_partial else "docs")
    return options


def attempt(name, runner):
    row = ROWS[name]
    try:
        found = row(runner)
    except MissingInputError as error:
        return Outcome(name, row.__doc__, Finding(), "skipped", str(error))
    except Exception as error:  # the other rows go on
        return Outcome(name, row.__doc__, Finding(), "FAIL", f"{type(error).__name__}: {error}")
    passed = all(check.passed for check in found.checks)
    return Outcome(name, row.__doc__, found, "pass" if passed else "FAIL")


def summary_of(options, runner, seconds):
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    hardware = " and ".join([model[1] if model else platform.machine(), *sorted(runner.gpus)])
    return (
        f"{options.version.splitlines()[0]} took {seconds:.0f} s with `--jobs {options.jobs} "
        f"--scale {options.scale:g}` on {hardware}."
    )


def main():
    options = parse_options()
    options.out.mkdir(parents=True, exist_ok=True)
    names = [name for name in ROWS if name in (options.only or ROWS)]
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(names)) as pool:
        runner = Runner(options.seston, options.device, options.jobs, options.scale, Path(folder))
        futures = [pool.submit(attempt, name, runner) for name in names]
        try:
            for future in as_completed(futures):
                outcome, seconds = future.result(), time.monotonic() - start
                print(f"{outcome.name}: {outcome.verdict} after {seconds:.0f} s", outcome.remark)
                for check in outcome.finding.checks:
                    print("   ", " | ".join(filter(None, cells_of(check))))
                sys.stdout.flush()
        finally:
            for queue in runner.queues.values():
                queue.shutdown(cancel_futures=True)
    outcomes = [future.result() for future in futures]
    summary = summary_of(options, runner, time.monotonic() - start)
    write_page(options.out / "validation.md", outcomes, summary)
    draw_figure(options.out / "validation.png", outcomes)
    print(summary, f"The page is {options.out / 'validation.md'}.")
    return int(any(outcome.verdict == "FAIL" for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())

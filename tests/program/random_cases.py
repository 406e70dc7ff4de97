"""Runs seeded random cases in several ways that must give the same bits.

    python tests/program/random_cases.py [--count N] [--device gpu] PROGRAM [OTHER_PROGRAM]

With one program, each case runs on one rank, and then on several ranks, with a restart, without
output, and as a new stage. With two programs, each runs the case once and nothing else is run; on
one rank, that needs no launcher. A line for each seed gives the verdict, which is in capitals if it
is a failure. The folders of all but equal runs are kept.
"""

import argparse
import csv
import os
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
from case_generator import random_case, random_frame

OUTPUTS = ["log", "trajectory", "bodies", "fields", "checkpoint", "correlations", "profile"]


class RunError(Exception):
    def __init__(self, output, done):
        self.verdict = {1: "stopped", 2: "refused"}.get(done.returncode, "CRASHED")
        super().__init__(f"{output}: {' '.join(done.stderr.split())[:400]}")


def contents(path):
    """A table's columns or an HDF5 file's arrays, by name."""
    if path.suffix != ".csv":
        return harness.array_bits(path)
    with path.open() as file:
        return {column[0]: column[1:] for column in zip(*csv.reader(file), strict=True)}


def differences(one, other, is_state_only=False, ignore_new=False):
    """The files, columns and arrays that differ between the folders of two runs."""
    names = {path.name for folder in (one, other) for path in folder.glob("[!.]*")}
    names -= {"checkpoint.previous.h5", "case.toml"}
    found = []
    for name in ["checkpoint.h5"] if is_state_only else sorted(names):
        if not (one / name).exists() or not (other / name).exists():
            found += [] if ignore_new and not (one / name).exists() else [name]
            continue
        first, second = contents(one / name), contents(other / name)
        found += [
            f"{name}:{part}"
            for part in (first if ignore_new else first | second)
            if first.get(part) != second.get(part)
            and not (is_state_only and part.startswith(("corr", "profile")))
        ]
    return found


class Trial:
    """One seed's case in a folder of its own."""

    def __init__(self, seed, folder, has_morse_and_dihedrals=False):
        self.case = random_case(seed, has_morse_and_dihedrals=has_morse_and_dihedrals)
        self.frame = random_frame(seed)
        self.folder = folder
        self.path = self.frame.write(self.case, folder)
        self.dice = random.Random(f"ranks {seed}")

    def start(self, program, arguments, ranks):
        return subprocess.run(
            harness.command(arguments, ranks, program),
            env=harness.environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=harness.PATIENCE,
        )

    def layout(self, program, ranks):
        """A random grid of so many ranks, or else the first simpler layout that the box allows."""
        grid = [1, 1, 1]
        for factor in {4: [2, 2], 6: [2, 3]}.get(ranks, [ranks]):
            grid[self.dice.randrange(3)] *= factor
        layouts = [(ranks, ["--grid", "x".join(map(str, grid))]), (ranks, []), (2, [])]
        for count, options in layouts if ranks > 1 else []:
            check = ["check", self.path, "--ranks", count, *options]
            if self.start(program, check, 1).returncode == 0:
                return count, options
        return 1, []

    def run(self, program, output, ranks=1, changes=None, options=()):
        ranks, grid = self.layout(program, ranks)
        arguments = harness.run_arguments(
            self.path, self.folder / output, [*grid, *options], changes
        )
        done = self.start(program, arguments, ranks)
        with (self.folder / "log").open("a") as log:
            print("$", *done.args, f"\n{done.stdout}{done.stderr}", file=log)
        if done.returncode != 0:
            raise RunError(output, done)
        return self.folder / output

    def other_ways(self, program, whole):
        """Yields the name of each other way to run the case, and what differs."""
        dice = self.dice
        split = self.run(program, "ranks", dice.choice([2, 3, 4, 4, 5, 6]))
        yield "ranks", differences(whole, split)

        middle = {"run.steps": dice.randrange(self.case["run.steps"])}
        self.run(program, "resumed", dice.choice([1, 1, 2, 3]), middle)
        yield "resumed", differences(whole, self.run(program, "resumed", dice.choice([1, 2])))

        quiet = {f"output.{name}_every": 0 for name in OUTPUTS} | {"output.pressure": False}
        yield "quiet", differences(whole, self.run(program, "quiet", 1, quiet), True)

        if dice.random() < 0.3:
            later = {"run.steps": 15, "run.dt": 0.8 * self.case["run.dt"] * self.frame.units[1]}
            stages = [
                self.run(program, f"stage-{ranks}", ranks, later, ["--from", whole])
                for ranks in (1, dice.choice([2, 3, 4]))
            ]
            yield "stage", differences(*stages)

    def against_itself(self, program):
        """The verdict and its reason."""
        try:
            whole = self.run(program, "whole")
        except RunError as error:
            return error.verdict, str(error)
        if "nan" in (whole / "observables.csv").read_text():
            return "NAN", ""
        try:
            for way, found in self.other_ways(program, whole):
                if found:
                    return "DIFFERENT", f"{way}: {found[:8]}"
        except RunError as error:
            return error.verdict.upper(), str(error)
        return "equal", ""

    def against_other(self, first, second, ranks=1, ignore_new=False):
        """The verdict and its reason."""
        errors = []
        for program, output in [(first, "first"), (second, "second")]:
            try:
                self.run(program, output, ranks)
            except RunError as error:
                errors.append(error)
        if errors:
            is_alike = len(errors) == 2 and errors[0].verdict == errors[1].verdict
            verdict = errors[-1].verdict
            return verdict if is_alike else verdict.upper(), " | ".join(map(str, errors))
        found = differences(self.folder / "first", self.folder / "second", ignore_new=ignore_new)
        return ("DIFFERENT", str(found[:8])) if found else ("equal", "")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", type=os.path.abspath)
    parser.add_argument("other_program", type=os.path.abspath, nargs="?")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="that of the first case")
    parser.add_argument("--work", type=Path, default=Path("build/random-cases"))
    parser.add_argument("--device", choices=["cpu", "gpu"], help="passed to every run")
    parser.add_argument("--jobs", type=int, default=1, help="cases that run at a time")
    parser.add_argument("--ranks", type=int, default=1, help="on which two programs are compared")
    parser.add_argument(
        "--ignore-new",
        action="store_true",
        help="leave out the files, columns and arrays that only OTHER_PROGRAM writes",
    )
    parser.add_argument("--morse-and-dihedrals", action="store_true", help="add them to the cases")
    arguments = parser.parse_args()
    if arguments.device:
        os.environ["SESTON_TEST_DEVICE"] = arguments.device
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("SESTON_TEST_MPIRUN", "mpirun --oversubscribe --bind-to none")

    def fails(seed):
        folder = arguments.work / f"seed-{seed}"
        shutil.rmtree(folder, ignore_errors=True)
        trial = Trial(seed, folder, arguments.morse_and_dihedrals)
        verdict, reason = (
            trial.against_other(
                arguments.program, arguments.other_program, arguments.ranks, arguments.ignore_new
            )
            if arguments.other_program
            else trial.against_itself(arguments.program)
        )
        print(f"{seed} {verdict} {reason}\n", end="", flush=True)
        if verdict == "equal":
            shutil.rmtree(folder)
        return verdict.isupper()

    with ThreadPoolExecutor(arguments.jobs) as pool:
        return int(
            sum(pool.map(fails, range(arguments.seed, arguments.seed + arguments.count))) > 0
        )


if __name__ == "__main__":
    sys.exit(main())

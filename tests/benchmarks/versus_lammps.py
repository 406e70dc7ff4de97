"""Times LAMMPS beside `seston bench melt-small`: 32,000 Kremer-Grest beads in a Langevin bath.

LAMMPS starts from the last frame of a short Seston run. It gets one MPI rank a core, and the
fastest of three skins with each of its accelerator packages. Needs h5py.
"""

import argparse
import re
import shlex
import tempfile
from pathlib import Path

import h5py
import numpy as np
from seston_bench import bench, cores, output_of

EDGE = 33.592
SKINS = (0.3, 0.4, 0.55)
SUFFIXES = {"OPT": "opt", "OPENMP": "omp", "INTEL": "intel"}
INPUT = """
units lj
atom_style bond
special_bonds fene
read_data melt.data
pair_style lj/cut 1.122462
pair_coeff * * 1 1
bond_style fene
bond_coeff * 30 1.5 1 1
neighbor ${skin} bin
neigh_modify every 1 delay 1 check yes
velocity all create 1 1
fix motion all nve
fix bath all langevin 1 1 2 1
timestep 0.01
run 100
run ${steps}
"""


def write_start(seston: str, folder: Path, threads: int) -> None:
    case, out = folder / "melt.toml", folder / "out"
    case.write_text(output_of([seston, "example", "melt"], 1))
    changes = [f"box.size=[{EDGE},{EDGE},{EDGE}]", "run.steps=500", "output.trajectory_every=500"]
    changes += ["particles.melt.count=320", "particles.melt.length=100"]
    run = [seston, "run", str(case), "--device", "cpu", "--output", str(out)]
    output_of(run + [f"--set={change}" for change in changes], threads)
    with h5py.File(out / "trajectory.h5md") as file:
        beads = file["particles/trajectory"]
        ids, bonds = beads["id"][:], file["connectivity/bonds"][:]
        atoms = np.column_stack([ids, beads["position/value"][-1], beads["image/value"][-1]])
    with (folder / "melt.data").open("w") as data:
        data.write(f"A melt\n\n{len(ids)} atoms\n{len(bonds)} bonds\n1 atom types\n1 bond types\n")
        data.writelines(f"0 {EDGE} {axis}lo {axis}hi\n" for axis in "xyz")
        data.write("\nMasses\n\n1 1\n\nAtoms # bond\n\n")
        np.savetxt(data, atoms, "%d 0 1 %.9f %.9f %.9f %d %d %d")
        data.write("\nBonds\n\n")
        np.savetxt(data, np.column_stack([1 + np.arange(len(bonds)), bonds]), "%d 1 %d %d")


def time_lammps(launcher: list[str], lammps: str, folder: Path, steps: int) -> float:
    """The milliseconds a step of the fastest variant."""
    (folder / "melt.in").write_text(INPUT)
    about = output_of([lammps, "-help"], 1, folder)
    print(" ", re.findall(r"Large-scale Atomic.*", about)[0])
    packages = about.partition("Installed packages:")[2].partition("List of")[0].split()
    times = []
    for suffix in [None, *(SUFFIXES[name] for name in packages if name in SUFFIXES)]:
        for skin in SKINS:
            command = [*launcher, lammps, "-in", "melt.in", "-var", "skin", str(skin)]
            command += ["-var", "steps", str(steps), *(["-suffix", suffix] if suffix else [])]
            log = output_of(command, 1, folder)
            times.append(1e3 * float(re.findall(r"Loop time of (\S+)", log)[-1]) / steps)
            use = re.findall(r"\S+ CPU use", log)[-1]
            print(f"  {suffix or 'plain'}, skin {skin}: {times[-1]:.4g} ms, {use}", flush=True)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seston", default="build/seston", help="the program")
    parser.add_argument("--lammps", default="lmp", help="the program, on PATH or by its full path")
    parser.add_argument("--mpirun", default="mpirun", help="the launcher, with its options")
    parser.add_argument("--cores", type=int, default=cores())
    parser.add_argument("--steps", type=int, default=1000, help="timed in each LAMMPS run")
    parser.add_argument("--seconds", default="3", help="of timed steps in each Seston run")
    options = parser.parse_args()
    count = options.cores
    launcher = [*shlex.split(options.mpirun), "-n", str(count)] if count > 1 else []

    print(f"32,000 beads on {count} cores")
    with tempfile.TemporaryDirectory() as folder:
        write_start(options.seston, Path(folder), count)
        peer = time_lammps(launcher, options.lammps, Path(folder), options.steps)
    print(f"LAMMPS, ranks: {peer:.4g} ms a step")
    case = ["melt-small", "--device", "cpu", "--seconds", options.seconds]
    ways = [("threads", [], count), ("ranks", launcher, 1)]
    for name, prefix, threads in ways if count > 1 else ways[:1]:
        own = bench([*prefix, options.seston], case, threads)["ms_per_step"]
        print(f"Seston, {name}: {own:.4g} ms a step, {peer / own:.2f} times LAMMPS's rate")


if __name__ == "__main__":
    main()

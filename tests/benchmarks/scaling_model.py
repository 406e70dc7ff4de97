"""Prints a model, not a measurement, of weak and strong scaling, as Markdown.

It reads the JSON of `seston bench` on one rank, for cubes of several sizes at one concentration,
each with and without `--self-exchange xyz`. A rank's block is taken as a cube that exchanges along
all three axes. Its times are interpolated between the measured cubes, never extrapolated.

A step is the measured work plus the part of each transfer that outlasts the work it overlaps:

  halo       overlaps the inner fluid and, unless lists are rebuilt, the interior particles
  ghosts     overlap the interior spreading
  allreduce  overlaps the boundary spreading and the outer fluid, and then delays the halo
  rebuild    four rounds of messages and an allreduce, which overlap nothing

Left out are uneven load, contention and jitter, and that more beads rebuild a little more often.
"""

import argparse
import json
import math
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

NEIGHBOURS = 26
Figures = defaultdict[str, float]  # a result's numbers and its phases; times are in ms


def read(paths: list[Path]) -> tuple[list[Figures], list[Figures]]:
    """The results without and with self-exchange, each by rising size."""
    results = []
    for result in (result for path in paths for result in json.loads(path.read_text())):
        if result["ranks"] != 1 or result["nodes"] == 0:
            sys.exit(f"{result['name']}: the model needs results with a fluid, on one rank")
        figures = defaultdict(float, result["phases_ms"])
        figures["kernels"] = sum(ms for name, ms in figures.items() if "in flight" not in name)
        figures["interior"] = figures["particles"]  # a phase, and also the name of the count
        figures |= {key: value for key, value in result.items() if isinstance(value, int | float)}
        results.append(figures)
    results.sort(key=lambda figures: figures["nodes"])
    return [r for r in results if not r["halo_bytes"]], [r for r in results if r["halo_bytes"]]


def at_size(results: list[Figures], nodes: float) -> Figures | None:
    """Each figure follows a power law between neighbouring sizes."""
    sizes = [result["nodes"] for result in results]
    if not sizes[0] <= nodes <= sizes[-1]:
        return None
    figures: Figures = defaultdict(float)
    for key in {key for result in results for key in result}:
        values = np.log([max(result[key], 1e-30) for result in results])
        figures[key] = math.exp(np.interp(math.log(nodes), np.log(sizes), values))
    return figures


def step_ms(block: Figures, gpus: int, staged: bool, network: argparse.Namespace) -> float:
    def transfer(size: float) -> float:
        ns_a_byte: float = 1 / network.bandwidth + (2 / network.host_bandwidth if staged else 0)
        return float(1e-3 * NEIGHBOURS * network.latency + 1e-6 * size * ns_a_byte)

    rebuilds = 1 / block["steps_per_rebuild"] if block["steps_per_rebuild"] >= 1 else 0

    def waits(halo: float, ghosts: float) -> float:
        return (
            (1 - rebuilds) * max(halo - block["fluid"] - block["interior"], 0)
            + rebuilds * max(halo - block["fluid"], 0)
            + max(ghosts - block["spreading"], 0)
        )

    # What the rank waited for its own messages is replaced by the waits for the network.
    measured_waits = waits(block["fluid halo in flight"], block["ghosts in flight"])
    work = max(block["ms_per_step"] - measured_waits, block["kernels"])
    allreduce = 1e-3 * float(network.allreduce) * math.log2(gpus)
    delay = max(allreduce - block["spreading, boundary"] - block["fluid, outer layers"], 0)
    ghosts = transfer(block["ghost_bytes"]) if block["ghost_bytes"] >= 1 else 0
    rebuild = 3 * transfer(0) + transfer(2 * block["ghost_bytes"]) + allreduce
    return work + waits(delay + transfer(block["halo_bytes"]), ghosts) + rebuilds * rebuild


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("files", type=Path, nargs="+", help="from seston bench --json")
    add("--weak", type=int, default=256, metavar="EDGE", help="of each GPU's block")
    add("--strong", type=int, default=1024, metavar="EDGE", help="of the whole box")
    add("--bandwidth", type=float, default=25, help="GB/s a GPU, each way")
    add("--host-bandwidth", type=float, default=50, help="GB/s between a GPU and its host")
    add("--latency", type=float, default=2, help="µs a message, one after another")
    add("--allreduce", type=float, default=3, help="µs for each doubling of the ranks")
    options = parser.parse_args()
    alone, exchanging = read(options.files)
    if not alone or not exchanging:
        parser.error("give results both with and without --self-exchange xyz")

    print(
        f"A model, not a measurement. It assumes {options.bandwidth:g} GB/s a GPU each way, "
        f"{options.latency:g} µs for each of {NEIGHBOURS} messages,\n{options.allreduce:g} µs × "
        f"log₂ P for an allreduce, and {options.host_bandwidth:g} GB/s for each of staging's two "
        "copies.\nEfficiency is against the rate of one GPU without exchanges."
    )
    for is_weak, edge in [(True, options.weak), (False, options.strong)]:
        one = at_size(alone, edge**3 if is_weak else min(edge**3, alone[-1]["nodes"]))
        if one is None:
            parser.error(f"no results without --self-exchange span {edge}³ nodes")
        title = (
            f"Weak scaling, {edge}³ nodes a GPU" if is_weak else f"Strong scaling, {edge}³ nodes"
        )
        print(f"\n{title} (model; one GPU measured at {round(one['nodes'] ** (1 / 3))}³):\n")
        print("| GPUs | staged, ms a step | efficiency | CUDA-aware, ms a step | efficiency |")
        print("| ---: | ---: | ---: | ---: | ---: |")
        for gpus in (2**k for k in range(10)):
            nodes = edge**3 / (1 if is_weak else gpus)
            block = at_size(exchanging if gpus > 1 else alone, nodes)
            if block is None:
                continue
            ideal = one["ms_per_step"] * nodes / one["nodes"]
            times = [
                step_ms(block, gpus, staged, options) if gpus > 1 else block["ms_per_step"]
                for staged in (True, False)
            ]
            print(f"| {gpus} |", *(f"{ms:.3g} | {ideal / ms:.0%} |" for ms in times))


if __name__ == "__main__":
    main()

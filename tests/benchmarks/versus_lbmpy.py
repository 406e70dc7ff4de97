# /// script
# requires-python = ">=3.11"
# dependencies = ["lbmpy==2.0", "pystencils==2.0", "sympy==1.14.0", "py-cpuinfo==9.0.0"]
# ///
"""Times lbmpy's fluctuating D3Q19 kernel beside `seston bench fluid`.

lbmpy generates the kernels of waLBerla and ESPResSo 5. It gets ESPResSo's method (weighted MRT
with Philox noise) in single precision, and every advantage: sizes and rates known at compile time,
aligned rows, no force field, no periodic ghost copy, and the fastest of several variants. Seston's
time is that of whole steps. The GPU needs CuPy as well, and the CPU g++ on x86.
"""

# mypy: disable-error-code="import-not-found, import-untyped, no-untyped-call, attr-defined"
import argparse
import math
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from seston_bench import bench, cores

# The case `fluid` in lattice units: dt = 0.01, spacing 1, density 0.85, viscosity 3 and kT = 1.
KT = 0.01**2 / 0.85
VISCOSITY = 3 * 0.01
ROW_ALIGNMENT = 32  # floats
GPU_BLOCKS = [(32, 2, 1), (32, 4, 1), (32, 4, 2), (64, 1, 1), (64, 2, 1), (64, 4, 1), (64, 2, 2)]
GPU_BLOCKS += [(128, 1, 1), (128, 2, 1), (128, 4, 1), (256, 1, 1), (256, 2, 1), (512, 1, 1)]
# pystencils 2.0 ignores its option use_nontemporal_stores, so a header stands in for it.
STREAMING_STORES = """#include <immintrin.h>
#define _mm256_storeu_ps _mm256_stream_ps
#define _mm512_storeu_ps _mm512_stream_ps"""


class Fluid:
    """Two arrays of populations, less their values at rest, in the layout fzyx."""

    def __init__(self, edge: int, on_gpu: bool) -> None:
        self.edge = edge
        self.on_gpu = on_gpu
        self.step = 0
        self.arrays = [self.allocate(), self.allocate()]

    def allocate(self) -> Any:
        """An array [x, y, z, f] with a layer of ghosts, whose rows are aligned at x = 1."""
        size = self.edge + 2
        row = math.ceil(size / ROW_ALIGNMENT) * ROW_ALIGNMENT
        count = 19 * size * size * row
        if self.on_gpu:
            import cupy

            memory = cupy.zeros(count + ROW_ALIGNMENT, np.float32)
            address = memory.data.ptr
        else:
            memory = np.zeros(count + ROW_ALIGNMENT, np.float32)
            address = memory.ctypes.data
        first = -(address // 4 + 1) % ROW_ALIGNMENT
        return memory[first : first + count].reshape(19, size, size, row)[..., :size].T

    def advance(self, kernel: Any, steps: int) -> float:
        """Returns the seconds that a step took."""
        start = time.perf_counter()
        for _ in range(steps):
            kernel(src=self.arrays[0], dst=self.arrays[1], seed=1, time_step=self.step)
            self.arrays.reverse()
            self.step += 1
        if self.on_gpu:
            self.arrays[0].device.synchronize()
        return (time.perf_counter() - start) / steps

    def time(self, kernel: Any, seconds: float) -> float:
        """The median of five stretches, as in `seston bench`."""
        self.advance(kernel, 2)
        steps = math.ceil(seconds / 5 / self.advance(kernel, 2))
        return statistics.median(self.advance(kernel, steps) for _ in range(5))

    def temperature(self, stencil: Any) -> float:
        """The variance of the momentum in the middle of the middle plane, over kT."""
        middle = slice(1 + self.edge // 4, 1 + 3 * self.edge // 4)
        plane = self.arrays[0][middle, middle, self.edge // 2]
        momentum = (plane.get() if self.on_gpu else plane) @ np.array(list(stencil), float)
        return float(momentum.var(axis=(0, 1)).mean() / KT)


def update_rule(fluid: Fluid) -> Any:
    import lbmpy
    import pystencils

    shear = 2 / (6 * VISCOSITY + 1)
    odd = (4 - 2 * shear) / (2 - shear / 4)  # the magic parameter 3/16
    array = fluid.arrays[0]
    strides = tuple(stride // array.itemsize for stride in array.strides)
    # Field.create_fixed_size would drop the padding of the rows.
    source = pystencils.Field(
        "src", pystencils.FieldType.GENERIC, np.float32, (2, 1, 0), array.shape, strides
    )
    method = lbmpy.LBMConfig(
        stencil=lbmpy.LBStencil(lbmpy.Stencil.D3Q19),
        method=lbmpy.Method.MRT,
        weighted=True,
        compressible=True,
        relaxation_rates=[shear, shear, odd, shear],
        fluctuating={"temperature": KT},
    )
    options = lbmpy.LBMOptimisation(symbolic_field=source, cse_global=True)
    return lbmpy.create_lb_update_rule(lbm_config=method, lbm_optimisation=options)


def launcher(kernel: Any, edge: int, block: tuple[int, ...]) -> Any:
    """Launches through CuPy alone, which spares the time that pystencils takes for each call."""
    grid = tuple(math.ceil(edge / threads) for threads in block)
    parameters = [
        (p.fields[0].name, None) if p.is_field_parameter else (p.name, p.dtype.numpy_dtype.type)
        for p in kernel.kernel.parameters
    ]

    def launch(**given: Any) -> None:
        values = tuple(kind(given[name]) if kind else given[name] for name, kind in parameters)
        kernel.raw_kernel(grid, block, values)

    return launch


def variants(rule: Any, fluid: Fluid, threads: int) -> Iterator[tuple[str, Any]]:
    import pystencils
    from pystencils.jit.cpu import CpuJit, GccInfo
    from pystencils.sympyextensions.fast_approximation import (
        insert_fast_divisions,
        insert_fast_sqrts,
    )

    fits_32_bits = 19 * fluid.arrays[0].strides[-1] // 4 < 2**31
    target = pystencils.Target.CUDA if fluid.on_gpu else pystencils.Target.auto_cpu()
    config = pystencils.CreateKernelConfig(
        target=target,
        default_dtype="float32",
        index_dtype="int32" if fits_32_bits else "int64",
        ghost_layers=1,
    )
    if fluid.on_gpu:
        rule = insert_fast_divisions(insert_fast_sqrts(rule))
        kernel = pystencils.create_kernel(rule, config).compile()
        for block in GPU_BLOCKS:
            if math.prod(block) <= kernel.raw_kernel.max_threads_per_block:
                yield f"blocks of {block}", launcher(kernel, fluid.edge, block)
        return
    config.cpu.openmp.enable = True
    config.cpu.openmp.num_threads = threads
    config.cpu.vectorize.enable = True
    config.cpu.vectorize.assume_inner_stride_one = True
    with tempfile.NamedTemporaryFile("w", suffix=".h") as header:
        print(STREAMING_STORES, file=header, flush=True)
        for stores, flags in [("plain", []), ("streaming", ["-include", header.name])]:
            config.function_name = f"with_{stores}_stores"
            config.jit = CpuJit(GccInfo(extra_cxxflags=flags))  # -Ofast -march=native
            kernel = pystencils.create_kernel(rule, config).compile()
            yield f"{target.name}, {stores} stores", kernel


def time_lbmpy(edge: int, on_gpu: bool, threads: int, seconds: float) -> float:
    """The GLUPS of the fastest variant."""
    start = time.perf_counter()
    fluid = Fluid(edge, on_gpu)
    rule = update_rule(fluid)
    print(f"  lbmpy derived its method in {time.perf_counter() - start:.0f} s", flush=True)
    trials = []
    for name, kernel in variants(rule, fluid, threads):
        if fluid.step == 0:
            fluid.advance(kernel, 20)  # The noise fills the fluid, which starts at rest.
        step_seconds = fluid.time(kernel, seconds / 5)
        print(f"  lbmpy, {name}: {1e-9 * edge**3 / step_seconds:.4g} GLUPS", flush=True)
        trials.append((step_seconds, kernel))
    step_seconds, kernel = min(trials, key=lambda trial: trial[0])
    step_seconds = min(step_seconds, fluid.time(kernel, seconds))
    temperature = fluid.temperature(rule.method.stencil)
    print(f"  lbmpy's fluid is at {temperature:.3f} kT after {fluid.step} steps")
    if not 0.7 < temperature < 1.3:
        sys.exit("lbmpy's fluid is not at its temperature, so its time does not count")
    return 1e-9 * edge**3 / step_seconds


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seston", default="build/seston", help="the program")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--edge", type=int, default=256, help="nodes along each axis")
    parser.add_argument("--threads", type=int, default=cores(), help="for both codes")
    parser.add_argument("--seconds", type=float, default=2, help="of timed steps, for each code")
    parser.add_argument("--only-lbmpy", action="store_true")
    options = parser.parse_args()
    edge, on_gpu = options.edge, options.device == "gpu"
    if not 32 <= edge <= (1024 if on_gpu else 448):
        parser.error("--edge: from 32 to 1024; on the CPU to 448, as SIMD noise has 32-bit indices")
    os.environ.setdefault("OMP_PROC_BIND", "true")

    print(f"{edge}^3 nodes on", "the GPU" if on_gpu else f"{options.threads} CPU threads")
    rates = {}
    case = ["fluid", "--device", options.device, "--seconds", str(options.seconds)]
    case += ["--set", f"box.size=[{edge},{edge},{edge}]"]
    if not options.only_lbmpy:
        for name, more in [("default", []), ("single", ["--set", "fluid.precision=single"])]:
            rates[name] = bench([options.seston], case + more, options.threads)["glups"]
            print(f"Seston, {name} precision: {rates[name]:.4g} GLUPS", flush=True)
    peer = time_lbmpy(edge, on_gpu, options.threads, options.seconds)
    print(f"lbmpy, single precision: {peer:.4g} GLUPS")
    for name, rate in rates.items():
        print(f"Seston, {name} precision: {rate / peer:.2f} times lbmpy's rate")


if __name__ == "__main__":
    main()

"""The Spack recipe. It builds the git checkout that it lies in."""

from pathlib import Path

from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage


class Seston(CMakePackage, CudaPackage):
    """Polymers and colloids in a thermally fluctuating lattice-Boltzmann fluid."""

    git = Path(__file__).resolve().parents[6].as_uri()

    version("main", branch="main")

    variant("plot", default=True, description="Install what seston-plot needs")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("eigen@3.4:", type="build")
    depends_on("random123", type="build")
    depends_on("boost@1.71: +program_options")
    depends_on("fmt@9:")
    depends_on("hdf5@1.10.7: +mpi")
    depends_on("mpi")
    depends_on("tomlplusplus@3.3:")
    depends_on("zlib-api")
    depends_on("cuda@12:", when="+cuda")
    with when("+plot"):
        depends_on("python@3.11:", type="run")
        depends_on("py-h5py@3.7:", type="run")
        depends_on("py-matplotlib@3.6:", type="run")

    conflicts("%gcc@:11", msg="Seston needs GCC 12 or later")
    conflicts("cuda_arch=none", when="+cuda", msg="Name the GPU: cuda_arch=90 is the H100")

    def cmake_args(self):
        options = [self.define_from_variant("SESTON_CUDA", "cuda")]
        if self.spec.satisfies("+cuda"):
            options.append(self.define_from_variant("CMAKE_CUDA_ARCHITECTURES", "cuda_arch"))
        return options

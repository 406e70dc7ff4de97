# Everything is found on the system; nothing is downloaded.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS C CXX)
find_package(OpenMP REQUIRED COMPONENTS CXX)

set(HDF5_PREFER_PARALLEL ON)
unset(HDF5_IS_PARALLEL CACHE) # the last answer would confuse FindHDF5
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
# FindHDF5 does not recognise a parallel HDF5 2, so its header is asked.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES HDF5::HDF5)
unset(SESTON_HDF5_IS_PARALLEL CACHE)
check_symbol_exists(H5_HAVE_PARALLEL H5pubconf.h SESTON_HDF5_IS_PARALLEL)
unset(CMAKE_REQUIRED_LIBRARIES)
if(NOT SESTON_HDF5_IS_PARALLEL)
  message(FATAL_ERROR "The HDF5 in ${HDF5_INCLUDE_DIRS} has no MPI support. Install a parallel "
                      "build (Debian: libhdf5-openmpi-dev), or point HDF5_ROOT at one.")
endif()

find_package(Boost 1.71 CONFIG REQUIRED COMPONENTS program_options)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(ZLIB REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

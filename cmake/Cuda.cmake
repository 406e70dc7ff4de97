# Decides whether the CUDA back end is built, and for which GPUs.
if(NOT DEFINED SESTON_CUDA)
  find_package(CUDAToolkit 12 QUIET)
  if(NOT CUDAToolkit_FOUND)
    message(NOTICE "No CUDA Toolkit 12 or later was found, so Seston will run on CPUs only.")
  endif()
endif()
option(SESTON_CUDA "Build the CUDA back end" ${CUDAToolkit_FOUND})
if(NOT SESTON_CUDA)
  return()
endif()

find_package(CUDAToolkit 12 REQUIRED)
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE}) # found in /usr/local/cuda too
endif()

# Machine code for this machine's GPUs or, where it has none, for the A100 and H100. PTX for the
# toolkit's oldest architecture comes with either, so that the driver can compile for any other
# card: a login node's GPU is often not that of the compute nodes.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE present ERROR_QUIET)
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE supported)
  string(REPLACE "." "" present "${present}")
  string(REPLACE "\n" ";" present "${present}")
  string(REGEX MATCHALL "[0-9]+" supported "${supported}")
  list(FILTER supported EXCLUDE REGEX "^[3-6].$")
  list(SORT supported COMPARE NATURAL)
  list(GET supported 0 oldest)

  set(architectures "")
  foreach(architecture IN LISTS supported)
    if(architecture IN_LIST present)
      list(APPEND architectures ${architecture}-real)
    endif()
  endforeach()
  if(NOT architectures)
    set(architectures 80-real 90-real)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${oldest}-virtual ${architectures} CACHE STRING "CUDA architectures")
endif()

# nvcc ignores the choice of the C++ compiler, and refuses a GCC that is newer than itself. It gets
# the C++ compiler if it takes that, and else the newest GCC that it does.
function(nvcc_accepts result compiler)
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${compiler} -E -x cu /dev/null
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
if(NOT CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX})
  find_program(SESTON_NVCC_HOST_COMPILER NAMES ${CMAKE_CXX_COMPILER} g++-15 g++-14 g++-13 g++-12
               VALIDATOR nvcc_accepts)
  if(NOT SESTON_NVCC_HOST_COMPILER)
    message(FATAL_ERROR "CUDA ${CUDAToolkit_VERSION} does not work with ${CMAKE_CXX_COMPILER}. "
                        "Install g++-12, set CMAKE_CUDA_HOST_COMPILER, or set SESTON_CUDA=OFF.")
  endif()
  set(CMAKE_CUDA_HOST_COMPILER ${SESTON_NVCC_HOST_COMPILER})
endif()

enable_language(CUDA)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # Debian 12's CMake 3.25.1 does not know it
set(CMAKE_CUDA_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static) # the same program then starts on machines without a driver
message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")

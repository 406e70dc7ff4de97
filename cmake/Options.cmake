# Build options, and the compiler flags that every target shares.
include(CheckLanguage)
if(NOT DEFINED SESTON_CUDA)
  check_language(CUDA)
endif()
set(has_nvcc OFF)
if(CMAKE_CUDA_COMPILER)
  set(has_nvcc ON)
endif()

option(SESTON_CUDA "Build the CUDA back end" ${has_nvcc})
option(SESTON_TESTS "Build the tests (needs GoogleTest)" OFF)
option(SESTON_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Equal bits need the same roundings in every copy of a formula, so no compiler may fuse a multiply
# with an add by itself. The formulas call fma where they mean it.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-lineinfo>")
if(SESTON_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()

if(SESTON_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code for the H100, and PTX that the driver compiles for any other card from Turing on.
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90 CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_STANDARD_REQUIRED ON)
endif()

# Build options, and the compiler flags that every target shares.
option(SESTON_TESTS "Build the tests (needs GoogleTest)" OFF)
option(SESTON_ASSERTIONS "Check indices, sizes and preconditions at run time (slower)" OFF)
option(SESTON_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Equal bits need the same roundings in every copy of a formula, so no compiler may fuse a multiply
# with an add by itself. The formulas call fma where they mean it.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-Xcompiler=-ffp-contract=off>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-lineinfo;-Xcompiler=-Wall,-Wextra>")
if(SESTON_ASSERTIONS)
  add_compile_definitions(SESTON_ASSERTIONS)
  # With fmt's own assertions, GCC 12 warns of an overflow that cannot happen.
  add_compile_options(-UNDEBUG $<$<COMPILE_LANGUAGE:CXX>:-Wno-stringop-overflow>)
endif()
if(SESTON_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()

cmake_minimum_required(VERSION 3.25)
project(Seston VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Particles in a fluctuating lattice-Boltzmann fluid")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Options)
include(Cuda)
include(Dependencies)
include(Layers)

add_subdirectory(include)
add_subdirectory(kernels)
add_subdirectory(decomposition)
add_subdirectory(io)
add_subdirectory(src)
include(Install)

if(SESTON_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

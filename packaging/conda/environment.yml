# Compilers and libraries for building Seston without root. docs/install.md has the commands.
name: seston
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc=13
  - gxx=13
  - cmake>=3.25
  - ninja
  - openmpi
  - hdf5=1.14.*=mpi_openmpi_*
  - libboost-devel
  - eigen
  - fmt
  - tomlplusplus
  - zlib
  # for the tests
  - gtest
  - gmock
  # for seston-plot
  - h5py
  - matplotlib-base

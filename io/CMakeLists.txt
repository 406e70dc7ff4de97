seston_layer(seston_io
  case/document.cpp
  case/known_keys.cpp
  case/read.cpp
  case/suggest.cpp
  case/validate.cpp
  case/write.cpp
  lammps/atom_style.cpp
  lammps/data_file.cpp
  lammps/header.cpp
  lammps/lines.cpp
  lammps/replicate.cpp
  lammps/sections.cpp
  collective.cpp)
target_link_libraries(seston_io PUBLIC MPI::MPI_CXX HDF5::HDF5 fmt::fmt
                                PRIVATE tomlplusplus::tomlplusplus)

seston_layer(seston_io
  case/compare.cpp
  case/document.cpp
  case/known_keys.cpp
  case/read.cpp
  case/validate.cpp
  case/validate_types.cpp
  case/validate_walls.cpp
  case/write.cpp
  checkpoint/archive.cpp
  checkpoint/plane_group.cpp
  checkpoint/state_arrays.cpp
  checksum.cpp
  file_path.cpp
  geometry/mapped_file.cpp
  geometry/stl_file.cpp
  geometry/triangle_mesh.cpp
  geometry/voxel_file.cpp
  hdf5/dataset.cpp
  hdf5/file.cpp
  hdf5/handle.cpp
  hdf5/slab.cpp
  lammps/atom_style.cpp
  lammps/data_file.cpp
  lammps/header.cpp
  lammps/lines.cpp
  lammps/replicate.cpp
  lammps/sections.cpp
  lammps/whole_molecule.cpp
  plain_file.cpp
  results/csv.cpp
  results/fields_file.cpp
  results/fingerprint.cpp
  results/journal.cpp
  results/series_file.cpp
  results/table_file.cpp
  results/table_reader.cpp
  results/trajectory_file.cpp
  shared_files.cpp
  suggest.cpp
  version.cpp)
target_link_libraries(seston_io PUBLIC seston_communicator HDF5::HDF5 fmt::fmt
                                PRIVATE tomlplusplus::tomlplusplus ZLIB::ZLIB)
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS SESTON_VERSION="${PROJECT_VERSION}")

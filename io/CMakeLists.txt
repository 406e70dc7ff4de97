seston_layer(seston_io
  collective.cpp)
target_link_libraries(seston_io PUBLIC MPI::MPI_CXX HDF5::HDF5 fmt::fmt
                                PRIVATE tomlplusplus::tomlplusplus)

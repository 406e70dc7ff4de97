seston_layer(seston_io
  case/document.cpp
  case/known_keys.cpp
  case/read.cpp
  case/suggest.cpp
  case/validate.cpp
  case/write.cpp
  collective.cpp)
target_link_libraries(seston_io PUBLIC MPI::MPI_CXX HDF5::HDF5 fmt::fmt
                                PRIVATE tomlplusplus::tomlplusplus)

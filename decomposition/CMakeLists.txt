seston_layer(seston_decomposition
  binding.cpp
  exchange.cpp
  fluid_halo.cpp
  ghosts.cpp
  id_rows.cpp
  memory_limits.cpp
  migration.cpp
  rank_grid.cpp
  ranks.cpp
  routes.cpp)
target_link_libraries(seston_decomposition PUBLIC seston_kernels MPI::MPI_CXX PRIVATE fmt::fmt)

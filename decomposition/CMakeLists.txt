# The file readers and writers link to this part alone.
seston_layer(seston_communicator communicator.cpp)
target_include_directories(seston_communicator PUBLIC
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/layers/seston_kernels>)
target_link_libraries(seston_communicator PUBLIC MPI::MPI_CXX)

seston_layer(seston_decomposition
  binding.cpp
  exchange.cpp
  fluid_halo.cpp
  ghosts.cpp
  id_rows.cpp
  memory_limits.cpp
  migration.cpp
  rank_grid.cpp
  routes.cpp)
target_link_libraries(seston_decomposition PUBLIC seston_communicator seston_kernels PRIVATE fmt::fmt)

# Open MPI and MPICH have this query, but not every MPI that derives from them.
include(CheckSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_CXX)
check_source_compiles(CXX "
  #include <mpi.h>
  #ifdef OPEN_MPI
  #include <mpi-ext.h>
  #endif
  int main() { return MPIX_Query_cuda_support(); }" SESTON_MPI_HAS_CUDA_QUERY)
if(SESTON_MPI_HAS_CUDA_QUERY)
  set_source_files_properties(binding.cpp PROPERTIES COMPILE_DEFINITIONS SESTON_MPI_HAS_CUDA_QUERY)
endif()

seston_layer(seston_kernels
  cpu/cores.cpp
  cpu/device.cpp
  cpu/fluid_update.cpp
  cpu/random_row.cpp
  cpu/spread.cpp
  fluid/node_store.cpp
  particles/lists.cpp
  particles/store.cpp)
target_compile_definitions(seston_kernels PUBLIC
  $<BUILD_INTERFACE:SESTON_HAS_CUDA=$<IF:$<BOOL:${SESTON_CUDA}>,true,false>>)
target_include_directories(seston_kernels SYSTEM PUBLIC $<BUILD_INTERFACE:${RANDOM123_INCLUDE_DIR}>)
target_link_libraries(seston_kernels PRIVATE fmt::fmt OpenMP::OpenMP_CXX)

if(SESTON_CUDA)
  target_sources(seston_kernels PRIVATE
    cuda/body_kernels.cu
    cuda/coupling_kernels.cu
    cuda/device.cu
    cuda/force_kernels.cu
    cuda/fluid_kernels.cu
    cuda/fluid_update.cu
    cuda/analysis_kernels.cu
    cuda/particle_kernels.cu
    cuda/spread.cu
    cuda/wall_kernels.cu)
  target_link_libraries(seston_kernels PRIVATE CUDA::cudart_static)
else()
  target_sources(seston_kernels PRIVATE cpu/no_gpu.cpp)
endif()

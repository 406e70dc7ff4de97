seston_layer(seston_core
  engine.cpp
  engine/coupling.cpp
  engine/fluid.cpp
  engine/fluid_transfer.cpp
  engine/particles.cpp
  engine/passes.cpp
  engine/time_step.cpp
  engine/watch.cpp
  geometry/bounds_tree.cpp
  geometry/mesh.cpp
  geometry/mesh_surface.cpp
  geometry/near_cells.cpp
  geometry/solid_parts.cpp
  geometry/solids.cpp
  geometry/sphere_pack.cpp
  geometry/survey.cpp
  geometry/wall_index.cpp
  geometry/wall_map.cpp
  geometry/wall_motion.cpp
  setup/lattice_radius.cpp
  setup/model.cpp
  setup/plan.cpp
  setup/potentials.cpp
  setup/push_off.cpp
  setup/resolve.cpp
  setup/sources.cpp
  setup/stability.cpp
  setup/start.cpp
  setup/summary.cpp)
target_link_libraries(seston_core PUBLIC seston_decomposition seston_io)

target_sources(seston_core PRIVATE
  run/checkpoint.cpp
  run/field_grid.cpp
  run/log.cpp
  run/outputs.cpp
  run/pacer.cpp
  run/run.cpp
  run/run_folder.cpp
  run/stop_signals.cpp
  run/system.cpp
  run/take_up.cpp
  run/world.cpp
  simulation.cpp)

add_subdirectory(cli)

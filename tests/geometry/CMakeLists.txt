seston_add_test(geometry_tests
  SOURCES files_test.cpp solids_test.cpp wall_index_test.cpp wall_map_test.cpp
  LIBRARIES seston_core)

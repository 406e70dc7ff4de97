seston_add_test(run_tests
  SOURCES pacer_test.cpp simulation_test.cpp
  LIBRARIES seston_core seston_io
  RANKS 1 3)

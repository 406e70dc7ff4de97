seston_add_test(measure_tests SOURCES measure_test.cpp LIBRARIES seston_test_rig RANKS 3)

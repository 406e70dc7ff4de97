seston_add_test(long_tests SOURCES long_test.cpp LIBRARIES seston_test_rig LABELS validation)

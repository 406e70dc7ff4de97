seston_add_test(measure_tests SOURCES gyration_tensor_test.cpp measure_test.cpp
                LIBRARIES seston_test_rig RANKS 3)
seston_add_test(shear_correlation_tests SOURCES shear_correlations_test.cpp
                LIBRARIES seston_test_rig)
seston_add_test(driven_flow_tests SOURCES driven_flow_test.cpp LIBRARIES seston_test_rig)

seston_add_test(decomposition_tests SOURCES decomposition_test.cpp LIBRARIES seston_decomposition
                RANKS 1 5)

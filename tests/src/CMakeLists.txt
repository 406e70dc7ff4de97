add_library(seston_test_rig STATIC ../support/rig.cpp)
target_link_libraries(seston_test_rig PUBLIC seston_core seston_test_main)

seston_add_test(physics_tests SOURCES coupling_test.cpp fluid_test.cpp particles_test.cpp
                LIBRARIES seston_test_rig)
seston_add_test(equal_bits_tests SOURCES equal_bits_test.cpp soft_matter_bits_test.cpp
                LIBRARIES seston_test_rig RANKS 8)
seston_add_test(soft_matter_tests
                SOURCES bodies_test.cpp classics_test.cpp force_field_test.cpp molecules_test.cpp
                        shear_test.cpp swimmers_test.cpp
                LIBRARIES seston_test_rig)
seston_add_test(contact_tests SOURCES anchors_test.cpp contacts_test.cpp LIBRARIES seston_test_rig)
seston_add_test(failure_tests SOURCES failure_test.cpp LIBRARIES seston_test_rig RANKS 1 3)
seston_add_test(invariance_tests SOURCES lattice_artefacts_test.cpp substeps_test.cpp
                LIBRARIES seston_test_rig)
seston_add_test(wall_tests SOURCES walls_test.cpp LIBRARIES seston_test_rig)
seston_add_test(setup_tests SOURCES limits_test.cpp summary_test.cpp table_test.cpp LIBRARIES seston_test_rig)
seston_add_test(data_file_tests SOURCES data_file_test.cpp LIBRARIES seston_test_rig RANKS 1 3)

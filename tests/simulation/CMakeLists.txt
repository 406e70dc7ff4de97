seston_add_test(simulation_tests SOURCES actions_test.cpp parameters_test.cpp snapshot_test.cpp
                LIBRARIES seston_test_rig RANKS 3)

# The example in docs/library.md is compiled and run as it stands there.
set(page ${PROJECT_SOURCE_DIR}/docs/library.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REGEX MATCH "```cpp\n([^`]*)```" block "${text}")
file(CONFIGURE OUTPUT library_example.cpp CONTENT "@CMAKE_MATCH_1@" @ONLY)
add_executable(library_example ${CMAKE_CURRENT_BINARY_DIR}/library_example.cpp)
target_link_libraries(library_example PRIVATE seston_core)
seston_register_test(library_example "" ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2
                     ${MPIEXEC_PREFLAGS} $<TARGET_FILE:library_example>)
set_tests_properties(library_example PROPERTIES
  PASS_REGULAR_EXPRESSION "stopped at step [1-9][0-9]*0\n.*Finished at step 100")

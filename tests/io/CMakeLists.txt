seston_add_test(input_tests
  SOURCES case_read_test.cpp case_write_test.cpp lammps_read_test.cpp lammps_share_test.cpp
  LIBRARIES seston_io)

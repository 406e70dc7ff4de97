seston_add_test(input_tests
  SOURCES case_read_test.cpp case_soft_matter_test.cpp case_write_test.cpp lammps_read_test.cpp
          lammps_share_test.cpp
  LIBRARIES seston_io ZLIB::ZLIB)

seston_add_test(output_tests
  SOURCES checkpoint_test.cpp checksum_test.cpp results_test.cpp table_test.cpp
  LIBRARIES seston_io
  RANKS 1 3)

seston_add_test(large_checkpoint
  SOURCES large_checkpoint_test.cpp
  LIBRARIES seston_io
  LABELS validation)

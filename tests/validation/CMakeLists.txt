seston_add_test(long_tests SOURCES long_test.cpp LIBRARIES seston_test_rig LABELS validation)

seston_register_test(nfs validation
  ${SESTON_PYTHON} -m pytest --quiet --capture=no -p no:cacheprovider
  -o pythonpath=${PROJECT_SOURCE_DIR}/tests/program ${CMAKE_CURRENT_SOURCE_DIR}/nfs.py)
set_tests_properties(nfs PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")

# The seeded tests of what must not matter, with many more seeds.
seston_register_test(invariance_sweep validation
  ${CMAKE_COMMAND} -E env SESTON_TEST_SEEDS=100
  ${SESTON_PYTHON} -m pytest --quiet -p no:cacheprovider
  ${PROJECT_SOURCE_DIR}/tests/program/test_invariance.py)

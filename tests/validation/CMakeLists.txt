seston_add_test(long_tests SOURCES long_test.cpp LIBRARIES seston_test_rig LABELS validation)

seston_register_test(nfs validation
  ${SESTON_PYTHON} -m pytest --quiet --capture=no -p no:cacheprovider
  -o pythonpath=${PROJECT_SOURCE_DIR}/tests/program ${CMAKE_CURRENT_SOURCE_DIR}/nfs.py)
set_tests_properties(nfs PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")

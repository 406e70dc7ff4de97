# Registers all tests with ctest. Those labelled "validation" are long, and left to scripts/validate.
find_package(GTest REQUIRED)
find_program(SESTON_PYTHON python3 HINTS ${PROJECT_SOURCE_DIR}/.venv/bin REQUIRED
             DOC "A Python with the packages of tests/requirements.txt")

add_library(seston_test_main STATIC support/main.cpp)
target_include_directories(seston_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(seston_test_main PUBLIC GTest::gmock MPI::MPI_CXX)
target_compile_definitions(seston_test_main PUBLIC SESTON_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Registers one command. Open MPI 4 (OMPI_) and 5 (PRTE_) are told to run as root and with more
# ranks than cores. Each test has its own session folder, as launchers race to create a shared one.
function(seston_register_test name labels)
  set(session ${PROJECT_BINARY_DIR}/tests/sessions/${name})
  file(MAKE_DIRECTORY ${session})
  set(environment
      OMP_NUM_THREADS=1
      OMPI_ALLOW_RUN_AS_ROOT=1
      OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      OMPI_MCA_rmaps_base_oversubscribe=1
      PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
      OMPI_MCA_hwloc_base_binding_policy=none
      PRTE_MCA_hwloc_default_binding_policy=none
      OMPI_MCA_mpi_yield_when_idle=1
      OMPI_MCA_pml=ob1
      OMPI_MCA_btl=^ofi,openib,uct
      OMPI_MCA_btl_vader_single_copy_mechanism=none
      OMPI_MCA_orte_tmpdir_base=${session}
      SESTON=${PROJECT_BINARY_DIR}/seston)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS "${labels}")
  if(NOT validation IN_LIST labels)
    set_tests_properties(${name} PROPERTIES TIMEOUT 900) # ends a hang; it is no test of speed
  endif()
endfunction()

# seston_add_test(NAME SOURCES file... LIBRARIES target... [RANKS count...] [LABELS label...])
#
# Builds the GoogleTest program NAME and runs it on each rank count, or else without a launcher.
function(seston_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES;RANKS;LABELS")
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE seston_test_main ${test_LIBRARIES})
  if(NOT test_RANKS)
    seston_register_test(${name} "${test_LABELS}" ${name})
  endif()
  foreach(ranks IN LISTS test_RANKS)
    seston_register_test(${name}.ranks_${ranks} "${test_LABELS}"
      ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
      $<TARGET_FILE:${name}>)
  endforeach()
endfunction()

# Each pytest file is one test, labelled with its folder's name.
file(GLOB pytest_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
foreach(file IN LISTS pytest_files)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET file STEM stem)
  seston_register_test(${folder}.${stem} ${folder}
    ${SESTON_PYTHON} -m pytest --quiet -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(${folder}.${stem} PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endforeach()
set_tests_properties(program.test_jobscripts PROPERTIES COST 1000) # mostly waits, so it goes first

# Each folder with a CMakeLists.txt holds GoogleTest programs.
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

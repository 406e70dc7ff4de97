# The program, with the cases of examples/ built in.
file(GLOB example_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${example_files})
set(examples "")
foreach(file IN LISTS example_files)
  cmake_path(GET file STEM name)
  file(READ ${file} text)
  string(APPEND examples "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT examples.inc CONTENT "@examples@" @ONLY)

add_executable(seston
  ../bench/cases.cpp
  ../bench/measure.cpp
  ../bench/report.cpp
  bench_command.cpp
  check_command.cpp
  command.cpp
  example_command.cpp
  inspect_command.cpp
  main.cpp
  run_command.cpp
  stop_command.cpp)
target_include_directories(seston PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(seston PRIVATE seston_core seston_io Boost::program_options
                                     tomlplusplus::tomlplusplus)
set_target_properties(seston PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

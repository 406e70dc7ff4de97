# Benchmarks are built with the tests, and run by hand.
add_executable(output_benchmark output_benchmark.cpp)
target_include_directories(output_benchmark PRIVATE ..)
target_link_libraries(output_benchmark PRIVATE seston_io)

add_executable(geometry_benchmark geometry_benchmark.cpp)
target_include_directories(geometry_benchmark PRIVATE ..)
target_link_libraries(geometry_benchmark PRIVATE seston_core)

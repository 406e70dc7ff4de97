add_library(seston_headers INTERFACE)
target_include_directories(seston_headers INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(seston_headers INTERFACE cxx_std_20)

# A project of its own, which knows Seston only as an installed package.
cmake_minimum_required(VERSION 3.25)
project(Drift LANGUAGES CXX)

find_package(Seston 0.1 REQUIRED)
add_executable(drift drift.cpp)
target_link_libraries(drift PRIVATE Seston::seston)

# seston_layer(TARGET SOURCES...) makes the current top-level folder a static library.
#
# The folder's headers are included as "FOLDER/name.hpp", through a link that only this target
# exports. A layer that does not link to another therefore cannot include from it either.
function(seston_layer target)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(headers ${PROJECT_BINARY_DIR}/layers/${target})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${folder} SYMBOLIC)
  add_library(${target} STATIC ${ARGN})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${headers}>)
  target_link_libraries(${target} PUBLIC seston_headers)
  set_property(GLOBAL APPEND PROPERTY SESTON_LAYERS ${target})
endfunction()

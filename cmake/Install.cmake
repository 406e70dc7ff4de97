# What `cmake --install` copies, and the packages that CPack makes of it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The program keeps finding libraries from modules or conda once it is installed.
set_target_properties(seston PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS seston)
install(PROGRAMS tools/seston-plot TYPE BIN)
install(DIRECTORY include/seston TYPE INCLUDE)
install(DIRECTORY examples jobscripts DESTINATION ${CMAKE_INSTALL_DATADIR}/seston
        USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/seston)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Seston)
get_property(layers GLOBAL PROPERTY SESTON_LAYERS)
set_target_properties(seston_core PROPERTIES EXPORT_NAME seston)
install(TARGETS seston_headers ${layers} EXPORT SestonTargets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT SestonTargets NAMESPACE Seston:: DESTINATION ${config_folder})
configure_file(cmake/SestonConfig.cmake.in SestonConfig.cmake @ONLY)
write_basic_package_version_file(SestonConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/SestonConfig.cmake
              ${PROJECT_BINARY_DIR}/SestonConfigVersion.cmake DESTINATION ${config_folder})

set(CPACK_PACKAGE_NAME seston)
set(CPACK_PACKAGE_CONTACT "The Seston project")
set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS AND HDF5_INCLUDE_DIRS MATCHES "^/usr/include") # no conda or module libraries
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_IGNORE_FILES /\\.git /\\.venv /build[^/]*/ /out/ _cache/)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-h5py, python3-matplotlib")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libhdf5-openmpi-dev, libfmt-dev, libtomlplusplus-dev, zlib1g-dev")
include(CPack)

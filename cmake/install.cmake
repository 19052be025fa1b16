# Installs both libraries, the header, a CMake package and a pkg-config file. All can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS ssaudio ssaudio_static EXPORT ssaudio
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${native}/include/ssaudio.h TYPE INCLUDE)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ssaudio)
install(EXPORT ssaudio NAMESPACE ssaudio:: FILE ssaudioConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(ssaudioConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ssaudioConfigVersion.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/ssaudio.pc.in ssaudio.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ssaudio.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

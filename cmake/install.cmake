# The library, its headers, and the package that find_package(haystack) reads.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/haystack)
set(package_file ${PROJECT_BINARY_DIR}/package/haystack-config.cmake)
set(version_file ${PROJECT_BINARY_DIR}/package/haystack-config-version.cmake)
configure_file(cmake/haystack-config.cmake.in ${package_file} @ONLY)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)

install(TARGETS haystack EXPORT haystack-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/haystack TYPE INCLUDE)
install(EXPORT haystack-targets NAMESPACE haystack:: DESTINATION ${package_dir})
install(FILES ${package_file} ${version_file} DESTINATION ${package_dir})
install(FILES LICENSE TYPE DOC)

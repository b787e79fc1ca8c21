# What other projects' builds use: find_package(parcheck), and the manual page.
include(CMakePackageConfigHelpers)

# The build tree has the layout of an installation, so it can be found in the same way.
set(package_folder share/cmake/parcheck)
set(package ${PROJECT_BINARY_DIR}/${package_folder})
configure_file(parcheck-config.cmake ${package}/parcheck-config.cmake COPYONLY)
write_basic_package_version_file(${package}/parcheck-config-version.cmake COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)
install(DIRECTORY ${package}/ DESTINATION ${package_folder})
install(FILES parcheck.1 DESTINATION share/man/man1)

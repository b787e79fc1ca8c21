# `cmake --install`, and CPack's tarball and .deb. All three can be moved, and need no Clang or CUDA Toolkit.
install(TARGETS parcheck DESTINATION bin)

file(GLOB links RELATIVE ${PROJECT_BINARY_DIR} ${PROJECT_BINARY_DIR}/share/parcheck/*)
list(TRANSFORM links REPLACE "/clang$" "/clang/include")
foreach(link IN LISTS links)
  file(REAL_PATH ${PROJECT_BINARY_DIR}/${link} folder)
  install(DIRECTORY ${folder}/ DESTINATION ${link})
endforeach()

install(FILES LICENSE DESTINATION share/doc/parcheck RENAME copyright)
install(FILES CHANGELOG.md DESTINATION share/doc/parcheck)
install(DIRECTORY docs/ DESTINATION share/doc/parcheck/docs)
# The terms of what is linked in or copied, where the distribution states them.
foreach(package libclang-22-dev libisl-dev libgmp-dev libzstd-dev zlib1g-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/parcheck/third-party RENAME ${package}
          OPTIONAL)
endforeach()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The parcheck developers")
set(CPACK_PACKAGE_FILE_NAME parcheck-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Correctness checker for parallel C and C++")
set(CPACK_PACKAGE_DESCRIPTION "Proves OpenMP, CUDA, MPI, SYCL and OpenACC code safe, or shows a witness of the fault.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The checked code includes the C and C++ libraries' headers. Only `confirm` needs a compiler.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6-dev, libstdc++-12-dev | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-22, libclang-rt-22-dev, libomp-22-dev, llvm-22, libopenmpi-dev, openmpi-bin")
include(CPack)

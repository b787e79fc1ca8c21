cmake_minimum_required(VERSION 3.25)
project(parcheck VERSION 0.1.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)
include(PrecompiledHeaders)
include(Dependencies)
include(Resources)

add_subdirectory(analyzer)
add_subdirectory(runtime)
add_subdirectory(cli)
add_subdirectory(integrations)

include(Packaging)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

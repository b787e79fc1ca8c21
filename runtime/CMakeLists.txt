file(GLOB sources CONFIGURE_DEPENDS *.cpp backends/*.cpp scale/*.cpp)
add_library(parcheck_runtime STATIC ${sources})
target_include_directories(parcheck_runtime PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(parcheck_runtime PUBLIC parcheck_rewrite)
parcheck_precompile(base parcheck_runtime)
# libstdc++ 12 builds stable_sort on a function that it deprecates itself.
set_source_files_properties(answers.cpp confirm.cpp splice.cpp PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)

# support/ ships as source, and is compiled beside each user's program. This target holds it to the project's
# warnings and lets clang-tidy see it; nothing links it.
add_library(harness_support OBJECT support/steering.c support/openacc.c support/emulator/api.cpp support/emulator/launch.cpp
                                   support/mpi/rank.c support/mpi/watch.c support/mpi/messages.c support/mpi/collectives.c)
target_include_directories(harness_support SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/headers/cuda ${PROJECT_SOURCE_DIR}/headers/mpi
                                                  ${PROJECT_SOURCE_DIR}/headers/openacc)
target_include_directories(harness_support PRIVATE support)
target_compile_options(harness_support PRIVATE -O0)
# The harness compiles it with Clang alone, whose built-ins it uses.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set_target_properties(harness_support PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

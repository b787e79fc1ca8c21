# The oracle loads generated programs, which call back into it.
add_executable(oracle oracle/main.cpp oracle/trace.cpp)
target_compile_options(oracle PRIVATE -O2)
set_target_properties(oracle PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(tests oracle)

add_test(NAME properties COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run --build ${PROJECT_BINARY_DIR})
add_test(NAME properties_everything COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run --build ${PROJECT_BINARY_DIR}
                                            --everything --first 1000 --count 100 loops phases tasks kernels)

# Each folder here becomes one GoogleTest program, FOLDER_tests, linked to the library of its name.
find_package(GTest REQUIRED CONFIG)

# Tests run briefly, so their compile time matters more than their speed.
add_compile_options(-O0)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/analyzer
                                               ${PROJECT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC PARCHECK_BINARY="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/parcheck"
                                               PARCHECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               PARCHECK_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC llvm_support parcheck_model GTest::gmock_main)
parcheck_precompile(tests test_support)

add_custom_target(tests)
file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${folder}_tests PRIVATE test_support $<TARGET_NAME_IF_EXISTS:parcheck_${folder}>)
  parcheck_precompile(tests ${folder}_tests)
  add_dependencies(tests ${folder}_tests parcheck)
  add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
endforeach()

add_subdirectory(fuzz)
add_subdirectory(properties)

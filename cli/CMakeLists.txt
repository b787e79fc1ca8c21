file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(parcheck ${sources})
target_include_directories(parcheck PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(parcheck PRIVATE parcheck_checks parcheck_frontend parcheck_report parcheck_rewrite parcheck_runtime)

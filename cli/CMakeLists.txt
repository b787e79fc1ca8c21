# All but `main` is a library, which the tests link too.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(parcheck_cli STATIC ${sources})
target_link_libraries(parcheck_cli PUBLIC parcheck_checks parcheck_runtime)

add_executable(parcheck main.cpp)
target_link_libraries(parcheck PRIVATE parcheck_cli)
parcheck_precompile(base parcheck_cli parcheck)

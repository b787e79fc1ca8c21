option(PARCHECK_FUZZ "Build libFuzzer programs for parcheck's own parsers; needs Clang" OFF)

# fuzzer(NAME LIBRARY SOURCE...) instruments the parser's own sources, and takes the rest from the library.
function(fuzzer name library)
  if(PARCHECK_FUZZ)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
    add_executable(fuzz_${name} ${name}.cpp ${ARGN})
    set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
    target_compile_options(fuzz_${name} PRIVATE ${sanitizers} -O1 -g1)
    target_link_options(fuzz_${name} PRIVATE ${sanitizers})
  else()
    add_library(fuzz_${name} OBJECT ${name}.cpp) # So that it keeps compiling.
  endif()
  target_link_libraries(fuzz_${name} PRIVATE ${library})
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR})
endfunction()

fuzzer(commands parcheck_frontend analyzer/frontend/flags.cpp analyzer/frontend/nvcc.cpp)
fuzzer(nolints parcheck_report analyzer/report/nolint.cpp analyzer/report/rule_globs.cpp
       analyzer/report/sources.cpp)
fuzzer(observations parcheck_runtime runtime/observation.cpp)

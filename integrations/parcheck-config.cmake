# find_package(parcheck) gives the program as parcheck::parcheck, and this function:
#
#   parcheck_add(TARGET [MANUAL] [OPTIONS option...])
#
# It adds the target parcheck-TARGET, which checks TARGET's sources together, with their own flags. That is
# part of the default build unless MANUAL is given. The target `parcheck` runs all such checks.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(parcheck_FOUND FALSE)
  set(parcheck_NOT_FOUND_MESSAGE "parcheck needs CMake 3.20 or later")
  return()
endif()

if(NOT TARGET parcheck::parcheck)
  get_filename_component(parcheck_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}/../../../bin/parcheck" ABSOLUTE)
  add_executable(parcheck::parcheck IMPORTED GLOBAL)
  set_target_properties(parcheck::parcheck PROPERTIES IMPORTED_LOCATION "${parcheck_EXECUTABLE}")
endif()
get_target_property(parcheck_EXECUTABLE parcheck::parcheck IMPORTED_LOCATION)

function(parcheck_add target)
  cmake_parse_arguments(PARSE_ARGV 1 arg MANUAL "" OPTIONS)
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "parcheck_add: unknown arguments '${arg_UNPARSED_ARGUMENTS}'; options follow OPTIONS")
  endif()
  set(all ALL)
  if(arg_MANUAL)
    set(all "")
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
  get_target_property(folder ${target} SOURCE_DIR)
  add_custom_target(
    parcheck-${target} ${all}
    COMMAND parcheck::parcheck -p "${CMAKE_BINARY_DIR}" "--root=${CMAKE_SOURCE_DIR}" ${arg_OPTIONS}
            "$<FILTER:$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},SOURCES>>,INCLUDE,\\.(c|cc|cpp|cxx|C|cu)$>"
    WORKING_DIRECTORY "${folder}"
    COMMENT "Checking ${target} with parcheck"
    COMMAND_EXPAND_LISTS VERBATIM)
  # Building the target first makes its generated headers.
  add_dependencies(parcheck-${target} ${target})
  if(NOT TARGET parcheck)
    add_custom_target(parcheck)
  endif()
  add_dependencies(parcheck parcheck-${target})
endfunction()

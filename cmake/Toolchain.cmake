# Language level, warnings, and the one way in which a folder becomes a library.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

option(PARCHECK_WERROR "Treat compiler warnings as errors" OFF)
# Designated initializers leave out the fields that keep their defaults.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${PARCHECK_WERROR}>:-Werror>
                    -ffunction-sections -fdata-sections)
# Relocating Clang's tables and loading libstdc++ would each cost a good part of the time that a small file takes.
add_link_options(LINKER:--gc-sections -no-pie -static-libstdc++ -static-libgcc)

option(PARCHECK_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
if(PARCHECK_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

# parcheck_library(FOLDER DEPENDENCY...) makes parcheck_FOLDER from the sources under FOLDER.
function(parcheck_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(parcheck_${folder} STATIC ${sources})
  target_include_directories(parcheck_${folder} PUBLIC ${PROJECT_SOURCE_DIR}/analyzer)
  target_link_libraries(parcheck_${folder} PUBLIC ${ARGN})
endfunction()

# Clang, LLVM and isl, linked statically: loading them at start-up costs more than checking a small file.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_INSTALL_PREFIX})

# Debian's static Clang libraries name the shared libLLVM. These are the parts of it that a parser uses.
set(llvm_parts LLVMFrontendOpenMP LLVMFrontendHLSL LLVMFrontendDriver LLVMWindowsDriver LLVMProfileData
               LLVMMCParser LLVMOption LLVMPlugins LLVMTargetParser)
list(FILTER CLANG_EXPORTED_TARGETS INCLUDE REGEX "^clang[A-Z]")
foreach(library IN LISTS CLANG_EXPORTED_TARGETS)
  get_target_property(needs ${library} INTERFACE_LINK_LIBRARIES)
  if(needs)
    list(TRANSFORM needs REPLACE "^LLVM$" "${llvm_parts}")
    set_target_properties(${library} PROPERTIES INTERFACE_LINK_LIBRARIES "${needs}")
  endif()
endforeach()
# Of what LLVM's support library asks for, Z3 goes unused and the rest can be static too.
find_library(ZLIB_STATIC_LIBRARY libz.a REQUIRED)
find_library(ZSTD_STATIC_LIBRARY libzstd.a REQUIRED)
set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES
                      "LLVMDemangle;${ZLIB_STATIC_LIBRARY};${ZSTD_STATIC_LIBRARY};${CMAKE_DL_LIBS};m")

add_library(llvm_support INTERFACE)
target_include_directories(llvm_support SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(llvm_support INTERFACE LLVMSupport)

if(PARCHECK_SANITIZE)
  add_library(plain_allocator OBJECT cmake/plain_allocator.cpp)
  target_compile_options(plain_allocator PRIVATE -fno-sanitize=all)
  target_link_libraries(plain_allocator PRIVATE llvm_support)
  link_libraries(plain_allocator)
  add_link_options($<TARGET_OBJECTS:plain_allocator>)
endif()

add_library(clang_ast INTERFACE)
target_link_libraries(clang_ast INTERFACE llvm_support clangAST clangLex clangBasic)

add_library(clang_frontend INTERFACE)
target_link_libraries(clang_frontend INTERFACE clang_ast clangDriver clangFrontend)

find_library(ISL_LIBRARY libisl.a REQUIRED)
find_library(GMP_LIBRARY libgmp.a REQUIRED)
add_library(isl INTERFACE)
target_link_libraries(isl INTERFACE ${ISL_LIBRARY} ${GMP_LIBRARY})

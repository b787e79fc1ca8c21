# Clang, LLVM and isl, linked statically: loading them at start-up costs more than checking a small file.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_INSTALL_PREFIX})

add_library(llvm_support INTERFACE)
target_include_directories(llvm_support SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(llvm_support INTERFACE LLVMSupport)

add_library(clang_ast INTERFACE)
target_link_libraries(clang_ast INTERFACE llvm_support clangAST clangLex clangBasic)

find_library(ISL_LIBRARY libisl.a REQUIRED)
find_library(GMP_LIBRARY libgmp.a REQUIRED)
add_library(isl INTERFACE)
target_link_libraries(isl INTERFACE ${ISL_LIBRARY} ${GMP_LIBRARY})

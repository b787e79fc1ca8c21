# Lays out share/parcheck in the build tree as an installation has it, so the program finds it in one way.
set(PARCHECK_CLANG_HEADERS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)
if(NOT EXISTS ${PARCHECK_CLANG_HEADERS}/omp.h)
  message(FATAL_ERROR "omp.h is not in ${PARCHECK_CLANG_HEADERS}; install libomp-${LLVM_VERSION_MAJOR}-dev")
endif()

set(resources ${PROJECT_BINARY_DIR}/share/parcheck)
file(MAKE_DIRECTORY ${resources}/clang)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/headers ${resources}/headers SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/support ${resources}/harness SYMBOLIC)
file(CREATE_LINK ${PARCHECK_CLANG_HEADERS} ${resources}/clang/include SYMBOLIC)

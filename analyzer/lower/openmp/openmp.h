// OpenMP's directives and runtime routines.
#pragma once

#include "lower/function_lowering.h"

namespace clang {
class OMPExecutableDirective;
}

namespace parcheck::lower::openmp {

Node lower(FunctionLowering& function, const clang::OMPExecutableDirective* directive);

} // namespace parcheck::lower::openmp

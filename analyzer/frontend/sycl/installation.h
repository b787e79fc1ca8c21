// Finds the user's SYCL implementation, DPC++ or AdaptiveCpp.
#pragma once

#include "frontend/command.h"

#include <llvm/ADT/StringRef.h>

namespace parcheck::frontend {

/// The folder with sycl/sycl.hpp that belongs to a compiler, given by its path; empty if it has none.
std::string syclHeadersOf(llvm::StringRef compiler);
/// The one that the flags or the environment lead to; empty where there is none.
std::string findSycl(const Command& command);

} // namespace parcheck::frontend

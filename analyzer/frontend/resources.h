// Where the files that ship with the program are.
#pragma once

#include <string>

namespace parcheck::frontend {

/// The real path of the running program.
std::string programPath();

/// `share/parcheck` beside the program's `bin`, in a build tree as in an installation. The source tree's
/// `headers` folder is its `headers`: `headers/cuda`, `headers/mpi`.
std::string resourceFolder();

} // namespace parcheck::frontend

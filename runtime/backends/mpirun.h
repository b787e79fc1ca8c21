// Builds and starts a program that uses MPI: with Open MPI, on this machine alone.
#pragma once

#include "runtime/experiment.h"

namespace parcheck::runtime {

struct MpiFlags {
  Words compile;
  Words link;
};

/// What Open MPI's compiler wrapper would add. Sets the recipe's obstacle where there is none.
MpiFlags mpiFlags(Recipe& recipe);

/// The words before the program's own.
Words mpirun(std::int64_t ranks);

/// The numbers of ranks that the analysis saw the program's `main` accept, least first; 2 where it saw none.
std::vector<int> acceptedRanks(const Program& program, llvm::ArrayRef<model::RegionVerdict> regions);

/// For testing the threads or kernels of a program: starts it on several ranks if it uses MPI.
Run onRanks(const Experiment& experiment, Run run);

} // namespace parcheck::runtime

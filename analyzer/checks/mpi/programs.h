// MPI programs, as regions: each is played on several numbers of ranks and along each of its paths.
#pragma once

#include "checks/region_check.h"

namespace parcheck::checks::mpi {

/// One outcome for each `main` that communicates, and for each such function that nothing calls.
std::vector<Outcome> checkPrograms(const ir::Program& program, const Options& options);

} // namespace parcheck::checks::mpi

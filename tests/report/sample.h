// Hand-made results about real files, for testing the reports apart from the analysis.
#pragma once

#include "report/report.h"
#include "support/scratch.h"

namespace parcheck::test {

/// A stride hazard with a run's outcome, and an overrun with a fix, in files under `scratch`.
report::Report sampleReport(Scratch& scratch);

} // namespace parcheck::test

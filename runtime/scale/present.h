// A fit as text with a plot, as JSON, and as a page.
#pragma once

#include "runtime/scale/amdahl.h"

#include <llvm/Support/raw_ostream.h>

namespace parcheck::runtime {

struct ScaleReport {
  Scaling scaling;
  std::vector<unsigned> predictions; ///< Thread counts.
  std::string subject;               ///< The command; empty for timings that were given.
};

void writeScaleText(const ScaleReport& report, llvm::raw_ostream& out);
void writeScaleJson(const ScaleReport& report, llvm::raw_ostream& out);
void writeScaleHtml(const ScaleReport& report, llvm::raw_ostream& out);

} // namespace parcheck::runtime

// What there is to run: each `main` with the files that it needs, and a driver for a finding that no `main`
// shows.
#pragma once

#include "model/finding.h"
#include "rewrite/outline/outline.h"
#include "runtime/splice.h"

#include <llvm/ADT/ArrayRef.h>

namespace parcheck::runtime {

struct Program {
  std::vector<const Outline*> units; ///< The first has `main`, or the function that the driver calls.
  std::string driver;
  std::string description = "the program";
  std::vector<int> ranks; ///< See `acceptedRanks`.

  [[nodiscard]] bool includesFile(llvm::StringRef path) const;
  [[nodiscard]] bool uses(frontend::Language language) const;
  [[nodiscard]] bool usesMpi() const;
  [[nodiscard]] bool hasDirectives() const;
  [[nodiscard]] bool hasOpenAcc() const;
  /// One unit's text, ready to compile.
  [[nodiscard]] std::string source(const Outline& unit, const std::string& prelude,
                                   std::vector<Splice> splices, const std::string& epilogue = "") const;
  /// "2-solver", a name for the unit's files that no other unit has.
  [[nodiscard]] std::string stem(const Outline& unit) const;
};

std::vector<Program> programsWithMain(llvm::ArrayRef<Outline> outlines);
llvm::Expected<Program> programWithDriver(llvm::ArrayRef<Outline> outlines, const model::Finding& finding);

} // namespace parcheck::runtime

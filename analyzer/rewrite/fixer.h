// Turns remedies into fixes. A patch counts only if the patched program, checked again, loses the finding,
// gains none, and is understood no less.
#pragma once

#include "model/finding.h"
#include "model/focus.h"
#include "report/sources.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>
#include <span>

namespace parcheck::rewrite {

using report::Texts;

/// Checks what the focus can affect, with `Texts` in place of those files. Gives nothing if one of them no
/// longer compiles.
using Recheck = llvm::function_ref<std::optional<model::Results>(const Texts&, const model::Focus&)>;

/// Gives each finding the fix that mends it, if there is one. Each fix applies to the files as they are.
void attachFixes(std::span<model::Finding> findings, Recheck recheck, report::Sources& sources);

struct Mended {
  Texts texts;
  /// What was done, and where in the text as it was at that turn.
  std::vector<model::Note> fixes;
};

/// Chooses the findings to fix from the results of a patched program.
using Select = llvm::function_ref<std::vector<model::Finding>(const model::Results&, const Texts&)>;

/// Makes one fix after another until none is left. Nothing on disk changes.
Mended mendAll(Recheck recheck, Select select, report::Sources& sources);

} // namespace parcheck::rewrite

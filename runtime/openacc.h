// Spells a file's OpenACC directives as the OpenMP constructs that the analysis took them for.
#pragma once

#include "ir/unit.h"
#include "rewrite/outline/outline.h"

namespace parcheck::runtime {

/// The command under which the harness's compiler, which knows no OpenACC, sees what the analysis saw.
frontend::Command withoutOpenAcc(frontend::Command command);
/// Adds the directives to the outline. `unit` is the same file, lowered.
void translateOpenAcc(const ir::Unit& unit, outline::Outline& outline);

} // namespace parcheck::runtime

// What the advice on OpenMP asks about loops.
#pragma once

#include "checks/perf/advisor.h"

namespace parcheck::checks::perf {

inline constexpr Int cacheLineBytes = 64;

/// The loops from `inner` out to `outer`, innermost first.
llvm::SmallVector<const Scope*, 4> loopsBetween(const Scope* inner, const Scope* outer);
/// Whether another loop or a construct runs inside the loop, also through calls.
bool hasInnerLoop(const model::Run& run, const Scope& loop);
/// The loop's trips if they are constant.
std::optional<Int> tripsOf(const Scope& loop);
/// "the loop over 'j'", or "the loop at line 7".
std::string nameOf(const Scope& loop);
/// The team of several threads whose member makes the access, outside any task; null if there is none.
const Scope* teamOf(const model::Region& region, const Access& access);
/// The `for` construct that divides this loop and no other; null if there is none.
const Scope* dividerOf(const Scope& loop);
bool hasClause(const Scope& construct, ir::ClauseKind kind);

} // namespace parcheck::checks::perf

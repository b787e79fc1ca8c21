#include "exec/settings.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;

namespace {

constexpr std::size_t maxAssignments = 6;
constexpr unsigned maxDepth = 32;

} // namespace

/// Whether the term has what a call gives anew on each trip, or a byte of text.
bool Settings::readsInput(Term term) const {
  return llvm::any_of(leaves(term), [&](Term leaf) {
    const bool isByte = leaf.is(Meaning::Load) && leaf[0].is(Meaning::Load) && leaf->range.high <= UINT8_MAX;
    return leaf->newest >= counter_->newest && (leaf.is(Role::Input) || isByte);
  });
}

bool Settings::collect(const Carried& value, Term next, Term when,
                       llvm::SmallVectorImpl<Assignment>& found) const {
  const auto* const choice =
      llvm::find_if(monomials(next), [](const Monomial& one) { return one.part.is(Kind::Ite); });
  if (choice != monomials(next).end()) {
    const Term part = choice->part;
    return llvm::all_of(std::array{1, 2}, [&](int side) {
      return collect(value, next + (part[side] - part) * choice->coefficient,
                     when & (side == 1 ? part[0] : ~part[0]), found);
    });
  }
  if (next == value.placeholder) return true;
  found.push_back({when, next});
  return found.size() <= maxAssignments && !next.has(Pending | Approximate) && !mentions(next, counter_) &&
         (readsInput(when) || readsInput(next));
}

Term Settings::valueOf(const Carried& value) {
  if (value.isVersion() || !value.slot.type.isInteger() || value.bookkeeping || value.next->depth > maxDepth)
    return {};
  Terms& terms = *counter_->pool;
  const std::string& name = terms.symbolInfo(value.placeholder).name;
  if (const Term step = value.next - value.placeholder;
      value.direction > 0 && !step.has(Pending | Approximate) && readsInput(step))
    return value.first + terms.symbol(name, Role::Input, {0, rangeOf(ir::intType).high});
  llvm::SmallVector<Assignment> assignments;
  if (!collect(value, value.next, counter_.of(1), assignments)) return {};
  Term result = value.first;
  for (const auto& [when, assigned] : assignments) {
    // Variables of one branch are set together, unless another branch may set one of them again.
    Term own;
    Term& given = assignments.size() == 1 ? given_[when] : own;
    if (!given) given = nonZero(terms.symbol("?", Role::Input, {0, 1}));
    result = ite(given, assigned, result);
  }
  return result;
}

} // namespace parcheck::exec

// Which test would keep a thread inside the data, in the names that the kernel has?
#include "checks/launch.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

/// The integers that a kernel is given, by name: its parameters, or what a SYCL kernel reads of its captures.
std::vector<std::pair<std::string, Term>> lengthsOf(const RegionCheck& check) {
  const Launch& launch = *check.region.launch;
  const ir::Function& kernel = *check.region.routine->function;
  std::vector<std::pair<std::string, Term>> lengths;
  for (const auto [slot, value] :
       llvm::zip(llvm::ArrayRef(kernel.slots).take_front(kernel.parameters), launch.arguments))
    if (slot.type.isInteger()) lengths.emplace_back(slot.name, value);
  for (const Access& access : check.region.accesses)
    if (kernel.sycl && access.object == launch.arguments.front() && access.previous &&
        access.site.node->type.isInteger())
      lengths.emplace_back(access.site.text(), access.previous);
  return lengths;
}

/// Whether the subscript is `row * length + id`, and some thread's id reaches into the next row.
bool isColumn(RegionCheck& check, const Access& access, Term id, Term length, const Question& fault) {
  const Term rows = access.offset - id * access.size;
  const Term row = length * access.size;
  if (!rows.has(Instance) || globalIds(*check.region.launch, id).size() != 1) return false;
  return (row.constant() ? stride(rows) == *row.constant() && constantPart(rows) == 0
                         : rows == cofactor(rows, length) * length) &&
         check.glance(fault.with(ge(id, length))).possible();
}

/// Whether a parameter may be the limit of `id`, rather than a part of it or of what the kernel computes.
bool mayBeLength(const RegionCheck& check, Term parameter, Term id) {
  return !mentions(id, parameter) && llvm::none_of(check.region.accesses, [&](const Access& access) {
    return (access.stored && mentions(access.stored, parameter) && access.stored->sort != Sort::Real) ||
           mentions(access.guard, parameter);
  });
}

} // namespace

void suggestGuard(RegionCheck& check, Finding& finding, const Access& access, const Question& fault) {
  const Launch& launch = *check.region.launch;
  const auto lengths = lengthsOf(check);
  std::vector<std::pair<std::string, Term>> ids = launch.namedIds;
  if (const auto [name, rest] = llvm::StringRef(access.site.text()).split('[');
      rest.ends_with("]") && !rest.contains('[') && access.size.constant())
    ids.emplace(ids.begin(), rest.drop_back().str(), div(access.offset, access.size));
  for (const auto& [name, id] : ids)
    for (const auto& [lengthName, length] : lengths) {
      const std::string text = name + " < " + lengthName;
      // The guard must stop the fault, and stop nothing else.
      const Question spared{{ge(id, length), ~fault.conditions.front(), access.guard}, fault.given};
      if (launch.site && !isColumn(check, access, id, length, fault) &&
          (!check.glance(fault.with(lt(id, length))).impossible() || !check.glance(spared).impossible()))
        continue;
      if (!launch.site && (lengths.size() != 1 || !mayBeLength(check, length, id))) break;
      finding.remedies.push_back({Remedy::Kind::Guard, access.site.location(), {}, "", text});
      return finding.related.push_back({access.site.location(), "fix: guard with 'if (" + text + ")'"});
    }
  // No parameter is the length. A guard may be there but wrong, or the launch may show what the length is.
  Remedy& remedy = finding.remedies.emplace_back(Remedy{Remedy::Kind::Guard, access.site.location()});
  const Term position = launch.blockIndex[0] * launch.block[0] + launch.threadIndex[0];
  for (const auto& [name, id] : launch.namedIds)
    if (launch.site && unwrap(id, 32) == position) {
      remedy.variable = name;
      remedy.other = launch.site.location();
    }
}

} // namespace parcheck::checks

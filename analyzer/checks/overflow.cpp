// Can an index that is computed in 32 bits outgrow them?
#include "checks/launch.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

void checkOverflow(RegionCheck& check) {
  if (!check.wants("index-overflow")) return;
  const Launch& launch = *check.region.launch;
  llvm::DenseSet<Term> seen;
  for (const Hazard& hazard : check.region.hazards) {
    if (hazard.kind != Hazard::Kind::NarrowIndex || !seen.insert(hazard.value).second) continue;
    const Term value = unwrap(hazard.value, 32);
    const Int largest = Range::ofWidth(32, hazard.site.node->type.kind == ir::TypeKind::Signed).high;
    const auto indexes = [&](const Access& access) {
      return !globalIds(launch, unwrap(access.offset, 32)).empty() && hazard.scope->contains(access.scope);
    };
    if (value->range.high <= largest || globalIds(launch, value).empty() || value.has(Approximate) ||
        llvm::none_of(check.region.accesses, indexes))
      continue;

    // Either the sizes are in view, or the index is tested against a length that was given 64 bits.
    const TermList inputs = check.inputs({value, hazard.guard});
    const auto isWideLength = [&](Term input) {
      return input->range.high > Range::ofWidth(32, false).high && input.is(Role::Input) &&
             llvm::any_of(check.region.accesses, [&](const Access& access) {
               return llvm::is_contained(conjuncts(access.guard), lt(hazard.value, input));
             });
    };
    TermList lengths;
    for (const Access& access : check.region.accesses)
      llvm::append_range(lengths, llvm::make_filter_range(check.inputs(access.guard), isWideLength));
    const bool inView = inputs.empty() && !value.has(Data) &&
                        llvm::all_of(launch.grid, [](Term size) { return size.constant().has_value(); });
    if (!inView && lengths.empty()) continue;
    Question question{{ge(value, largest + 1), hazard.guard}, {hazard.given}};
    if (!inView) question = question.with(gt(lengths.front(), value));
    const solve::Solution solution = check.ask(question);
    if (!solution.possible()) continue;
    const solve::Valuation values = check.smallest(question, idsAround(hazard.scope), solution.values);
    const std::string& text = hazard.site.text();
    Finding& finding = check.report(
        "index-overflow", inView ? Severity::Error : Severity::Warning, hazard.site,
        (text.empty() ? "this index" : "'" + text + "'") + " is computed in 32 bits, and overflows");
    Touch& touch = finding.witness.touches.emplace_back(InstanceView(check, values).who(hazard.scope));
    touch.location = finding.location;
    const std::string with = recordInputs(check, finding, question, values);
    finding.related.push_back({(launch.site ? launch.site : hazard.site).location(),
                               words("{0}it is {1} for {2}", with, toString(values(value)), touch.instance)});
    finding.related.push_back(
        {finding.location, "fix: compute the index in 'size_t', starting from its first factor"});
    return;
  }
}

} // namespace parcheck::checks

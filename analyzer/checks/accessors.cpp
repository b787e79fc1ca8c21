// Does each SYCL accessor have the mode that its kernel's accesses need?
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;
using ir::ClauseKind;

namespace {

using Uses = llvm::ArrayRef<const Access*>;

TermList countersOf(const RegionCheck& check, const Access& access) {
  TermList counters;
  for (const Scope* scope : scopesBetween(access.scope, check.region.outside))
    if (scope->kind == ScopeKind::Loop && !scope->ids.front().constant())
      counters.push_back(scope->ids.front());
  return counters;
}

/// That the same work-item has made `write` to the bytes of `read`. Where the write is in loops of its own,
/// the trips of the read's loops are tried for them.
Term covers(const RegionCheck& check, const Access& write, const Access& read) {
  TermList own = countersOf(check, write);
  TermList others = countersOf(check, read);
  llvm::erase_if(own, [&](Term counter) { return llvm::is_contained(others, counter); });
  Term covered = check.terms.truth(false);
  for (std::size_t shift = 0; shift <= (own.empty() ? 0 : others.size()) && !write.vague; ++shift) {
    Substitution trips;
    for (const auto [index, counter] : llvm::enumerate(own))
      trips.add(counter, index + shift < others.size() ? others[index + shift] : counter.of(0));
    const Term start = trips(write.offset);
    covered |= trips(write.guard) & le(start, read.offset) & le(read.offset + read.size, start + write.size);
  }
  return covered;
}

class AccessorCheck {
public:
  AccessorCheck(RegionCheck& check, const Mapping& accessor, Uses uses)
      : check_(check), accessor_(accessor), uses_(uses), mode_(accessor.clause.node->as<ClauseKind>()),
        name_(bufferName(check, *uses.front())) {}

  void run() {
    if (!accessor_.filled || mode_ == ClauseKind::MapFrom)
      for (const auto [index, use] : llvm::enumerate(uses_))
        if (use->reads() && readsOldValue(*use, uses_.take_front(index))) return;
    const bool reads = llvm::any_of(uses_, [](const Access* use) { return use->reads(); });
    const bool writes = llvm::any_of(uses_, [](const Access* use) { return use->writes(); });
    if (mode_ != ClauseKind::MapToFrom || reads == writes || !check_.region.gaps.empty() ||
        accessor_.clause.text() == "atomic" ||
        llvm::any_of(uses_, [](const Access* use) { return use->atomic || use->vague; }))
      return;
    const std::string needed = reads ? "read_only" : "write_only";
    Finding& finding = check_.report(
        "perf-accessor-mode", Severity::Remark, accessor_.clause,
        words("'{0}' is read_write, but the kernel only {1} it", name_, reads ? "reads" : "writes"));
    finding.subject = name_;
    finding.remedies.push_back({Remedy::Kind::AccessMode, finding.location, {}, name_, needed});
    finding.related.push_back(
        {finding.location,
         words(
             "fix: make it 'sycl::{0}', {1}", needed,
             reads
                 ? "so that other kernels can read the buffer meanwhile and nothing is copied back"
                 : "and add 'sycl::no_init' if the kernel writes all of it, so that nothing is copied in")});
  }

private:
  /// True if that is reported.
  bool readsOldValue(const Access& read, Uses earlier) {
    Question question{{read.guard}, {read.given}};
    for (const Access* write : earlier)
      if (write->writes()) question = question.with(~covers(check_, *write, read));
    if (check_.ask(question).impossible()) return false;

    // On the first trip of every loop, only what stands earlier in the text has happened.
    for (const Term counter : countersOf(check_, read)) question = question.with(eq(counter, 0));
    Substitution& second = check_.second(check_.region.age);
    const bool mayBeWritten = llvm::any_of(earlier, [&](const Access* write) {
      const bool accountedFor = countersOf(check_, *write).empty() && !write->vague &&
                                write->clocks.phase == read.clocks.phase &&
                                write->clocks.warpPhase == read.clocks.warpPhase && !write->atomic &&
                                !write->offset.has(Approximate | Data);
      if (!write->writes() || accountedFor) return false;
      const Term start = second(write->offset);
      return !check_
                  .ask(question.with(second(write->guard) & lt(start, read.offset + read.size) &
                                     lt(read.offset, start + second(write->size))))
                  .impossible();
    });
    const solve::Solution solution = mayBeWritten || read.vague ? solve::Solution{} : check_.ask(question);
    if (!solution.possible()) {
      if (!accessor_.filled)
        check_.undecided(read.site,
                         "whether '" + read.site.text() + "' is written before it is read is not known");
      return false;
    }
    const solve::Valuation values = check_.smallest(question, idsAround(read.scope), solution.values);
    const InstanceView view(check_, values);
    Finding& finding = check_.report(
        "accessor-mode",
        accessor_.filled ? Severity::Warning : severityOf(check_, question.conditions, values), read.site,
        accessor_.filled
            ? words("'{0}' is write_only, but its old values are read", name_)
            : words("'{0}' is read before it is written, but 'no_init' has discarded its values", name_));
    finding.subject = name_;
    const Touch& touch = finding.witness.touches.emplace_back(view.touch(read));
    const std::string with = recordInputs(check_, finding, question, values);
    const bool writes = llvm::any_of(uses_, [](const Access* use) { return use->writes(); });
    const std::string needed = writes ? "read_write" : "read_only";
    finding.related = {
        {finding.location, words("{0}{1} {2} {3}", with, touch.instance, verbFor(read), view.element(read))},
        {accessor_.clause.location(),
         words("fix: make it 'sycl::{0}'{1}", needed, accessor_.filled ? "" : ", without 'no_init'")}};
    finding.remedies.push_back({Remedy::Kind::AccessMode, accessor_.clause.location(), {}, name_, needed});
    noteCalls(check_, finding, read.scope);
    return true;
  }

  RegionCheck& check_;
  const Mapping& accessor_;
  Uses uses_;
  ClauseKind mode_;
  std::string name_;
};

} // namespace

void checkAccessors(RegionCheck& check) {
  if (!check.wants("accessor-mode") && !check.wants("perf-accessor-mode")) return;
  for (const Mapping& accessor : check.region.mappings) {
    const auto places = targets(accessor.address);
    const auto isOfBuffer = [&](const Mapping& other) {
      return mentions(other.address, places.front().object);
    };
    // SYCL joins the modes of a command group's accessors to one buffer.
    if (places.size() != 1 || llvm::count_if(check.region.mappings, isOfBuffer) > 1) continue;
    std::vector<const Access*> uses;
    for (const Access& access : check.region.accesses)
      if (access.object == places.front().object) uses.push_back(&access);
    if (!uses.empty()) AccessorCheck(check, accessor, uses).run();
  }
}

} // namespace parcheck::checks

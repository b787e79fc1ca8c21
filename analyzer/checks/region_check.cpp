#include "checks/region_check.h"

#include "checks/launch.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

// For the solver; work on terms may take twice as much.
constexpr long usualWork = 1'200'000;
constexpr long workPerAccess = 300;
// With no proof left to gain, what remains is for finding faults.
constexpr long shareOnceUnsolved = 20;
constexpr long shareOnceUndecided = 4;
constexpr long shareOnceUnsafe = 2;
constexpr std::size_t maxRelevantFacts = 24;
constexpr unsigned maxFactDepth = 16;
constexpr unsigned leastIntricateDepth = 4;
constexpr std::size_t maxReasons = 8;
constexpr Int allocationAlignment = 16;

/// Whether the value comes from out of view as it is, or else is a default.
bool isGiven(Term value) {
  if (value.is(Kind::Ite)) return isGiven(value[1]) && isGiven(value[2]);
  return value.constant() ? value.constant() >= 0
                          : leaves(value) == TermList{value} && !value.is(Role::Counter);
}

/// A SYCL kernel has no name of its own, and gets its arguments from the function that launches it.
const ir::Routine& namedRoutine(const Region& region) {
  return *(region.launch && region.launch->dimensions != 0 ? region.launch->host : region.routine);
}

} // namespace

RegionVerdict verdictFor(const ir::Routine& routine, const ir::Node& region) {
  const ir::Function& function = *routine.function;
  const bool kernel = &region == &function.body;
  RegionVerdict verdict{locate(*routine.unit, region.span), kernel ? function.lastLine : region.span.line,
                        !kernel         ? region.text
                        : function.sycl ? "sycl kernel"
                                        : "cuda kernel",
                        function.name};
  for (const ir::Node* inner = &region; inner->op == ir::Op::Directive; inner = &inner->kids.back())
    verdict.lastLine = std::max(verdict.lastLine, inner->kids.back().span.line);
  return verdict;
}

RegionCheck::RegionCheck(Run& run, const Region& region, solve::Solver& solver, const Options& options)
    : run(run), region(region), terms(run.terms), options(options),
      dialect(dialectOf(verdictFor(*region.routine, *region.site.node).kind)), solver_(solver) {
  outcome_.verdict = verdictFor(*region.routine, *region.site.node);
  outcome_.routine = region.routine;
  outcome_.verdict.function = namedRoutine(region).function->name;
  allow(usualWork + workPerAccess * static_cast<long>(region.accesses.size()));
  // Much of what the host knows is known only on a path, and the region lies on some of those.
  context_.insert_range(conjuncts(resolvedBy(region.context, region.context)));
  TermList offsets;
  for (const Access& access : region.accesses) offsets.push_back(access.offset);
  // What an index is multiplied by is a size. `conclude` lists the assumption.
  visit(offsets, [&](Term term) {
    for (const Term factor : term.is(Kind::Product) ? factors(term) : TermList())
      if (!varies(factor) && factor->range.low < INT16_MIN && isGiven(factor)) addFact(ge(factor, 0));
    // Code that rounds an address counts on where allocations start.
    if (const Object* object = run.find(term);
        object && (object->space == ir::Space::Heap || object->space == ir::Space::Device) && object->site)
      addFact(eq(mod(term, term.of(allocationAlignment)), 0));
    return term->sort != Sort::Real;
  });
}

void RegionCheck::allow(long work) {
  solver_.setBudget(work);
  lastEffort_ = terms.effort + 2 * work;
}

void RegionCheck::limitTo(long share) {
  if (share > share_ && !exhausted()) allow(std::min(usualWork / (share_ = share), solver_.budget()));
}

void RegionCheck::seekFaultsOnly() {
  outcome_.unsolved = true;
  limitTo(shareOnceUnsolved);
}

void RegionCheck::renew() {
  if (!exhausted()) return;
  if (!outcome_.unsolved || outcome_.verdict.reasons.empty())
    undecided(region.site, "the limit on the work for one region was reached");
  outcome_.unsolved = true;
  allow(usualWork / (share_ = 2 * shareOnceUnsolved));
}

void RegionCheck::addFact(Term fact) { facts_.insert_range(conjuncts(fact)); }

const TermList& RegionCheck::leavesOf(Term fact) {
  const auto [entry, isNew] = leaves_.try_emplace(fact);
  if (isNew) entry->second = leaves(fact);
  return entry->second;
}

/// A host program knows many things that have nothing to do with a question, so facts join it only through
/// the values that they share with it.
TermList RegionCheck::complete(const Question& question, TermList* leftOut) {
  TermList conditions = question.conditions;
  if (llvm::any_of(conditions, [](Term condition) { return condition.isFalse(); }))
    return {terms.truth(false)};
  llvm::append_range(conditions, conjuncts(factsOf(conditions)));
  TermList unused;
  for (const Term given : question.given) llvm::append_range(unused, conjuncts(given));
  llvm::append_range(unused, facts_);
  llvm::append_range(unused, llvm::reverse(context_));
  if (unused.empty()) return conditions;

  llvm::DenseSet<Term> relevant;
  visit(conditions, [&](Term term) {
    if (term.is(Kind::Symbol) || term.is(Kind::Apply)) relevant.insert(term);
    return term->sort != Sort::Real;
  });
  const std::size_t most = conditions.size() + maxRelevantFacts;
  for (std::size_t before = 0; before != conditions.size();) {
    before = conditions.size();
    llvm::erase_if(unused, [&](Term fact) {
      const TermList& values = leavesOf(fact);
      if (llvm::none_of(values, [&](Term value) { return relevant.contains(value); })) return false;
      if ((conditions.size() >= most || fact->depth > maxFactDepth) && !facts_.contains(fact)) {
        if (leftOut) leftOut->push_back(fact);
        return true;
      }
      relevant.insert(values.begin(), values.end());
      conditions.push_back(fact);
      return true;
    });
  }
  return conditions;
}

TermList RegionCheck::inOutline(llvm::ArrayRef<Term> conditions) {
  TermList kept(conditions);
  llvm::erase_if(kept, [&](Term condition) { return !varies(condition); });
  Substitution named;
  bool intricate = false;
  bool nonlinear = false;
  visit(kept, [&](Term part) {
    nonlinear |= part.is(Kind::Product) && varies(part);
    const bool composed =
        part.is(Kind::Ite) || part.is(Kind::Wrap) || part.is(Kind::Div) || part.is(Kind::Mod);
    if (varies(part) || !composed || part->depth < leastIntricateDepth || part->sort != Sort::Integer)
      return part->sort != Sort::Real;
    Term& name = names_[part];
    if (!name) name = terms.apply(terms.newFunction({.name = "size", .range = part->range}), {});
    named.add(part, name);
    intricate = true;
    return false;
  });
  if (!intricate || !nonlinear) return {};
  llvm::copy_if(conditions, std::back_inserter(kept),
                [&](Term fact) { return !varies(fact) && (fact.is(Kind::Ge) || fact.is(Kind::Eq)); });
  return named(kept);
}

solve::Solution RegionCheck::ask(const Question& question, bool thorough) {
  const std::pair key(all(terms, question.conditions), all(terms, question.given));
  if (key.first.isFalse() || refuted_.contains(key)) return {solve::Answer::No};
  if (exhausted()) return {};
  TermList leftOut;
  TermList conditions = complete(question, &leftOut);
  // How the host came by a size seldom matters to a proof, and with products it makes the search long.
  if (const TermList outline = inOutline(conditions);
      !outline.empty() && solver_.solve(outline, false).impossible())
    return refuted_.insert(key), solve::Solution{solve::Answer::No};
  solve::Solution solution = solver_.solve(conditions, thorough && !outcome_.unsolved);
  // Values that break a fact are no witness.
  if (thorough && solution.possible() &&
      llvm::any_of(leftOut, [&](Term fact) { return !solution.values.holds(fact); })) {
    conditions.append(leftOut);
    if (solve::Solution checked = solver_.solve(conditions, false); checked.answer != solve::Answer::Unknown)
      solution = std::move(checked);
  }
  if (solution.impossible()) refuted_.insert(key);
  return solution;
}

solve::Valuation RegionCheck::smallest(const Question& question, llvm::ArrayRef<Term> ids,
                                       const solve::Valuation& known) {
  const TermList conditions = complete(question);
  TermList wanted = inputs(conditions);
  llvm::erase_if(wanted, [](Term input) { return input->range.high <= 1; });
  for (const Term id : ids)
    if (id.is(Kind::Symbol) && !llvm::is_contained(wanted, id)) wanted.push_back(id);
  return solver_.smallest(conditions, wanted, known);
}

Substitution& RegionCheck::second(std::uint32_t age) {
  Substitution& twin = seconds_[age];
  twin.twinSince(age);
  return twin;
}

TermList RegionCheck::inputs(llvm::ArrayRef<Term> sources) const {
  TermList found = leaves(sources);
  llvm::erase_if(found, [&](Term leaf) {
    return varies(leaf) || leaf->sort != Sort::Integer || leaf.is(Role::Counter) || leaf.is(Meaning::Owner);
  });
  return found;
}

std::string RegionCheck::nameOf(Term input) const {
  if (const auto spelled = run.spellings.find(input);
      spelled != run.spellings.end() && !spelled->second.empty())
    return spelled->second;
  return input.is(Kind::Symbol) ? terms.symbolInfo(input).name : terms.functionInfo(input).name;
}

Finding& RegionCheck::report(std::string_view name, Severity severity, Site site, std::string message) {
  if (wants(name)) limitTo(shareOnceUnsafe);
  return outcome_.findings.emplace_back(Finding{.rule = rule(name),
                                                .severity = severity,
                                                .message = std::move(message),
                                                .location = site.location(),
                                                .region = outcome_.verdict.location,
                                                .function = outcome_.verdict.function,
                                                .witness = {.entry = run.root->function->name}});
}

void RegionCheck::assume(Convention convention, std::string detail) {
  if (!assumes(convention, detail))
    outcome_.verdict.assumptions.push_back(
        {std::string(conventionNames[static_cast<std::size_t>(convention)]), std::move(detail)});
}

bool RegionCheck::assumes(Convention convention, const std::string& detail) const {
  return llvm::any_of(outcome_.verdict.assumptions, [&](const Assumption& made) {
    return made.detail == detail && made.name == conventionNames[static_cast<std::size_t>(convention)];
  });
}

void RegionCheck::undecided(Site site, std::string reason) {
  limitTo(shareOnceUndecided);
  std::vector<Note>& reasons = outcome_.verdict.reasons;
  Note note{site.location().line != 0 ? site.location() : outcome_.verdict.location, std::move(reason)};
  if (reasons.size() < maxReasons && !llvm::is_contained(reasons, note)) reasons.push_back(std::move(note));
}

void RegionCheck::unsolved(Site site, const std::string& subject) {
  if (exhausted()) return;
  undecided(site, "the solver could not decide " + subject);
  if (!outcome_.unsolved) seekFaultsOnly();
}

Outcome RegionCheck::conclude() {
  renew();
  for (const Gap& gap : region.gaps)
    if (!ask({{gap.guard}}).impossible()) undecided(gap.site, gap.reason);

  for (const std::string& method : region.dispatched)
    assume(Convention::OverridesInView, "only the classes in view override '" + method + "'");
  TermList indices;
  for (const Access& access : region.accesses) indices.append({access.offset, access.guard});
  if (llvm::any_of(inputs(indices), [](Term input) { return input->range.high > INT16_MAX; }))
    assume(Convention::SizesFit, sizesFitDetail);
  const ir::Function& function = *namedRoutine(region).function;
  if (run.root->function != &function && !function.internal && function.parameters > 0)
    assume(Convention::CallersInView,
           "'" + function.name + "' is called only from the code that was checked");

  if (region.launch) {
    outcome_.launcher = region.launch->host;
    outcome_.roundSize = (!dialect.isSycl() || region.launch->grouped) && isRoundSize(run, *region.launch);
  }
  llvm::erase_if(outcome_.findings,
                 [&](const Finding& finding) { return !options.rules.contains(publicName(finding.rule)); });
  return std::move(outcome_);
}

} // namespace parcheck::checks

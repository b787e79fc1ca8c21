// Clauses that make no race and yet a wrong result: private copies and reductions.
#include "checks/own_copies.h"
#include "checks/race_report.h"
#include "checks/witness.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;
using ir::ClauseKind;
using ir::Operator;

namespace {

std::vector<const Access*> usesOf(const RegionCheck& check, Site clause) {
  std::vector<const Access*> uses;
  for (const Access& access : check.region.accesses)
    if (const Object* object = check.run.find(access.object);
        object && object->clause.node == clause.node && !access.implicit)
      uses.push_back(&access);
  return uses;
}

bool inDividedLoop(const Access& access, const Scope* directive) {
  return llvm::any_of(scopesBetween(access.scope, directive),
                      [](const Scope* scope) { return scope->divided; });
}

/// The copy's operator, if all that is done with it is to accumulate.
std::optional<Operator> accumulation(llvm::ArrayRef<const Access*> uses) {
  const auto reads = llvm::count_if(uses, [](const Access* use) { return use->mode == Mode::Read; });
  const auto stores = llvm::count_if(uses, [](const Access* use) { return use->mode == Mode::Write; });
  return reads <= 2 * stores ? commonCombiner(uses) : std::nullopt;
}

void reportUninitialized(RegionCheck& check, const Hazard& hazard) {
  const auto uses = usesOf(check, hazard.other);
  const std::string& name = hazard.other.text();
  const auto op = accumulation(uses);
  Finding& finding = check.report(
      "private-misuse", hazard.value.has(Data) ? Severity::Warning : Severity::Error, hazard.site,
      op ? words("'{0}' is private, so each thread accumulates into an uninitialized copy that "
                 "is then thrown away",
                 name)
         : words("'{0}' is private, so it is read here before it has a value", name));
  finding.subject = name;
  suggestClause(finding, check.run.find(uses.front()->object)->directive, name,
                op ? words("reduction({0}:{1})", spelling(*op), name) : "firstprivate(" + name + ")");
  noteCalls(check, finding, hazard.scope);
}

void reportLost(RegionCheck& check, const Hazard& hazard) {
  const auto uses = usesOf(check, hazard.other);
  const auto write = llvm::find_if(uses, [](const Access* use) { return use->writes(); });
  if (write == uses.end()) return;
  const Object& copy = *check.run.find(hazard.value);
  const std::string& name = hazard.other.text();
  auto op = accumulation(uses);
  if (copy.scope->kind == ScopeKind::Target || hazard.other.node->kids[3].text == "default") {
    const bool reduces =
        check.dialect.isOpenAcc() && op && !(*write)->atomic && inDividedLoop(**write, copy.scope);
    Finding& finding = check.report(
        reduces ? "missing-reduction" : "target-mapping", Severity::Warning, (*write)->site,
        words("'{0}' is changed only in the device's copy, and the host reads its old value", name));
    finding.subject = name;
    finding.related.push_back({hazard.site.location(), "it is read here"});
    return suggestClause(finding, copy.scope->site, name,
                         reduces                     ? words("reduction({0}:{1})", spelling(*op), name)
                         : check.dialect.isOpenAcc() ? "copy(" + name + ")"
                                                     : "map(tofrom:" + name + ")");
  }
  // A variable that seeds the copies, or that a whole team uses as scratch, is meant to keep its own value.
  const bool divided = llvm::any_of(uses, [&](const Access* use) {
    return use->writes() && llvm::any_of(scopesBetween(use->scope, copy.scope), [](const Scope* scope) {
             return scope->divided || scope->site.text() == "omp section";
           });
  });
  const bool unread = divided && !copy.escaped &&
                      llvm::none_of(uses, [](const Access* use) { return use->mode == Mode::Read; });
  if (!op && !unread &&
      (hazard.other.node->as<ClauseKind>() == ClauseKind::FirstPrivate ||
       !inDividedLoop(**write, copy.scope)))
    return;
  if (!op) op = commonCombiner(uses.back());
  Finding& finding =
      check.report("private-misuse", Severity::Warning, hazard.site,
                   words("'{0}' is read after the loop, but only private copies of it were written", name));
  finding.subject = name;
  finding.related.push_back({(*write)->site.location(), "a copy is written here"});
  suggestClause(finding, copy.directive, name,
                op ? words("reduction({0}:{1})", spelling(*op), name) : "lastprivate(" + name + ")");
}

/// Whether the running value is multiplied before something is added to it.
bool scales(Term stored, Term previous) {
  if (!previous || !previous.is(Role::Partial)) return false;
  while (stored.is(Kind::Wrap)) stored = stored[0];
  if (stored->sort != Sort::Real) {
    const Term factor = cofactor(stored, previous);
    return !factor.isTrue() && !factor.isFalse();
  }
  const auto is = [](Term term, const char* sign) {
    return term.is(Meaning::Pure) && llvm::StringRef(term->pool->functionInfo(term).name).starts_with(sign);
  };
  if (is(stored, "*.")) return llvm::is_contained(stored->args, previous);
  return (is(stored, "+.") || is(stored, "-.")) &&
         llvm::any_of(stored->args, [&](Term part) { return scales(part, previous); });
}

/// Whether a test of another reduction's running value decides a plain store, as in a search for a position.
bool followsAnother(const Access& use) {
  return use.previous && use.previous.is(Role::Partial) && use.stored && !use.stored.constant() &&
         use.guard.has(Partial) && !mentions(use.guard, use.previous) &&
         !mentions(use.stored, use.previous) && !use.stored.has(Partial);
}

bool contradicts(Operator clause, Operator used) {
  const auto arithmetic = [](Operator op) {
    return op == Operator::Add || op == Operator::Multiply || op == Operator::Min || op == Operator::Max;
  };
  const auto conjunctive = [](Operator op) {
    return op == Operator::BitAnd || op == Operator::LogicalAnd || op == Operator::Min ||
           op == Operator::Multiply;
  };
  if (clause == used || !spelling(clause) || !spelling(used)) return false;
  // On truth values, several operators mean the same.
  return (arithmetic(clause) && arithmetic(used)) || clause == Operator::BitXor || used == Operator::BitXor ||
         conjunctive(clause) != conjunctive(used);
}

/// In a loop that no directive divides, every thread adds up the same elements.
void checkRepeatedSum(RegionCheck& check, const Object& copy, llvm::ArrayRef<const Access*> uses) {
  for (const Access* use : uses) {
    const auto scopes = scopesBetween(use->scope, copy.scope);
    if (!use->stored || scopes.empty() || scopes.back()->kind != ScopeKind::Loop ||
        copy.scope->size.isTrue() ||
        llvm::any_of(scopes, [](const Scope* scope) { return scope->kind > ScopeKind::Loop; }))
      continue;
    const Term counter = scopes.back()->ids.front();
    TermList sources = symbolsSince({use->stored, use->guard}, check.region.age);
    llvm::erase_if(sources, [](Term symbol) { return symbol.is(Role::Partial) || symbol.is(Role::Counter); });
    if (!sources.empty() || counter.constant() || !mentions(use->stored, counter)) continue;
    Finding& finding = check.report(
        "missing-worksharing", Severity::Warning, use->site,
        words("every thread runs all iterations of this loop, so '{0}' gets the sum once for each thread",
              copy.name));
    finding.subject = copy.name;
    return suggestWorksharing(check, finding, *copy.scope, *scopes.back());
  }
}

void checkReduction(RegionCheck& check, const Object& copy, llvm::ArrayRef<const Access*> uses) {
  const ir::Node& kind = copy.clause.node->kids[4];
  const auto op = kind.as<Operator>();
  const std::string& name = copy.clause.text();
  const auto start = [&](const Access& access, Severity severity, std::string message) -> Finding& {
    Finding& finding = check.report("reduction-misuse", severity, access.site, std::move(message));
    finding.subject = name;
    return finding;
  };
  // The largest of the threads' own sums is a fair question for a whole region to ask.
  const bool ofLoop = copy.scope->kind != ScopeKind::Team || copy.directive.text() != "omp parallel";
  for (const Access* use : uses) {
    if (!use->writes() || !inDividedLoop(*use, copy.scope) || !spelling(op)) continue;
    if (use->combiner && contradicts(op, *use->combiner) && (ofLoop || use->combiner != Operator::Add)) {
      Finding& finding = start(*use, Severity::Error,
                               words("'{0}' is combined with '{1}' here, but its reduction clause says '{2}'",
                                     name, spelling(*use->combiner), spelling(op)));
      return suggestClause(finding, copy.directive, name,
                           words("reduction({0}:{1})", spelling(*use->combiner), name));
    }
    const bool arithmetic =
        op == Operator::Add || op == Operator::Multiply || op == Operator::Min || op == Operator::Max;
    if (arithmetic && use->stored && !use->combiner &&
        (followsAnother(*use) || (op == Operator::Add && scales(use->stored, use->previous)))) {
      Finding& finding =
          start(*use, Severity::Warning,
                words(followsAnother(*use)
                          ? "'{0}' goes with another variable's value here, but is reduced on its own"
                          : "'{0}' is scaled here, so the threads' values do not add up to the serial one",
                      name));
      return finding.related.push_back(
          {copy.clause.location(), words("the clause combines them with '{0}'", spelling(op))});
    }
    if (op == Operator::Add && use->combiner && use->previous && use->previous.is(Role::Partial) &&
        llvm::any_of(conjuncts(use->guard), [&](Term test) {
          return test.is(Kind::Ge) && mentions(test, use->previous) && test != le(use->previous, 0);
        })) {
      start(*use, Severity::Warning,
            words("a test of '{0}' decides this update, but sees only this thread's share", name));
      return;
    }
    if (arithmetic && ofLoop && !copy.array && use->stored && !use->combiner && check.varies(use->stored) &&
        !use->stored.has(Approximate) && !use->guard.has(Partial)) {
      Finding& finding =
          start(*use, Severity::Warning,
                words("'{0}' is overwritten here, so its reduction keeps only the last value of each thread",
                      name));
      return finding.related.push_back(
          {copy.clause.location(), words("the clause combines those with '{0}'", spelling(op))});
    }
  }
  if (!ofLoop && op == Operator::Add) checkRepeatedSum(check, copy, uses);
  if (kind.text == "inscan") return;
  for (const Access& other : check.region.accesses) {
    const Object* owner = other.object ? check.run.owner(other.object) : nullptr;
    const bool leaks = other.offset.has(Partial) || (other.stored && other.stored.has(Partial));
    if (!leaks || (owner && copy.scope->contains(owner->scope)) || !copy.scope->contains(other.scope) ||
        !inDividedLoop(other, copy.scope))
      continue;
    const auto source = llvm::find_if(uses, [&](const Access* use) {
      return use->previous && use->previous.has(Partial) &&
             llvm::any_of(leaves(use->previous), [&](Term leaf) {
               return leaf.is(Role::Partial) &&
                      (mentions(other.offset, leaf) || (other.stored && mentions(other.stored, leaf)));
             });
    });
    if (source == uses.end()) continue;
    // A variable that each iteration first sets is a temporary with the wrong clause, and does no harm here.
    if (std::any_of(uses.begin(), source,
                    [](const Access* use) { return use->mode == Mode::Write && !use->combiner; }))
      continue;
    Finding& finding =
        start(**source, Severity::Error,
              words("'{0}' is read inside its reduction, where it holds only this thread's share", name));
    finding.related.push_back(
        {other.site.location(), "the partial value reaches '" + other.site.text() + "'"});
    if (check.dialect.isOpenAcc()) return;
    return finding.related.push_back(
        {copy.directive.location(),
         words("fix: for running totals use 'reduction(inscan, {0}:{1})' with '#pragma omp scan'",
               spelling(op) ? spelling(op) : "op", name)});
  }
}

} // namespace

void checkPrivateCopies(RegionCheck& check) {
  llvm::DenseSet<const ir::Node*> reported;
  for (const Hazard& hazard : check.region.hazards) {
    if (hazard.kind != Hazard::Kind::UninitializedRead || reported.contains(hazard.other.node)) continue;
    // Where a flag decides whether it is set, the serial program has the same gap; where the data does, the
    // serial program would use an earlier iteration's value.
    const bool byData = hazard.value.has(Data | Input);
    const auto decides = [&](Term leaf) { return isData(check, leaf); };
    if (hazard.value.has(Approximate) || (byData && llvm::none_of(leaves(hazard.value), decides)) ||
        usesOf(check, hazard.other).empty() || !check.isReached(hazard))
      continue;
    reported.insert(hazard.other.node);
    reportUninitialized(check, hazard);
  }
  for (const Hazard& hazard : check.region.hazards)
    if (hazard.kind == Hazard::Kind::LostValue &&
        hazard.other.node->as<ClauseKind>() <= ClauseKind::FirstPrivate &&
        reported.insert(hazard.other.node).second)
      reportLost(check, hazard);
  checkOwnCopies(check);
}

void checkReductions(RegionCheck& check) {
  llvm::MapVector<const Object*, std::vector<const Access*>> copies;
  for (const Access& access : check.region.accesses)
    if (const Object* object = check.run.find(access.object);
        object && object->clause && object->clause.node->as<ClauseKind>() == ClauseKind::Reduction &&
        !access.implicit)
      copies[object].push_back(&access);
  for (const auto& [copy, uses] : copies) checkReduction(check, *copy, uses);
  for (const Hazard& hazard : check.region.hazards)
    if (hazard.kind == Hazard::Kind::UninitializedSum && !check.hasFindings()) {
      // A variable that each iteration first sets is a temporary with the wrong clause.
      if (const auto uses = usesOf(check, hazard.site); uses.empty() || uses.front()->mode == Mode::Write)
        continue;
      Finding& finding = check.report(
          "reduction-misuse", Severity::Warning, hazard.site,
          words("the reduction combines its result with the old value of '{0}', which was never set",
                hazard.site.text()));
      finding.subject = hazard.site.text();
      finding.related.push_back({hazard.other.location(), "fix: give it a first value here"});
    }
}

} // namespace parcheck::checks

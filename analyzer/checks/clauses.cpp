#include "checks/clauses.h"

#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;
using ir::Operator;

namespace {

/// Under which an instance makes the access, if the loops inside it run.
Term whenMade(const Access& access, const Scope* directive) {
  Term condition = access.guard.of(1);
  const auto scopes = scopesBetween(access.scope, directive);
  for (const Term test : conjuncts(access.guard))
    if (llvm::none_of(scopes, [&](const Scope* scope) {
          return scope->kind == ScopeKind::Loop && !scope->divided && mentions(test, scope->ids.front());
        }))
      condition &= test;
  return condition;
}

} // namespace

std::string privateClause(RegionCheck& check, const SharedUses& uses, const Access& store,
                          const std::string& item) {
  const Object* object = check.run.find(store.object);
  Term written = check.terms.truth(false);
  const auto isSet = [&](Term guard) { return check.ask({{guard, ~written}, {store.given}}).impossible(); };
  bool read = false;
  for (const Access* use : uses.accesses) {
    // An earlier iteration's value would be read.
    if (use->reads() && uses.loop && !isSet(use->guard)) return "";
    read |= use->reads();
    if (use->writes()) written |= whenMade(*use, uses.directive);
  }
  const bool needed = (object && object->readAfterRegion) || (!read && store.offset.constant());
  const bool outlives =
      (!object || object->space != ir::Space::Stack) && !dialectOf(uses.directive->site.text()).isOpenAcc();
  if (!uses.loop || (!needed && !outlives)) return "private(" + item + ")";
  // The last copy would replace the elements that no iteration sets.
  if (object && object->array && store.size != object->extent) return needed ? "" : "private(" + item + ")";
  Term anyIteration = check.terms.truth(true);
  for (const Term test : conjuncts(store.guard))
    if (!check.varies(test) || test.has(Instance)) anyIteration &= test;
  for (const Scope* scope = uses.loop; scope->divided && scope->size; scope = scope->parent)
    anyIteration &= lt(scope->ids.front(), scope->size);
  if (isSet(anyIteration)) return "lastprivate(" + item + ")";
  if (!needed) return "private(" + item + ")";
  return written.has(Approximate | Partial) ? "" : "lastprivate(conditional:" + item + ")";
}

const char* spelling(Operator op) {
  switch (op) {
  case Operator::Add: return "+";
  case Operator::Multiply: return "*";
  case Operator::Min: return "min";
  case Operator::Max: return "max";
  case Operator::BitAnd: return "&";
  case Operator::BitOr: return "|";
  case Operator::BitXor: return "^";
  case Operator::LogicalAnd: return "&&";
  case Operator::LogicalOr: return "||";
  default: return nullptr;
  }
}

std::optional<Operator> commonCombiner(llvm::ArrayRef<const Access*> accesses) {
  std::optional<Operator> common;
  for (const Access* access : accesses) {
    if (!access->writes() || (access->implicit && !access->combiner)) continue;
    if (!access->combiner || !spelling(*access->combiner) || (common && common != access->combiner))
      return std::nullopt;
    common = access->combiner;
  }
  return common;
}

void suggestWorksharing(const RegionCheck& check, Finding& finding, const Scope& team, const Scope& loop) {
  finding.related.push_back(
      {team.site.location(), words("fix: write 'parallel {0}', or put '#pragma {1} {0}' before the loop",
                                   check.dialect.loop, check.dialect.prefix)});
  for (const Scope* scope : {&team, &loop})
    finding.remedies.push_back({Remedy::Kind::Clause, scope->site.location(), {}, "", check.dialect.loop});
}

void suggestClause(Finding& finding, Site directive, const std::string& variable, const std::string& clause) {
  if (finding.rule.starts_with("acc-") && clause.starts_with("lastprivate"))
    return finding.related.push_back(
        {directive.location(),
         "fix: OpenACC keeps no last value; use a reduction, or compute it after the loop"});
  finding.remedies.push_back({Remedy::Kind::Clause, directive.location(), {}, variable, clause});
  finding.related.push_back({directive.location(), "fix: use '" + clause + "'"});
}

} // namespace parcheck::checks

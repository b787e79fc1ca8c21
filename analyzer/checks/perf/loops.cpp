#include "checks/perf/loops.h"

namespace parcheck::checks::perf {

using namespace model;

llvm::SmallVector<const Scope*, 4> loopsBetween(const Scope* inner, const Scope* outer) {
  llvm::SmallVector<const Scope*, 4> loops;
  for (const Scope* scope : scopesBetween(inner, outer))
    if (scope->kind == ScopeKind::Loop) loops.push_back(scope);
  return loops;
}

bool hasInnerLoop(const Run& run, const Scope& loop) {
  // Scopes are stored in the order of their ages, and those inside one follow it.
  const auto first =
      llvm::partition_point(run.scopes, [&](const Scope& scope) { return scope.age < loop.age; });
  auto next = std::find_if(first, run.scopes.end(), [&](const Scope& scope) { return &scope == &loop; });
  for (++next; next != run.scopes.end() && loop.contains(&*next); ++next)
    if (next->kind != ScopeKind::Call) return true;
  return false;
}

std::optional<Int> tripsOf(const Scope& loop) { return loop.size ? loop.size.constant() : std::nullopt; }

std::string nameOf(const Scope& loop) {
  return loop.indexName.empty() ? words("the loop at line {0}", loop.site.node->span.line)
                                : words("the loop over '{0}'", loop.indexName);
}

const Scope* teamOf(const Region& region, const Access& access) {
  for (const Scope* scope : scopesBetween(access.scope, region.outside)) {
    if (scope->kind == ScopeKind::Team) return scope->size.isTrue() ? nullptr : scope;
    if (scope->once || scope->kind == ScopeKind::Task) break;
  }
  return nullptr;
}

const Scope* dividerOf(const Scope& loop) {
  if (!loop.divided || loop.loopsToDivide > 0) return nullptr;
  const Scope* share = loop.parent->kind == ScopeKind::Lanes ? loop.parent->parent : loop.parent;
  return share->kind == ScopeKind::Share && share->site.node->as<ir::Construct>() == ir::Construct::For &&
                 share->site.samePlace(loop.parent->site)
             ? share
             : nullptr;
}

bool hasClause(const Scope& construct, ir::ClauseKind kind) {
  return llvm::any_of(llvm::drop_end(construct.site.node->kids),
                      [&](const ir::Node& clause) { return clause.as<ir::ClauseKind>() == kind; });
}

} // namespace parcheck::checks::perf

#include "checks/unmapped.h"

#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;
using ir::ClauseKind;

namespace {

/// The mapping under which an earlier region had the object, if nothing maps it now.
const Mapping* endedMapping(const RegionCheck& check, const Access& access) {
  // A clause whose pointer may lead to several objects leaves no mapping.
  if (llvm::any_of(scopesBetween(check.region.outside),
                   [](const Scope* scope) { return scope->kind == ScopeKind::Loop; }) ||
      access.guard.has(Approximate) || llvm::any_of(check.region.accesses, [&](const Access& other) {
        return other.site.node == access.site.node && other.object != access.object;
      }))
    return nullptr;
  const Mapping* last = nullptr;
  for (const Region& region : check.run.regions) {
    const auto found = llvm::find_if(
        region.mappings, [&](const Mapping& mapping) { return mentions(mapping.address, access.object); });
    if (&region == &check.region) return found == region.mappings.end() ? last : nullptr;
    if (found != region.mappings.end()) last = &*found;
  }
  return nullptr;
}

} // namespace

bool needsMaps(const Scope* scope) {
  return scope->kind == ScopeKind::Target &&
         llvm::none_of(llvm::drop_end(scope->site.node->kids), [](const ir::Node& clause) {
           return clause.as<ClauseKind>() == ClauseKind::Unified || clause.as<ClauseKind>() == ClauseKind::If;
         });
}

void checkUnmapped(RegionCheck& check) {
  for (const Access& access : check.region.accesses) {
    const Object* object = check.run.find(access.object);
    if (!object || object->space != ir::Space::Heap || object->escaped || access.implicit) continue;
    const Mapping* ended = object->mapped ? endedMapping(check, access) : nullptr;
    if (object->mapped && !ended) continue;
    for (const Scope* scope : scopesBetween(access.scope)) {
      if (!needsMaps(scope) || scope->contains(object->scope) || !check.isReached(access)) continue;
      const std::string name = bufferName(check, access);
      // Mappings follow no paths, so an 'exit data' need not have run.
      if (ended && ended->entries > 0)
        return check.undecided(access.site, "'" + name + "' may have left the device by 'exit data'");
      Finding& finding = check.report(
          "target-mapping", Severity::Warning, access.site,
          ended ? "'" + name + "' is used on the device after its mapping has ended"
                : "'" + name + "' points to the host's memory, and no clause maps what it points to");
      finding.subject = name;
      finding.related = {
          {object->site.location(), "it is allocated here"},
          {scope->site.location(), "fix: map a section of it, as in 'map(" + name + "[0:length])'"}};
      return;
    }
  }
}

void checkDeclared(RegionCheck& check) {
  for (const Hazard& store : check.region.hazards) {
    if (store.kind != Hazard::Kind::DeviceReadsOld || store.other.node != store.site.node) continue;
    const Target place = targets(store.value).front();
    for (const Access& use : check.region.accesses) {
      if (use.object != place.object || use.vague || use.implicit ||
          llvm::none_of(scopesBetween(use.scope), needsMaps))
        continue;
      if (!use.reads()) break; // The device makes values of its own.
      if (!check
               .ask({{le(use.offset, place.offset), lt(place.offset, use.offset + use.size), use.guard,
                      store.guard},
                     {use.given}})
               .possible())
        continue;
      const std::string name = bufferName(check, use);
      Finding& finding =
          check.report("target-mapping", Severity::Warning, use.site,
                       "the device reads its own '" + name + "', but only the host's has the new value");
      finding.subject = name;
      finding.related = {{store.site.location(), "the host writes it here"},
                         {finding.location, words("fix: put '#pragma {0}({1})' between the two",
                                                  check.dialect.updateDevice, name)}};
      break;
    }
  }
}

} // namespace parcheck::checks

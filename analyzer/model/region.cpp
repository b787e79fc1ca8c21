#include "model/region.h"

#include <llvm/Support/raw_ostream.h>

namespace parcheck::model {

Location locate(const ir::Unit& unit, const ir::Span& span) {
  return {unit.files[span.file], span.line, span.column, span.offset, span.length, span.inMacro};
}

Location Site::location() const { return node ? locate(*unit, node->span) : Location{}; }

bool Site::samePlace(const Site& other) const {
  return node && other.node && unit == other.unit && node->span.file == other.node->span.file &&
         node->span.offset == other.node->span.offset && node->text == other.node->text;
}

bool Scope::contains(const Scope* inner) const {
  while (inner && inner->depth > depth) inner = inner->parent;
  return inner == this;
}

llvm::SmallVector<const Scope*, 8> scopesBetween(const Scope* inner, const Scope* outer) {
  llvm::SmallVector<const Scope*, 8> scopes;
  for (; inner && inner != outer; inner = inner->parent) scopes.push_back(inner);
  return scopes;
}

const Object* Run::owner(Term object) const {
  while (object.is(Meaning::Load) && object->pool->functionInfo(object).owned) object = object[0];
  return find(object);
}

Term rootOf(Term object) {
  while (object.is(Meaning::Load)) object = object[0];
  return object;
}

bool isUnset(const Run& run, Term value) {
  const Object* home = value.is(Meaning::Load) && value[2].isFalse() ? run.find(value[0]) : nullptr;
  return home && home->function && !home->name.empty() && !value->pool->functionInfo(value).owned;
}

std::string print(const Run& run) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const Region& region : run.regions) {
    out << "region at line " << region.site.location().line << " of " << region.routine->function->name
        << ", from " << run.root->function->name << "\n  given " << toString(region.context) << '\n';
    for (const Access& access : region.accesses) {
      static constexpr std::array modes = {"read", "write", "update"};
      out << "  line " << access.site.location().line << ": " << (access.atomic ? "atomic " : "")
          << modes[static_cast<int>(access.mode)] << " '" << access.site.text() << "' "
          << (access.object ? toString(access.object) : "?") << " + " << toString(access.offset) << ", "
          << toString(access.size) << " bytes, phase " << toString(access.clocks.phase) << ", if "
          << toString(access.guard) << '\n';
    }
    for (const Rendezvous& point : region.rendezvous)
      out << "  line " << point.site.location().line << ": barrier if " << toString(point.guard) << '\n';
    for (const Gap& gap : region.gaps)
      out << "  line " << gap.site.location().line << ": " << gap.reason << '\n';
  }
  return text;
}

} // namespace parcheck::model

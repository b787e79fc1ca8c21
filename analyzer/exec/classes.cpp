#include "exec/classes.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;

namespace {

constexpr ir::Type firstByte{ir::TypeKind::Void, 1};

} // namespace

void Classes::set(Term address, const ir::Unit& unit, std::int64_t index) {
  for (const Target& target : targets(address)) {
    if (!target.object || !target.object.is(Role::Object)) continue;
    const Built made{Slot::at(target.object, target.offset, firstByte), &unit, index};
    if (auto& known = built_[target.object]; !llvm::is_contained(known, made)) known.push_back(made);
  }
}

std::vector<Classes::Choice> Classes::find(const ir::Program& program, Term address,
                                           llvm::StringRef method) const {
  std::vector<Choice> choices;
  for (const Target& target : targets(address)) {
    const auto known = target.object ? built_.find(target.object) : built_.end();
    if (known == built_.end()) return {};
    Choice chosen{target.condition};
    for (const Built& built : known->second)
      for (const ir::Override& entry : built.unit->classes[built.index]) {
        if (entry.method != method) continue;
        const Term start = target.offset - entry.from;
        if (!built.place.overlaps(Slot::at(target.object, start, firstByte))) continue;
        const ir::Routine* routine = program.find(*built.unit, entry.overrider);
        // Storage that is used for several classes may hold any of them.
        if (!routine || (chosen.routine && chosen.routine->function->key != entry.overrider)) return {};
        chosen = {target.condition, routine, target.object + start + entry.to};
      }
    if (!chosen.routine) return {};
    choices.push_back(chosen);
  }
  return choices;
}

} // namespace parcheck::exec

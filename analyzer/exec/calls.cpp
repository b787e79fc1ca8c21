// Calls: followed where the body is in view and the limits allow, and otherwise assumed to do anything.
#include "exec/executor.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace parcheck::exec {

using namespace model;

namespace {

bool isVirtual(const Node& target) { return target.op == ir::Op::Function && target.value != 0; }
/// Whether a function costs no more to follow than a few statements do, like one that rounds a size up.
bool isBrief(const Node& body) {
  constexpr int mostNodes = 100;
  int left = mostNodes;
  const auto fits = [&](const Node& node, const auto& self) -> bool {
    return --left >= 0 && node.op != ir::Op::Loop && node.op != ir::Op::Call &&
           llvm::all_of(node.kids, [&](const Node& kid) { return self(kid, self); });
  };
  return fits(body, fits);
}

/// Of `this` among the arguments of a virtual call.
std::size_t objectPosition(const Node& call) { return static_cast<std::size_t>(call.kids.front().value) - 1; }

} // namespace

const ir::Routine* Executor::callee(const Node& node, Term* pointer) {
  const Node& target = node.kids.front();
  if (isVirtual(target)) return nullptr;
  if (target.op == ir::Op::Function) return program_.find(*frame().routine->unit, target.text);
  const Term address = eval(target);
  if (pointer) *pointer = address;
  return functions_.lookup(address);
}

std::vector<Classes::Choice> Executor::functionsAt(Term pointer) {
  std::vector<Classes::Choice> choices;
  if (!pointer) return choices;
  for (const Target& target : targets(pointer)) {
    // No program calls through a variable that it has not set.
    const Term object = target.object;
    if (object && object.is(Meaning::Load) && isUnset(run_, object)) continue;
    const ir::Routine* routine = object ? functions_.lookup(object) : nullptr;
    if (!routine) return {};
    choices.push_back({target.condition, routine});
  }
  return choices;
}

Term Executor::call(const Node& node) {
  Term pointer;
  const ir::Routine* routine = callee(node, &pointer);
  TermList arguments = evalAll(llvm::ArrayRef(node.kids).drop_front());
  if (state_.dead()) return constant(0);
  if (routine) return invoke(node, *routine, std::move(arguments));
  if (const auto choices = pointer ? functionsAt(pointer) : overridersFor(node, arguments); !choices.empty())
    return dispatch(node, choices, std::move(arguments));
  const Node& target = node.kids.front();
  if (const auto overriders = program_.overriders(target.text);
      isVirtual(target) && open_.region && !overriders.empty() &&
      overriders.size() <= (choosing_ ? 1 : maxOverriders)) {
    open_.region->dispatched.insert(node.text);
    const llvm::SaveAndRestore nested(choosing_, choosing_ || overriders.size() > 1);
    std::vector<Classes::Choice> choices;
    for (const ir::Routine* overrider : overriders) choices.push_back({.routine = overrider});
    return dispatch(node, choices, std::move(arguments));
  }
  gap(node, target.op == ir::Op::Function && !isVirtual(target)
                ? "the definition of '" + node.text + "' is not in view"
                : "which function the call of '" + node.text + "' reaches is not known");
  return opaqueCall(node, arguments);
}

std::vector<Classes::Choice> Executor::overridersFor(const Node& node, const TermList& arguments) {
  const Node& target = node.kids.front();
  if (!isVirtual(target)) return {};
  return classes_.find(program_, arguments[objectPosition(node)], target.text);
}

Term Executor::dispatch(const Node& node, llvm::ArrayRef<Classes::Choice> choices, TermList arguments) {
  const Classes::Choice& choice = choices.front();
  const auto first = [&] {
    TermList own = arguments;
    if (choice.object) own[objectPosition(node)] = choice.object;
    return invoke(node, *choice.routine, std::move(own));
  };
  if (choices.size() == 1) return first();
  return branch(choice.condition ? choice.condition : nonZero(approximate(ir::boolType, arguments)), first,
                [&] { return dispatch(node, choices.drop_front(), arguments); });
}

Term Executor::invoke(const Node& node, const ir::Routine& routine, TermList arguments) {
  const auto active = llvm::count_if(frames_, [&](const Frame& frame) { return frame.routine == &routine; });
  if (abandons(node)) return memory_.unknown(node.type);
  const bool spent = !open_.region &&
                     (hostSteps_ > hostLimit_ || terms_.effort - rootEffort_ > maxRootEffort) &&
                     (routine.reachesRegion || !isBrief(routine.function->body));
  if (spent || frames_.size() >= maxCallDepth || (!open_.region && active > 0)) {
    gap(node, "the call of '" + node.text + "' is past the limit on calls that are followed");
    if (routine.reachesRegion) run_.skipped.insert(&routine);
    opaqueCall(node, arguments, &routine);
    return memory_.unknown(node.type, Role::Unknown, node.text + "()");
  }
  // In a recursion one activation with general arguments stands for all the deeper ones. Tasks need a level
  // more, so that a parent meets a child whose arguments are exact.
  const auto general = routine.reachesTasks ? 2 : 1;
  if (active > general) return opaqueCall(node, arguments, &routine);
  if (active == general) generalize(routine, arguments);

  if (!open_.region && !routine.reachesRegion && !routine.reachesMpi) {
    const long outer = std::exchange(hostLimit_, std::min(hostLimit_, hostSteps_ + maxSideSteps));
    const Term result = activate(node, routine, arguments);
    hostLimit_ = outer;
    return result;
  }
  if (!routine.orphans || open_.region) return activate(node, routine, arguments);
  Term result;
  inRegion({routine.unit, routine.regions.front()}, routine,
           [&] { team(node, ScopeKind::Team, [&] { result = activate(node, routine, arguments); }, true); });
  return result && result->newest <= run_.regions.back().age ? result : memory_.unknown(node.type);
}

void Executor::generalize(const ir::Routine& routine, TermList& arguments) {
  const Frame& outer =
      *llvm::find_if(llvm::reverse(frames_), [&](const Frame& frame) { return frame.routine == &routine; });
  const bool allKept = arguments.size() == outer.arguments.size();
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    if (index >= routine.function->parameters) break;
    const ir::Type type = routine.function->slots[index].type;
    if (sortOf(type) != Sort::Pointer && type.kind != ir::TypeKind::Record) {
      argument = memory_.unknown(type);
      continue;
    }
    const auto now = targets(argument);
    const auto before = allKept ? targets(outer.arguments[index]) : decltype(now)();
    const bool one = now.size() == 1 && now[0].object;
    if ((allKept && argument == outer.arguments[index]) ||
        (one && llvm::is_contained(outer.variables, now[0].object)))
      continue;
    if (one && before.size() == 1 && now[0].object == before[0].object) {
      argument = now[0].object + memory_.unknown(ir::longType);
      continue;
    }
    const bool linked = llvm::all_of(
        now, [](const Target& target) { return target.object && target.object.is(Kind::Apply); });
    argument = terms_.apply(terms_.newFunction({.name = "deeper",
                                                .meaning = Meaning::Approximate,
                                                .sort = Sort::Pointer,
                                                .range = rangeOf(ir::pointerType),
                                                .linked = linked}),
                            memory_.newVersion());
  }
}

Term Executor::activate(const Node& node, const ir::Routine& routine, const TermList& arguments) {
  const ir::Function& function = *routine.function;
  enter(ScopeKind::Call, node);
  frames_.push_back({&routine, std::vector<Term>(function.slots.size()), arguments});
  for (std::size_t index = 0; index < function.parameters; ++index)
    frame().slots[index] =
        index < arguments.size() ? arguments[index] : memory_.unknown(function.slots[index].type);
  const std::size_t firstAccess = open_.region ? open_.region->accesses.size() : 0;
  const Term result = eval(function.body);

  // What still waits has jumped into a block that was skipped.
  for (std::size_t index = pending_.size(); index-- > 0;) {
    if (index >= pending_.size() || pending_[index].frame != frames_.size()) continue;
    land(pending_[index].label);
    gap(function.body, "a 'goto' in '" + function.name + "' jumps into a block");
    if (routine.reachesRegion) run_.skipped.insert(&routine);
  }
  if (open_.tasks) endVariables(function.body, firstAccess);
  for (const Term variable : frame().variables) memory_.erase(state_, variable);
  frames_.pop_back();
  leave();
  return result;
}

void Executor::endVariables(const Node& node, std::size_t firstAccess, std::size_t first) {
  llvm::SmallSetVector<Term, 4> used;
  for (const Access& access : llvm::drop_begin(open_.region->accesses, firstAccess))
    if (llvm::any_of(scopesBetween(access.scope, scope_),
                     [](const Scope* scope) { return scope->kind == ScopeKind::Task; }))
      for (const Target& target : targets(access.offset))
        if (llvm::is_contained(llvm::drop_begin(frame().variables, first), target.object) &&
            run_.find(target.object)->scope == scope_)
          used.insert(target.object);
  implicit_ = true;
  for (const Term variable : used)
    record(node.value == 1 ? node : node.kids.back(), variable, run_.find(variable)->extent,
           {.mode = Mode::Write});
  implicit_ = false;
}

const Executor::Effects& Executor::effectsOf(const ir::Routine& routine) {
  const auto [entry, isNew] = effects_.try_emplace(&routine);
  if (isNew)
    for (const ir::Routine* each : ir::closure(routine)) {
      entry->second.anything |= each->callsUnseen;
      for (const ir::Global* global : each->changes) entry->second.changed.insert(global->key);
    }
  return entry->second;
}

Term Executor::opaqueCall(const Node& node, llvm::ArrayRef<Term> arguments, const ir::Routine* routine) {
  llvm::DenseSet<Term> done;
  for (const auto [index, argument] : llvm::enumerate(arguments))
    if (argument->sort == Sort::Pointer && (index >= 63 || ((node.value >> index) & 1) == 0))
      clobber(argument, done);
  globalsClobbered_ = true;
  if (!open_.region) doubtMappings();
  const Effects* effects = routine ? &effectsOf(*routine) : nullptr;
  llvm::SetVector<Term> kept;
  for (const auto& [variable, global] : mutableGlobals_)
    if (!effects || effects->anything || effects->changed.contains(global->key) || program_.escapes(*global))
      clobber(variable, done);
    else
      kept.insert(variable);
  // The variables that keep their values may still lead the callee to other memory.
  for (const Term variable : kept)
    for (const Term pointer : memory_.pointersIn(state_, variable)) clobber(pointer, done);
  for (const Term pointer : kept.empty() ? llvm::ArrayRef<Term>() : memory_.loadedPointers())
    if (kept.contains(rootOf(pointer))) clobber(pointer, done);
  return memory_.unknown(node.type, open_.region ? Role::Unknown : Role::Input, node.text + "()");
}

void Executor::clobber(Term pointer, llvm::DenseSet<Term>& done) {
  for (const Target& target : targets(pointer)) {
    if (!target.object || !done.insert(target.object).second) continue;
    if (Object* object = run_.objectOf.lookup(target.object)) object->escaped = true;
    if (const ir::Routine* routine = functions_.lookup(target.object); routine && routine->function->kernel)
      run_.skipped.insert(routine);
    const TermList pointers = memory_.pointersIn(state_, target.object);
    memory_.forget(state_, Slot::whole(target.object), memory_.newVersion());
    for (const Term next : pointers) clobber(next, done);
  }
}

} // namespace parcheck::exec

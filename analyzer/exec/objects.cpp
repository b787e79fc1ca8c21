// Where objects come from: declarations, allocations, globals and the root's parameters.
#include "exec/executor.h"

#include <llvm/Support/SaveAndRestore.h>

namespace parcheck::exec {

using namespace model;

namespace {

constexpr Range addresses{4096, (Int{1} << 47) - 1};

} // namespace

Term Executor::newObject(Object object) {
  const Term base =
      terms_.symbol(object.name, Role::Object,
                    object.space == ir::Space::Unknown ? rangeOf(ir::pointerType) : addresses, Sort::Pointer);
  object.serial = run_.objects.size();
  if (object.scope) {
    Contents& contents = memory_.edit(state_, base);
    if (open_.region) contents.version = memory_.newVersion();
  }
  run_.objectOf[base] = &run_.objects.emplace_back(std::move(object));
  return base;
}

Term Executor::declare(const Node& node) {
  const Term bytes = unwrap(eval(node.kids[0]), 64);
  const ir::Function* function = frame().routine->function;
  const ir::Variable& variable = function->slots[node.value];
  const Term base = newObject({.name = variable.name,
                               .space = ir::Space::Stack,
                               .extent = bytes,
                               .scope = scope_,
                               .site = site(node),
                               .array = variable.array,
                               .function = function,
                               .slot = node.value});
  frame().variables.push_back(base);
  return frame().slots[node.value] = base;
}

Term Executor::allocate(const Node& node) {
  const TermList arguments = evalAll(node.kids);
  const Term bytes =
      arguments[0].has(Approximate) && arguments[0].is(Kind::Symbol) ? Term() : unwrap(arguments[0], 64);
  const Term base = newObject(
      {.name = node.text,
       .space = node.as<ir::Space>() > ir::Space::Unknown ? ir::Space::Device : node.as<ir::Space>(),
       .extent = bytes,
       .scope = scope_,
       .site = site(node),
       .array = true});
  if (node.as<ir::Space>() == ir::Space::Shared && open_.region && open_.region->launch) makeGroupLocal(base);
  if (arguments.size() > 1 && arguments[1].isFalse()) memory_.edit(state_, base).blank = arguments[1];
  return base;
}

Term Executor::global(const Node& node) {
  const ir::Global& variable = frame().routine->unit->globals[node.value];
  const bool perInstance =
      open_.region && (variable.space == ir::Space::Shared || variable.space == ir::Space::ThreadLocal);
  // All `extern __shared__` arrays name the same bytes.
  const bool dynamic = variable.space == ir::Space::Shared && variable.variable.bytes == 0;
  llvm::StringMap<Term>& known = perInstance ? open_.variables : globals_;
  const llvm::StringRef key = dynamic ? llvm::StringRef() : variable.key;
  if (const Term base = known.lookup(key)) return base;
  if (!perInstance) return newGlobal(node, variable);

  Object object{.name = variable.variable.name,
                .space = variable.space,
                .declared = locate(*frame().routine->unit, variable.variable.span),
                .array = variable.variable.array};
  if (variable.variable.bytes != 0) object.extent = constant(variable.variable.bytes);
  if (std::optional<Launch>& launch = open_.region->launch) {
    object.scope = launch->gridScope;
    launch->staticSharedBytes += variable.variable.bytes;
    if (dynamic) object.extent = launch->sharedBytes;
  } else {
    object.scope = innermost(ScopeKind::Team);
    object.setForOne = isSetForOne(variable);
  }
  // Loops around this first use must see the object as older than themselves.
  const Term base = newObject({});
  object.serial = 0;
  terms_.symbolInfo(base).name = object.name;
  *run_.objectOf[base] = std::move(object);
  State initial;
  const Scope* home = run_.find(base)->scope;
  if (home)
    memory_.edit(initial, base).version =
        terms_.apply(terms_.newFunction({.name = "v", .meaning = Meaning::Approximate}), home->ids);
  memory_.setInitial(initial);
  return known[key] = base;
}

bool Executor::isSetForOne(const ir::Global& variable) {
  const Term primary = globals_.lookup(variable.key);
  if (!primary || setByThreads_.contains(variable.key)) return false;
  const Contents& now = memory_.contents(state_, primary);
  const auto isNew = [&](const Cell& cell) {
    // A zero is what the other threads' copies start with.
    const bool zero = cell.value.isFalse() || (cell.value->args.size() == 1 && cell.value[0].isFalse());
    return !zero && cell.value != memory_.read({}, primary, constant(cell.offset), cell.type);
  };
  return llvm::any_of(now.cells, isNew) || llvm::any_of(now.smears, [](const Smear& smear) {
           return smear.slot.type.kind != ir::TypeKind::Void;
         });
}

Term Executor::newGlobal(const Node& node, const ir::Global& global) {
  const ir::Variable& variable = global.variable;
  const Term base = newObject(
      {.name = variable.name,
       // Through a pointer, any thread reaches the primary thread's copy.
       .space = global.space == ir::Space::ThreadLocal && !open_.region ? ir::Space::Static : global.space,
       .extent = variable.bytes != 0 ? constant(variable.bytes) : Term(),
       .declared = locate(*frame().routine->unit, variable.span),
       .array = variable.array,
       .synchronized = global.synchronized});
  run_.objectOf[base]->serial = 0;
  globals_[global.key] = base;

  const bool fromStart = run_.root->isMain() && !globalsClobbered_;
  const bool unchanging = global.constant || (!program_.isWritten(global) && (global.internal || fromStart) &&
                                              global.space != ir::Space::Device);
  if (!unchanging) mutableGlobals_.emplace_back(base, &global);
  const ir::Routine* initializer = program_.initializer(*frame().routine->unit, global);
  if (!initializer || !(unchanging || fromStart)) return base;

  // The initializer ran before `main`, so nothing of the present state may show in it.
  State now = std::exchange(state_, State{terms_.truth(true), terms_.truth(true)});
  OpenRegion open = std::exchange(open_, {});
  Scope* scope = std::exchange(scope_, nullptr);
  const std::size_t journal = memory_.journal().size();
  const std::size_t firstObject = run_.objects.size();
  memory_.edit(state_, base).blank = constant(0);
  const llvm::SaveAndRestore beforeStart(implicit_, true);
  activate(node, *initializer, {});
  memory_.erase(state_, clocks_);
  memory_.setInitial(state_);
  for (Object& object : llvm::drop_begin(run_.objects, firstObject)) {
    object.scope = nullptr;
    object.serial = 0;
  }
  memory_.journal().resize(journal);
  scope_ = scope;
  open_ = std::move(open);
  state_ = std::move(now);
  return base;
}

Term Executor::functionAddress(const Node& node) {
  Term& base = globals_["()" + node.text];
  if (!base) {
    base = newObject({.name = node.text, .space = ir::Space::Static});
    functions_[base] = program_.find(*frame().routine->unit, node.text);
  }
  return base;
}

Term Executor::parameter(const ir::Variable& variable) {
  if (variable.type.kind == ir::TypeKind::Pointer || variable.type.kind == ir::TypeKind::Record)
    return newObject({.name = variable.name, .array = variable.type.kind == ir::TypeKind::Pointer});
  const Term input = memory_.unknown(variable.type, Role::Input, variable.name);
  return variable.type.kind == ir::TypeKind::Bool ? nonZero(input) : input;
}

bool Executor::isSharedIn(Term object, const Scope* fork) const {
  const Object* owner = run_.owner(object);
  return !owner || (!owner->bookkeeping && !fork->contains(owner->scope));
}

} // namespace parcheck::exec

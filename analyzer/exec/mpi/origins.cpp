// Where a rank's values come from: which follow from its number, and which every rank gets alike.
#include "exec/mpi/rank.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace parcheck::exec::mpi {

using namespace model;

namespace {

bool parsesNumber(llvm::StringRef function) {
  return function.starts_with("ato") || function.starts_with("strto") || function.starts_with("sto");
}

bool differsByProcess(llvm::StringRef function) {
  return llvm::is_contained({"MPI_Wtime()", "omp_get_wtime()", "clock()", "now()", "getpid()"}, function);
}

} // namespace

Term Rank::shared(const Node& node, Term fresh) {
  return stage_.results.try_emplace({&node, repeats_[&node]++}, fresh).first->second;
}

Term Rank::libraryCall(const Node& node) {
  unsigned given = 0;
  const llvm::SaveAndRestore call(callMarks_, &given);
  const Term result = Executor::eval(node);
  marks_ |= given;
  if (!node.kids.back().text.ends_with("scanf()") || (given & ByRank) != 0 || quietLoops_ > 0 ||
      state_.dead())
    return result;
  // Ranks that scan the same input get the same numbers.
  for (const Node& step : node.kids)
    if (step.op == ir::Op::Touch && step.as<ir::TouchKind>() == ir::TouchKind::Write &&
        step.kids[1].value >= ir::intType.size && step.kids[1].value <= ir::longType.size) {
      const ir::Type type{ir::TypeKind::Signed, static_cast<std::uint32_t>(step.kids[1].value)};
      write(eval(step.kids[0]), type, shared(step, memory_.unknown(type, Role::Input, step.text)));
    }
  return result;
}

Term Rank::input(const Node& node) {
  if (differsByProcess(node.text)) marks_ = ByRank;
  if (node.value != 1 || node.type.kind == ir::TypeKind::Void || !callMarks_) return Executor::eval(node);
  const Term text = std::exchange(lastText_, {});
  if (text && parsesNumber(node.text) && text.is(Meaning::Load) && text[0] == stage_.argumentVector &&
      text[1].constant()) {
    Term& number = stage_.parsed[text + Int{node.type.isInteger()}];
    const std::string name = "argv[" + toString(*text[1].constant() / 8) + "]";
    if (!number)
      stage_.inputs.insert(number = node.type.isInteger()
                                        ? terms_.symbol(name, Role::Input, {0, rangeOf(node.type).high})
                                        : memory_.unknown(node.type, Role::Input, name));
    return number;
  }

  Term result = Executor::eval(node);
  if (node.text == "strlen()" && text)
    if (const auto places = targets(text); places.size() == 1 && places[0].object)
      if (const Term extent = extentOf(places[0].object))
        state_.given &= implies(state_.path, lt(result, extent - places[0].offset));
  // Ranks that ask the library the same thing get the same answer.
  const bool personal = ((marks_ | *callMarks_) & ByRank) != 0;
  if (quietLoops_ == 0 && !personal && node.text != "strlen()") result = shared(node, result);
  return result;
}

Term Rank::allocation(const Node& node) {
  const Term object = Executor::eval(node);
  marks_ = 0; // The size says nothing of the contents.
  if (const Node& bytes = node.kids.front(); bytes.op == ir::Op::Unknown && bytes.kids.size() == 1)
    containers_[object].elementSize = bytes.kids.front().value;
  return object;
}

Term Rank::extentOf(Term object) {
  const auto container = containers_.find(object);
  if (container == containers_.end()) return run_.find(object) ? run_.find(object)->extent : Term();
  const auto& [address, elementSize] = container->second;
  if (!address || elementSize == 0 || read(address, ir::pointerType, ir::LoadKind::Owned) != object)
    return {};
  return unwrap(read(address + ir::pointerType.size, ir::sizeType, ir::LoadKind::Size), 64) * elementSize;
}

std::pair<Term, unsigned> Rank::ownerOf(Term object) const {
  const Term address = object ? containers_.lookup(object).address : Term();
  return {address, address ? containerUses_.lookup(address) : 0};
}

void Rank::record(const Node& node, Term address, Term bytes, const Recorded& what) {
  Executor::record(node, address, bytes, what);
  if (state_.dead()) return;
  // What a library function writes may be a state that it also reads, as a generator's is.
  const bool byLibrary = node.op == ir::Op::Touch && callMarks_ && !what.stored;
  if (what.mode != Mode::Write || byLibrary) marks_ |= marksAt(address, bytes);
  if (what.mode != Mode::Read)
    setMarks(address, bytes, marks_ | controlMarks_ | loopMarks_ | (byLibrary ? *callMarks_ : 0),
             isCertain() && !what.vague);
  // A std::string is read through its storage, which says less than the text that it was made from.
  if (what.vague && what.mode == Mode::Read && !containers_.contains(address)) lastText_ = address;
  if (node.op == ir::Op::Load &&
      (node.as<ir::LoadKind>() == ir::LoadKind::Owned || node.as<ir::LoadKind>() == ir::LoadKind::Host) &&
      what.previous)
    if (const auto container = containers_.find(what.previous); container != containers_.end())
      containerUses_.try_emplace(container->second.address = address);
  if (const auto uses = containerUses_.find(address); uses != containerUses_.end()) ++uses->second;
  touched(node, address, bytes, what);
}

unsigned Rank::marksAt(Term address, Term bytes) const {
  unsigned marks = 0;
  for (const Target& target : targets(address)) {
    const auto found = objectMarks_.find(target.object);
    if (found == objectMarks_.end()) continue;
    const auto start = target.offset.constant();
    for (const auto& [offset, each] : found->second)
      if (offset < 0 || !start ||
          (offset >= *start && offset < *start + bytes.constant().value_or(unbounded)))
        marks |= each;
  }
  return marks;
}

void Rank::setMarks(Term address, Term bytes, unsigned marks, bool surely) {
  for (const Target& target : targets(address)) {
    if (!target.object || (marks == 0 && !objectMarks_.contains(target.object))) continue;
    std::map<Int, unsigned>& held = objectMarks_[target.object];
    const auto start = target.offset.constant();
    const Int size = bytes.constant().value_or(unbounded);
    if (surely && start) {
      const Object* object = run_.find(target.object);
      const bool whole = *start == 0 && (size == unbounded || (object && object->extent == bytes));
      held.erase(held.lower_bound(whole ? -1 : *start), held.lower_bound(*start + size));
    }
    if (marks != 0) held[start && size <= ir::longType.size ? *start : -1] |= marks;
  }
}

} // namespace parcheck::exec::mpi

#include "exec/memory.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace parcheck::exec {

using namespace model;

namespace {

constexpr std::size_t maxCellsInChoice = 8;
constexpr Int maxCellsInStore = 4;
constexpr std::size_t maxSmears = 96;
constexpr Int largestTable = 4096;
constexpr Int largestSize = (Int{1} << 47) - 1;

Slot slotOf(const Cell& cell) { return {{}, 0, cell.offset, cell.type}; }

auto position(auto& objects, Term object) {
  return llvm::partition_point(objects, [&](const auto& entry) { return earlier(entry.first, object); });
}

const Cell* cellAt(const Contents& contents, Int offset) {
  const auto* found =
      llvm::partition_point(contents.cells, [&](const Cell& cell) { return cell.offset < offset; });
  return found != contents.cells.end() && found->offset == offset ? found : nullptr;
}

const Smear* lastSmear(const Contents& contents, const Slot& slot) {
  for (const Smear& smear : llvm::reverse(contents.smears))
    if (smear.slot.overlaps(slot)) return &smear;
  return nullptr;
}

void addSmear(Contents& contents, const Smear& smear) {
  llvm::erase_if(contents.smears,
                 [&](const Smear& older) { return older.slot == smear.slot || smear.slot.stride == 1; });
  // Every access goes through the list, so a long one becomes one entry for the whole object.
  if (contents.smears.size() >= maxSmears) {
    Slot everything = Slot::whole(smear.slot.object);
    everything.computed = true;
    contents.smears = {{everything, smear.version->pool->symbol("v", Role::Unknown)}};
  }
  contents.smears.push_back(smear);
}

/// Drops the cells that a write to the slot touches. Bytes of them that it spares become unknown too.
void dropCells(Contents& contents, const Slot& slot, llvm::function_ref<Term()> version) {
  llvm::erase_if(contents.cells, [&](const Cell& cell) {
    if (!slotOf(cell).overlaps(slot)) return false;
    const Int distance = cell.offset - slot.offset;
    const bool covered =
        slot.stride == 1 ||
        (slot.stride == 0 ? distance : floorMod(distance, slot.stride)) + cell.type.size <= slot.type.size;
    if (!covered || (slot.stride == 0 && distance < 0))
      addSmear(contents, {{slot.object, 0, cell.offset, cell.type}, version()});
    return true;
  });
}

} // namespace

Range rangeOf(ir::Type type) {
  if (type.kind == ir::TypeKind::Bool) return {0, 1};
  if (type.kind == ir::TypeKind::Pointer) return {0, largestSize};
  return type.isInteger() ? Range::ofWidth(8 * type.size, type.kind == ir::TypeKind::Signed) : Range{};
}

Sort sortOf(ir::Type type) {
  return type.kind == ir::TypeKind::Pointer ? Sort::Pointer : type.isInteger() ? Sort::Integer : Sort::Real;
}

std::string suffixOf(ir::Type type) {
  return std::string(".") + "vbiufpr"[static_cast<int>(type.kind)] + std::to_string(8 * type.size);
}

Slot Slot::at(Term object, Term offset, ir::Type type) {
  const Int step = model::stride(offset);
  return {object, step, step == 0 ? constantPart(offset) : floorMod(constantPart(offset), step), type};
}

bool Slot::overlaps(const Slot& other) const {
  const Int distance = other.offset - offset;
  if (stride == other.stride && distance >= type.size && distance + other.type.size <= stride) return false;
  if (stride == other.stride && -distance >= other.type.size && type.size - distance <= stride) return false;
  const Int step = gcd(stride, other.stride);
  if (step == 0) return distance < type.size && -distance < other.type.size;
  return floorMod(distance, step) < type.size || floorMod(-distance, step) < other.type.size;
}

Term Memory::unknown(ir::Type type, Role role, std::string name) {
  return terms_.symbol(std::move(name), role, rangeOf(type), sortOf(type));
}

const Contents& Memory::contents(const State& state, Term object) {
  if (const auto* found = position(state.objects, object);
      found != state.objects.end() && found->first == object)
    return *found->second;
  llvm::IntrusiveRefCntPtr<Contents>& initial = initial_[object];
  if (!initial) initial = new Contents(object, terms_.constant(0));
  return *initial;
}

TermList Memory::pointersIn(const State& state, Term object) {
  TermList pointers;
  for (const Cell& cell : contents(state, object).cells)
    if (cell.value->sort == Sort::Pointer) pointers.push_back(cell.value);
  return pointers;
}

Contents& Memory::edit(State& state, Term object) {
  auto* found = position(state.objects, object);
  if (found == state.objects.end() || found->first != object) {
    const auto initial = initial_.lookup(object);
    found = state.objects.insert(
        found, {object, initial ? new Contents(*initial) : new Contents(object, terms_.constant(0))});
  } else if (found->second->UseCount() > 1) {
    found->second = new Contents(*found->second);
  }
  return *found->second;
}

void Memory::erase(State& state, Term object) const {
  if (auto* found = position(state.objects, object); found != state.objects.end() && found->first == object)
    state.objects.erase(found);
}

void Memory::setInitial(const State& state) {
  for (const auto& [object, held] : state.objects) initial_[object] = held;
}

Term Memory::version(const State& state, const Slot& slot) {
  const Contents& held = contents(state, slot.object);
  const Smear* smear = lastSmear(held, slot);
  return smear ? smear->version : held.version;
}

bool Memory::holdsOnlyUnknownReals(const State& state, const Slot& slot) {
  const Contents& held = contents(state, slot.object);
  return !held.blank && !held.loss && held.cells.empty() && !integral_.contains(held.source) &&
         !integral_.contains(slot.object) &&
         (slot.type.kind == ir::TypeKind::Void || sortOf(slot.type) == Sort::Real) &&
         llvm::none_of(held.smears, [](const Smear& smear) { return bool(smear.value); });
}

void Memory::noteRounding(llvm::ArrayRef<Term> values) {
  visit(values, [&](Term part) {
    if (part.is(Meaning::Load)) integral_.insert(part[0]);
    return part.has(Data) && !part.is(Meaning::Load);
  });
}

Term Memory::load(Term source, Term offset, Term version, ir::Type type, ir::LoadKind kind) {
  if (sortOf(type) != Sort::Real) integral_.insert(source);
  const bool owned = kind == ir::LoadKind::Owned || kind == ir::LoadKind::Host;
  const bool size = kind == ir::LoadKind::Size;
  unsigned& function = loads_[{static_cast<unsigned>(type.kind) * 4 + (owned ? 1 : size ? 2 : 0), type.size}];
  if (function == 0)
    function = 1 + terms_.function({.name = (owned  ? "(storage)"
                                             : size ? "(size)"
                                                    : "(load)") +
                                            suffixOf(type),
                                    .meaning = Meaning::Load,
                                    .sort = sortOf(type),
                                    .range = size ? Range{0, largestSize} : rangeOf(type),
                                    .owned = owned,
                                    .counts = size});
  const Term value = terms_.apply(function - 1, {source, offset, version});
  if (type.kind == ir::TypeKind::Pointer) loadedPointers_.insert(value);
  return value;
}

/// A value that the code decides must not pass for an input, which a witness may choose. One that differs
/// between instances counts as data, which never supports an error.
Term Memory::forgotten(Term loaded, ir::Type type) {
  if (!type.isInteger() || varies_(loaded)) return loaded;
  // So does a long array, whose totals serve as sizes.
  if (const Object* object = run_.find(loaded[0]);
      !loaded[0].has(Approximate) &&
      !(object && object->extent && object->extent->range.high <= largestTable))
    return loaded;
  const unsigned function = terms_.function(
      {.name = "left" + suffixOf(type), .meaning = Meaning::Approximate, .range = rangeOf(type)});
  if (!terms_.functionInfo(function).fact) {
    const Term any = unknown(type);
    terms_.functionInfo(function).parameters = {any};
    terms_.functionInfo(function).fact = eq(terms_.apply(function, any), any);
  }
  return terms_.apply(function, loaded);
}

Term Memory::reinterpret(Term value, ir::Type from, ir::Type to) {
  if (from == to || value.is(Role::Uninitialized)) return value;
  if (from.size == to.size && sortOf(from) != Sort::Real && sortOf(to) != Sort::Real)
    return to.isInteger() ? wrap(value, 8 * to.size, to.kind == ir::TypeKind::Signed) : value;
  return terms_.apply(terms_.function({.name = "bits" + suffixOf(to),
                                       .meaning = Meaning::Approximate,
                                       .sort = sortOf(to),
                                       .range = rangeOf(to)}),
                      value);
}

Term Memory::underneath(const Contents& contents, Term offset, ir::Type type, ir::LoadKind kind) {
  const Slot slot = Slot::at({}, offset, type);
  const Smear* smear = lastSmear(contents, slot);
  if (!smear && contents.blank) return contents.blank;
  const bool known = smear && smear->value && smear->slot.type == type;
  if (known && !smear->counter && smear->at == offset) return smear->value;
  Term other = load(contents.source, offset, smear ? smear->version : contents.version, type, kind);
  if (kind == ir::LoadKind::Plain &&
      (smear ? smear->slot.computed || smear->slot.type.kind != ir::TypeKind::Void
             : contents.source.is(Meaning::Approximate)))
    other = forgotten(other, type);
  if (!known || !smear->counter) return other;
  const Term distance = (offset - smear->at) * (smear->step < 0 ? -1 : 1);
  const Term step = terms_.constant(std::max(smear->step, -smear->step));
  const Term trip = div(distance, step);
  return ite(eq(mod(distance, step), 0) & ge(trip, 0) & lt(trip, smear->count),
             Substitution(smear->counter, trip)(smear->value), other);
}

Term Memory::lookUp(llvm::ArrayRef<Cell> cells, Term offset, ir::Type type, Term otherwise) {
  if (llvm::all_of(cells, [&](const Cell& cell) { return cell.type == type; })) {
    if (cells.size() <= maxCellsInChoice) {
      for (const Cell& cell : llvm::reverse(cells))
        otherwise = ite(eq(offset, cell.offset), cell.value, otherwise);
      return otherwise;
    }
    const Int step = cells[1].offset - cells[0].offset;
    FunctionInfo table{.name = "table", .meaning = Meaning::Table, .range = {unbounded, -unbounded}};
    for (const Cell& cell : cells) {
      const auto value = cell.value.constant();
      if (!value || cell.offset != cells[0].offset + step * Int(table.table.size())) break;
      table.table.push_back(*value);
      table.range = {std::min(table.range.low, *value), std::max(table.range.high, *value)};
      table.name += "_" + toString(*value);
    }
    if (table.table.size() == cells.size()) {
      const Term distance = offset - cells[0].offset;
      const Term index = div(distance, offset.of(step));
      const unsigned function = terms_.function(table);
      terms_.functionInfo(function).name = "table";
      return ite(eq(mod(distance, offset.of(step)), 0) & ge(index, 0) & le(index, cells.size() - 1),
                 terms_.apply(function, index), otherwise);
    }
  }
  TermList values;
  for (const Cell& cell : cells) values.push_back(cell.value);
  values.append({offset, otherwise});
  return terms_.apply(terms_.function({.name = "among" + suffixOf(type),
                                       .meaning = Meaning::Approximate,
                                       .sort = sortOf(type),
                                       .range = rangeOf(type)}),
                      values);
}

Term Memory::readFrom(const Contents& contents, Term offset, ir::Type type, ir::LoadKind kind) {
  if (const auto at = offset.constant())
    if (const Cell* cell = cellAt(contents, *at); cell && cell->type.size == type.size)
      return reinterpret(cell->value, cell->type, type);
  const Slot slot = Slot::at({}, offset, type);
  llvm::SmallVector<Cell> touched;
  for (const Cell& cell : contents.cells)
    if (slotOf(cell).overlaps(slot)) touched.push_back(cell);
  Term otherwise = underneath(contents, offset, type, kind);
  if (touched.empty()) return otherwise;
  // Some of an integer's bytes, of which the least significant comes first.
  if (const Cell& cell = touched.front(); slot.stride == 0 && cell.type.isInteger() && type.isInteger() &&
                                          !cell.value.has(Uninitialized) && slot.offset >= cell.offset &&
                                          slot.offset + type.size <= cell.offset + cell.type.size)
    return wrap(div(cell.value, offset.of(Int{1} << 8 * (slot.offset - cell.offset))), 8 * type.size,
                type.kind == ir::TypeKind::Signed);
  // Where the cells are all there is, an access that stays inside the object finds one of them.
  if (const Object* object = run_.find(contents.source);
      object && object->extent && !offset.constant() &&
      object->extent.constant() == Int(touched.size()) * type.size && touched.size() <= maxCellsInChoice &&
      touched.back().type == type)
    otherwise = touched.back().value;
  return lookUp(touched, offset, type, otherwise);
}

Term Memory::read(const State& state, Term object, Term offset, ir::Type type, ir::LoadKind kind) {
  return readFrom(contents(state, object), offset, type, kind);
}

void Memory::write(State& state, Term object, Term offset, ir::Type type, Term value) {
  const Slot slot = Slot::at(object, offset, type);
  // One of a few elements, as in `buffer[step % 2]`: each of them is either written or kept.
  if (const auto [low, high] = offset->range; slot.stride >= type.size && sortOf(type) != Sort::Real &&
                                              !offset.has(Instance) &&
                                              high - low < slot.stride * maxCellsInStore) {
    for (Int at = low + floorMod(slot.offset - low, slot.stride); at <= high; at += slot.stride)
      write(state, object, offset.of(at), type,
            ite(eq(offset, at), value, read(state, object, offset.of(at), type)));
    return;
  }
  journal_.push_back(slot);
  Contents& held = edit(state, object);
  held.loss.reset();
  if (slot.stride != 0) {
    const Term version = newVersion();
    dropCells(held, slot, [&] { return version; });
    addSmear(held, {slot, version, offset, value});
    return;
  }
  auto* at = llvm::partition_point(
      held.cells, [&](const Cell& cell) { return cell.offset + cell.type.size <= slot.offset; });
  if (at != held.cells.end() && at->offset == slot.offset && at->type.size == type.size) {
    *at = {slot.offset, type, value};
    return;
  }
  if (at != held.cells.end() && slotOf(*at).overlaps(slot))
    dropCells(held, slot, [&] { return newVersion(); });
  at = llvm::partition_point(held.cells, [&](const Cell& cell) { return cell.offset < slot.offset; });
  held.cells.insert(at, {slot.offset, type, value});
}

void Memory::forget(State& state, const Slot& slot, Term version) {
  journal_.push_back(slot);
  Contents& held = edit(state, slot.object);
  held.loss.reset();
  dropCells(held, slot, [&] { return version; });
  addSmear(held, {slot, version});
}

llvm::IntrusiveRefCntPtr<Contents> Memory::merged(const Contents& a, const Contents& b, Term selector) {
  auto result = llvm::makeIntrusiveRefCnt<Contents>(a.source, a.version);
  result->blank = a.blank;
  if (a.loss && b.loss) result->loss = a.loss;
  if (a.source != b.source || a.version != b.version || a.blank != b.blank) {
    result->version = newVersion();
    result->blank = {};
  } else {
    const auto [restA, restB] = std::ranges::mismatch(a.smears, b.smears);
    result->smears.assign(a.smears.begin(), restA);
    for (const Smear& smear : llvm::concat<const Smear>(llvm::make_range(restA, a.smears.end()),
                                                        llvm::make_range(restB, b.smears.end())))
      addSmear(*result, {smear.slot, newVersion()});
  }
  std::ranges::merge(a.cells, b.cells, std::back_inserter(result->cells), {}, &Cell::offset, &Cell::offset);
  Int end = -unbounded;
  llvm::erase_if(result->cells, [&](Cell& cell) {
    if (cell.offset < end) {
      if (cell.offset + cell.type.size > end)
        addSmear(*result, {{a.source, 0, cell.offset, cell.type}, newVersion()});
      return true;
    }
    end = cell.offset + cell.type.size;
    const Term offset = terms_.constant(cell.offset);
    cell.value = ite(selector, readFrom(a, offset, cell.type, ir::LoadKind::Plain),
                     readFrom(b, offset, cell.type, ir::LoadKind::Plain));
    return false;
  });
  return result;
}

void Memory::merge(State& a, const State& b, Term selector) {
  decltype(a.objects) objects;
  objects.reserve(a.objects.size());
  const auto* left = a.objects.begin();
  const auto* right = b.objects.begin();
  while (left != a.objects.end() || right != b.objects.end()) {
    const bool inLeft =
        right == b.objects.end() || (left != a.objects.end() && !earlier(right->first, left->first));
    const bool inRight =
        left == a.objects.end() || (right != b.objects.end() && !earlier(left->first, right->first));
    const auto& entry = inLeft ? *left : *right;
    const Object* object = inLeft && inRight ? nullptr : run_.find(entry.first);
    // An object that one side made does not exist on the other.
    if (inLeft && inRight ? left->second == right->second : object && object->site && object->scope)
      objects.push_back(entry);
    else
      objects.emplace_back(entry.first, merged(contents(a, entry.first), contents(b, entry.first), selector));
    left += inLeft ? 1 : 0;
    right += inRight ? 1 : 0;
  }
  a.objects = std::move(objects);
}

void Memory::substitute(State& state, Term object, Substitution& substitution) {
  const auto* found = position(state.objects, object);
  if (found == state.objects.end() || found->first != object) return;
  Contents& held = edit(state, object);
  for (Cell& cell : held.cells) cell.value = substitution(cell.value);
  for (Smear& smear : held.smears) {
    smear.version = substitution(smear.version);
    if (smear.counter && substitution(smear.count) == smear.count && substitution(smear.at) == smear.at &&
        symbolsSince(smear.value, smear.counter->newest).empty() && !smear.value.has(Pending))
      continue;
    smear = {smear.slot, smear.version};
  }
}

} // namespace parcheck::exec

#include "exec/rows.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::exec {

using namespace model;

namespace {

Slot sourceOf(Term loaded) { return Slot::at(loaded[0], loaded[1], ir::pointerType); }

bool comesFrom(Term row, const Slot& table);

/// Whether the two objects are reached from one root through the same fields.
bool alike(Term a, Term b) { return a && b && (b.is(Meaning::Load) ? comesFrom(a, sourceOf(b)) : a == b); }

bool comesFrom(Term row, const Slot& table) {
  if (!row) return false;
  // What a loop left in a pointer is one function of the trip.
  if (table.type.size == 0) return row.is(Meaning::Approximate) && row->value == table.object->value;
  return row.is(Meaning::Load) && !row->pool->functionInfo(row).owned && sourceOf(row).overlaps(table) &&
         alike(row[0], table.object);
}

/// Whether an offset is another one on each trip, or is taken from an array of offsets.
bool advances(Term offset, std::uint32_t age) {
  const auto moves = [&](Term factor) {
    if (factor.is(Kind::Wrap)) return advances(factor[0], age);
    return factor->newest > age && (factor.is(Kind::Symbol) || factor.is(Kind::Apply));
  };
  return llvm::any_of(monomials(offset),
                      [&](const Monomial& monomial) { return llvm::any_of(factors(monomial.part), moves); });
}

} // namespace

bool Rows::isFresh(const Target& row, const Scope* repeated) const {
  if (!row.object || !row.object.is(Kind::Symbol)) return false;
  const Object* object = run_.find(row.object);
  if (repeated) return object ? repeated->contains(object->scope) : row.object->newest > repeated->age;
  return object && object->name.empty(); // No variable has held it.
}

void Rows::store(const Slot& table, Term previous, Term value, const Scope* repeated) {
  // An exchange of two entries leaves the rows what they were.
  if (!stores_.empty() && stores_.back().table.object == table.object && stores_.back().previous == value)
    return stores_.pop_back();
  const auto fresh = [&](const Target& row) { return isFresh(row, repeated); };
  const auto separate = [&](const Target& row) {
    if (!row.object || fresh(row)) return static_cast<bool>(row.object);
    // Each row may start where the one before ends.
    if (comesFrom(row.object, table)) return !row.offset.isFalse();
    return repeated && (row.object->newest > repeated->age || advances(row.offset, repeated->age));
  };
  if (const auto rows = targets(value); !rows.empty())
    stores_.push_back({table, previous, value, llvm::all_of(rows, fresh), llvm::all_of(rows, separate)});
}

void Rows::leave(Term pointer, Term value, const Scope* loop) {
  for (const Target& left : targets(pointer))
    for (const Target& row : targets(value))
      if (left.object && left.object.is(Meaning::Approximate) && row.object && !isFresh(row, loop))
        stores_.push_back({.table = {left.object}, .value = row.object, .separate = true});
}

void Rows::doubt(Region& region) const {
  llvm::DenseSet<std::pair<Term, Term>> done;
  for (const Stored& stored : stores_) {
    if (stored.fresh || !done.insert({stored.table.object, stored.value}).second) continue;
    const auto rows = targets(stored.value);
    bool rowWritten = false;
    bool otherUsed = false;
    bool otherWritten = false;
    std::vector<const Access*> uses;
    for (const Access& access : region.accesses) {
      if (comesFrom(access.object, stored.table)) {
        uses.push_back(&access);
        rowWritten |= access.writes();
      } else if (llvm::any_of(rows, [&](const Target& row) { return alike(access.object, row.object); })) {
        otherUsed = true;
        otherWritten |= access.writes();
      }
    }
    for (const Access* use : uses)
      if (otherWritten || (use->writes() && otherUsed) || (rowWritten && !stored.separate))
        region.gaps.push_back(
            {use->site,
             "the code that sets the pointer behind '" + use->site.text() + "' may make it overlap another",
             use->guard & use->given});
  }
}

void Rows::findHostRows(const Region& region) const {
  for (const Access& access : region.accesses) {
    TermList rows;
    for (const Stored& stored : stores_)
      if (comesFrom(access.object, stored.table)) rows.push_back(targets(stored.value).front().object);
    if (!rows.empty() && llvm::all_of(rows, [&](Term row) {
          return run_.find(row) && run_.find(row)->space == ir::Space::Heap;
        }))
      run_.hostRows[access.object] = rows.front();
  }
}

} // namespace parcheck::exec

// Datatypes: how many bytes each moves, and which.
#include "checks/mpi/process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace parcheck::checks::mpi {

using namespace model;
using ir::TypeKind;
using ir::mpi::Family;

namespace {

constexpr Int maxBlocks = 64;

Datatype predefinedType(const BasicType& basic, Terms& terms) {
  const Term size = terms.constant(basic.size);
  Datatype type{basic.name.str(), &basic, size, size, {terms.constant(0), size}};
  type.predefined = true;
  if (basic.family == Family::Pair) {
    const bool real = basic.name.contains("FLOAT") || basic.name.contains("DOUBLE");
    const ir::Type value{real ? TypeKind::Float : TypeKind::Signed,
                         basic.name.contains("SHORT") ? 2 : basic.size / 2};
    type.scalars = {{0, value}, {basic.size / 2, ir::intType}};
  } else if (basic.size > 1 && basic.family != Family::Complex) {
    type.scalars = {{0, basic.scalar()}};
  } else if (basic.family == Family::Logical) {
    type.scalars = {{0, ir::boolType}};
  }
  return type;
}

/// `blocks` runs of `length` elements, whose starts are `stride` bytes apart.
Datatype repeated(const Datatype& old, Term blocks, Term length, Term stride) {
  Datatype type{.basic = old.basic};
  if (old.size) type.size = blocks * length * old.size;
  if (!old.extent || !old.layout.span || !stride || stride->range.high < 0) return type;
  const Term lastStart = (blocks - 1) * stride + (length - 1) * old.extent;
  type.extent = lastStart + old.extent;
  type.layout = {old.layout.first, lastStart + old.layout.span, {}, old.isDense()};
  if (old.isDense() && !blocks.isTrue() && stride != length * old.extent && !stride.isFalse())
    type.layout.combs = {{stride, length * old.extent}};
  if (blocks.isTrue() && old.extent.constant() && length.constant() &&
      *length.constant() * Int(old.scalars.size()) <= maxBlocks)
    for (Int index = 0; index < *length.constant() && !old.scalars.empty(); ++index)
      for (const auto& [offset, scalar] : old.scalars)
        type.scalars.push_back({index * *old.extent.constant() + offset, scalar});
  return type;
}

/// Pieces of the given types, each at its distance in bytes.
Datatype combined(llvm::ArrayRef<std::pair<Term, Datatype>> pieces) {
  Datatype type{.basic = pieces.front().second.basic, .size = pieces.front().first.of(0)};
  Int low = unbounded;
  Int high = -unbounded;
  Int alignment = 1;
  bool placed = true;
  bool listed = true;
  for (const auto& [distance, piece] : pieces) {
    if (piece.basic != type.basic) type.basic = nullptr;
    type.size = type.size && piece.size ? type.size + piece.size : Term();
    if (piece.size && piece.size.isFalse()) continue;
    placed &= distance && distance.constant() && piece.layout.span && piece.layout.span.constant() &&
              piece.layout.first.constant();
    if (!placed) continue;
    const Int first = *distance.constant() + *piece.layout.first.constant();
    low = std::min(low, first);
    high = std::max(high, first + *piece.layout.span.constant());
    alignment = std::max<Int>(alignment, piece.basic ? std::min(piece.basic->size, 8U) : 8);
    listed &= !piece.scalars.empty() || (piece.basic && piece.basic->size == 1);
    for (const auto& [offset, scalar] : piece.scalars)
      type.scalars.push_back({*distance.constant() + offset, scalar});
  }
  if (!placed || !listed) type.scalars.clear();
  if (!placed || low > high) return type;
  const Term zero = pieces.front().first.of(0);
  type.layout = {zero + low, zero + (high - low), {}, type.size == zero + (high - low)};
  type.extent = zero + (high - low + alignment - 1) / alignment * alignment;
  return type;
}

} // namespace

const Datatype* Process::datatypeOf(const Call& call, Term handle) {
  const std::optional<Int> value = known(call, handle);
  if (!value) return &unknownType_;
  if (const BasicType* basic = ir::mpi::basicType(static_cast<std::int64_t>(*value))) {
    const auto found = basicTypes_.find(*value);
    return found != basicTypes_.end() ? &found->second
                                      : &(basicTypes_[*value] = predefinedType(*basic, terms_));
  }
  const auto number = numberOf(*value, Handle::Datatype, datatypes_.size());
  if (*value != 0 && *value != ir::mpi::datatypeNull && !(number && datatypes_[*number].freed))
    return number ? &datatypes_[*number] : &unknownType_;
  reject(call,
         call.name() + (number ? " is given a datatype that has been freed" : " is given a null datatype"));
  return nullptr;
}

void Process::manageDatatype(const Call& call) {
  if (call.is("Type_size")) {
    const Datatype* type = datatypeOf(call, call['t']);
    return type && type->size && type->basic && type->basic->family != Family::Pair
               ? put(call['x'], ir::intType, type->size)
               : blur(call);
  }
  if (!call.is("Type_commit") && !call.is("Type_free")) {
    Datatype type = derive(call);
    type.name = "of " + call.quoted('x');
    type.predefined = type.freed = false;
    datatypes_.push_back(std::move(type));
    return putHandle(call['x'], Handle::Datatype, datatypes_.size() - 1);
  }
  const Term handle = read(call['x'], abi_->handle);
  const auto number = numberOf(known(call, handle).value_or(0), Handle::Datatype, datatypes_.size());
  if (!datatypeOf(call, handle)) return;
  if (number && call.is("Type_commit")) datatypes_[*number].committed = true;
  if (call.is("Type_commit")) return;
  if (number && isCertain()) datatypes_[*number].freed = true;
  put(call['x'], abi_->handle, constant(ir::mpi::datatypeNull));
}

void Process::pack(const Call& call) {
  const Datatype* type = datatypeOf(call, call['t']);
  const Term position = call.is("Pack_size") ? constant(0) : read(call['x'], ir::intType);
  blur(call);
  // Libraries add no header where all ranks have one architecture.
  if (type && type->size) put(call['x'], ir::intType, position + call['c'] * type->size);
}

Datatype Process::derive(const Call& call) {
  if (call.is("Type_create_struct")) return structure(call);
  const Datatype* old = datatypeOf(call, call['t']);
  if (!old) return {};
  const TermList& given = call.arguments;
  if (call.is("Type_dup")) {
    Datatype copy = *old;
    copy.committed |= old->predefined || old == &unknownType_;
    return copy;
  }
  if (call.is("Type_create_resized")) {
    Datatype resized = *old;
    resized.extent = given[2];
    resized.committed = false;
    return resized;
  }
  if (call.is("Type_contiguous")) return repeated(*old, constant(1), given[0], constant(0));
  if (call.is("Type_create_hvector")) return repeated(*old, given[0], given[1], given[2]);
  if (call.is("Type_vector"))
    return repeated(*old, given[0], given[1], old->extent ? given[2] * old->extent : Term());
  return call.is("Type_create_subarray") ? subarray(call, *old) : indexed(call, *old);
}

Datatype Process::indexed(const Call& call, const Datatype& old) {
  const TermList& given = call.arguments;
  const Int count = given[0].constant().value_or(0);
  if (count < 1 || count > maxBlocks || !old.extent) return {.basic = old.basic};
  llvm::SmallVector<std::pair<Term, Datatype>, 0> pieces;
  for (Int index = 0; index < count; ++index)
    pieces.emplace_back(
        intAt(given[2], index) * old.extent,
        repeated(old, constant(1), call.is("Type_indexed") ? intAt(given[1], index) : given[1], constant(0)));
  return combined(pieces);
}

Datatype Process::structure(const Call& call) {
  const TermList& given = call.arguments;
  const Int count = given[0].constant().value_or(0);
  if (count < 1 || count > maxBlocks) return {};
  llvm::SmallVector<std::pair<Term, Datatype>, 0> pieces;
  for (Int index = 0; index < count; ++index) {
    const Datatype* member = datatypeOf(call, read(given[3] + index * abi_->handle.size, abi_->handle));
    if (!member) return {};
    pieces.emplace_back(read(given[2] + index * ir::longType.size, ir::longType),
                        repeated(*member, constant(1), intAt(given[1], index), constant(0)));
  }
  return combined(pieces);
}

Datatype Process::subarray(const Call& call, const Datatype& old) {
  constexpr Int maxDimensions = 4;
  const TermList& given = call.arguments;
  const Int count = given[0].constant().value_or(0);
  const llvm::StringRef order = call.site.node->kids[4].text;
  if (count < 1 || count > maxDimensions || !old.isDense() || !order.starts_with("MPI_ORDER_"))
    return {.basic = old.basic};
  Datatype type{.basic = old.basic, .size = old.size, .extent = old.extent, .layout = old.layout};
  for (Int step = 0; step < count; ++step) {
    const Int axis = order == "MPI_ORDER_C" ? count - 1 - step : step;
    const Term length = intAt(given[2], axis);
    type.layout.first = type.layout.first + intAt(given[3], axis) * type.extent;
    type.layout.span = type.layout.span + (length - 1) * type.extent;
    type.size = type.size * length;
    type.extent = type.extent * intAt(given[1], axis);
    if (step + 1 < count && !type.extent.isFalse())
      type.layout.combs.push_back({type.extent, type.layout.span});
  }
  return type;
}

} // namespace parcheck::checks::mpi

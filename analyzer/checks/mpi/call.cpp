#include "checks/mpi/call.h"

namespace parcheck::checks::mpi {

using namespace model;

std::size_t Call::position(char role) const {
  if (has(role)) return signature.parameters.find(role);
  return signature.parameters.find(role == 'n' ? 'c' : role == 'y' ? 't' : 'b');
}

Term Buffer::span() const {
  if (!type->layout.span || (!type->extent && !count.isTrue())) return {};
  return count.isTrue() ? type->layout.span : (count - 1) * type->extent + type->layout.span;
}

Term Buffer::meets(const Buffer& other, Term distance) const {
  Term meet = ge(count, 1) & ge(other.count, 1) & lt(distance, span()) & lt(-distance, other.span());
  if (meet.isFalse() || (type->layout.combs.empty() && other.type->layout.combs.empty())) return meet;
  const Term byte = distance->pool->symbol("byte", Role::Counter, {0, Int{1} << 47});
  for (const auto& [buffer, offset] : {std::pair(this, byte), std::pair(&other, byte - distance)}) {
    meet &= ge(offset, 0) & lt(offset, buffer->span());
    if (!buffer->count.isTrue()) continue;
    for (const auto& [period, width] : buffer->type->layout.combs) meet &= lt(mod(offset, period), width);
  }
  return meet;
}

bool Buffer::isExact() const { return type->isDense() || (count.isTrue() && type->layout.exact); }

} // namespace parcheck::checks::mpi

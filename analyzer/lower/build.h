// Shorthand for making nodes.
#pragma once

#include "ir/node.h"

#include <utility>

namespace parcheck::lower {

using ir::Node;
using ir::Op;
using ir::Operator;
using Nodes = std::vector<Node>;

/// A braced list would copy whole subtrees.
template <class... Kids> Nodes nodes(Kids&&... kids) {
  Nodes list;
  list.reserve(sizeof...(kids));
  (list.push_back(std::forward<Kids>(kids)), ...);
  return list;
}

template <class Value, class... Kids> Node make(Op op, ir::Type type, Value value, Kids&&... kids) {
  return {.op = op,
          .type = type,
          .value = static_cast<std::int64_t>(value),
          .kids = nodes(std::forward<Kids>(kids)...)};
}

inline Node named(std::string text, Node node) {
  node.text = std::move(text);
  return node;
}

inline Node integer(std::int64_t value, ir::Type type = ir::longType) { return make(Op::Int, type, value); }
inline Node unknown(ir::Type type) { return named("?", make(Op::Unknown, type, 0)); }
inline Node local(std::int64_t slot, ir::Type type = ir::pointerType) { return make(Op::Local, type, slot); }
inline Node query(ir::Query what, ir::Type type = ir::unsignedType) { return make(Op::Query, type, what); }

inline Node block(Nodes statements) {
  const ir::Type type = statements.empty() ? ir::Type{} : statements.back().type;
  return {.op = Op::Block, .type = type, .kids = std::move(statements)};
}
template <class... Kids> Node sequence(Kids&&... kids) { return block(nodes(std::forward<Kids>(kids)...)); }

inline Node convert(Node value, ir::Type type) {
  if (value.type == type || type.kind == ir::TypeKind::Void) return value;
  const ir::Span span = value.span;
  Node converted = make(Op::Convert, type, 0, std::move(value));
  converted.span = span;
  return converted;
}

/// An operation whose result has the type of its left operand, or a comparison.
inline Node binary(Operator op, Node left, Node right) {
  const ir::Type type = op >= Operator::Less ? ir::boolType : left.type;
  return make(Op::Binary, type, op, std::move(left), std::move(right));
}

/// Of two addresses, in bytes.
inline Node difference(Node a, Node b) {
  return make(Op::Binary, ir::longType, Operator::Subtract, std::move(a), std::move(b));
}

inline Node select(Node condition, Node then, Node otherwise = {}) {
  const ir::Type type = then.type;
  return make(Op::Select, type, 0, std::move(condition), std::move(then), std::move(otherwise));
}
inline Node negated(Node condition) {
  return binary(Operator::Equal, convert(std::move(condition), ir::boolType), integer(0, ir::boolType));
}

inline Node element(Node pointer, Node index, Node scale) {
  if (index.type.size != 8 || !index.type.isInteger()) index = convert(std::move(index), ir::longType);
  return make(Op::Offset, ir::pointerType, 0, std::move(pointer), std::move(index), std::move(scale));
}
inline Node field(Node pointer, std::int64_t offset) {
  return offset == 0 ? std::move(pointer) : element(std::move(pointer), integer(offset), integer(1));
}

inline Node load(Node address, ir::Type type, ir::LoadKind kind = ir::LoadKind::Plain) {
  return make(Op::Load, type, kind, std::move(address));
}
inline Node store(Node address, Node value) {
  const ir::Type type = value.type;
  return make(Op::Store, type, 0, std::move(address), std::move(value));
}
inline Node old(ir::Type type) { return make(Op::Old, type, 0); }
inline Node update(Node address, Node value, bool yieldsOld = false) {
  const ir::Type type = value.type;
  return make(Op::Update, type, yieldsOld, std::move(address), std::move(value));
}
inline Node touch(ir::TouchKind kind, Node address, Node bytes) {
  return make(Op::Touch, ir::pointerType, kind, std::move(address), std::move(bytes));
}
inline Node allocate(ir::Space space, Node bytes) {
  return make(Op::Allocate, ir::pointerType, space, std::move(bytes));
}
inline Node pure(std::string name, ir::Type type, Nodes arguments) {
  return {.op = Op::Pure, .type = type, .text = std::move(name), .kids = std::move(arguments)};
}
template <class... Kids> Node clause(ir::ClauseKind kind, Kids&&... kids) {
  return make(Op::Clause, {}, kind, std::forward<Kids>(kids)...);
}
inline Node atomically(const Node& address, ir::Type type, Node body) {
  const ir::Type result = body.type;
  return make(Op::Atomic, result, 0, address, integer(0, type), std::move(body));
}

} // namespace parcheck::lower

// The body of a function, free of Clang: a tree of operations on byte-addressed memory.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace parcheck::ir {

enum class TypeKind : std::uint8_t { Void, Bool, Signed, Unsigned, Float, Pointer, Record };

struct Type {
  TypeKind kind = TypeKind::Void;
  std::uint32_t size = 0; ///< In bytes.

  bool operator==(const Type&) const = default;
};

struct Span {
  std::uint32_t file = 0; ///< Index into Unit::files.
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t offset = 0;
  std::uint32_t length = 0;
  bool inMacro = false;
};

enum class Op : std::uint8_t { Block };

struct Node {
  Op op = Op::Block;
  Type type;
  std::int64_t value = 0;
  std::string text;
  Span span;
  std::vector<Node> kids;
};

} // namespace parcheck::ir

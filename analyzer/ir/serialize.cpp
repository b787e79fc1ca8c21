// One description of each record's fields serves both directions.
#include "ir/unit.h"

#include <llvm/Support/LEB128.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <concepts>
#include <type_traits>

namespace parcheck::ir {
namespace {

template <class T, class Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;
template <class T>
concept Scalar = std::integral<T> || std::is_enum_v<T>;

void fields(Is<Type> auto& t, auto& io) { io(t.kind, t.size); }
void fields(Is<Span> auto& s, auto& io) { io(s.file, s.line, s.column, s.offset, s.length, s.inMacro); }
void fields(Is<Node> auto& n, auto& io) { io(n.op, n.type, n.value, n.text, n.span, n.kids); }
void fields(Is<Variable> auto& v, auto& io) { io(v.name, v.type, v.bytes, v.array, v.span); }
void fields(Is<Global> auto& g, auto& io) {
  io(g.key, g.variable, g.space, g.constant, g.internal, g.synchronized);
}
void fields(Is<Function> auto& f, auto& io) {
  io(f.key, f.name, f.span, f.lastLine, f.kernel, f.internal, f.pattern, f.parameters, f.slots, f.body);
}
void fields(Is<Unit> auto& u, auto& io) { io(u.files, u.functions, u.globals); }

struct Writer {
  llvm::raw_ostream& out;

  template <class... T> void operator()(const T&... values) { (write(values), ...); }

  template <class T> void write(const T& value) {
    if constexpr (Scalar<T>) {
      llvm::encodeSLEB128(static_cast<std::int64_t>(value), out);
    } else if constexpr (std::same_as<T, std::string>) {
      write(value.size());
      out << value;
    } else if constexpr (requires { value.size(); }) {
      write(value.size());
      for (const auto& item : value) write(item);
    } else {
      fields(value, *this);
    }
  }
};

/// Trusts its input, which the checksum has vouched for.
struct Reader {
  const std::uint8_t* at;

  template <class... T> void operator()(T&... values) { (read(values), ...); }

  template <class T> void read(T& value) {
    if constexpr (Scalar<T>) {
      value = static_cast<T>(llvm::decodeSLEB128AndInc(at, nullptr));
    } else if constexpr (requires { value.resize(0); }) {
      std::size_t size = 0;
      read(size);
      if constexpr (std::same_as<T, std::string>) {
        value.assign(at, at + size);
        at += size;
      } else {
        value.resize(size);
        for (auto& item : value) read(item);
      }
    } else {
      fields(value, *this);
    }
  }
};

std::string checksum(std::string_view bytes) {
  const std::uint64_t hash = llvm::xxh3_64bits(llvm::StringRef(bytes));
  return {reinterpret_cast<const char*>(&hash), sizeof hash};
}

} // namespace

std::string serialize(const Unit& unit) {
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  Writer{out}(unit);
  return bytes + checksum(bytes);
}

std::optional<Unit> deserialize(std::string_view bytes) {
  if (bytes.size() <= sizeof(std::uint64_t)) return std::nullopt;
  const std::string_view body = bytes.substr(0, bytes.size() - sizeof(std::uint64_t));
  if (!bytes.ends_with(checksum(body))) return std::nullopt;
  Unit unit;
  Reader{reinterpret_cast<const std::uint8_t*>(body.data())}(unit);
  return unit;
}

} // namespace parcheck::ir

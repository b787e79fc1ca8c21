// Plain data to bytes and back, between processes and caches of one build.
//
// Scalars, strings, containers, tuples and optionals need nothing. A record needs a function
// `fields(Is<Record> auto& record, auto& io)` in its own namespace, which hands its fields to `io`.
#pragma once

#include <llvm/Support/LEB128.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace parcheck::ir {

template <class T, class Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

namespace detail {

template <class T>
concept Scalar = std::integral<T> || std::is_enum_v<T>;
template <class T>
concept Tuple = requires { std::tuple_size<T>::value; };
template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

struct Writer {
  llvm::raw_ostream& out;

  template <class... T> void operator()(const T&... values) { (write(values), ...); }

  template <class T> void write(const T& value) {
    if constexpr (Scalar<T>) {
      llvm::encodeSLEB128(static_cast<std::int64_t>(value), out);
    } else if constexpr (std::same_as<T, std::string>) {
      write(value.size());
      out << value;
    } else if constexpr (Tuple<T>) {
      std::apply(*this, value);
    } else if constexpr (Optional<T>) {
      write(value.has_value());
      if (value) write(*value);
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
  const std::uint8_t*& at;

  template <class... T> void operator()(T&... values) { (read(values), ...); }

  std::int64_t number() { return llvm::decodeSLEB128AndInc(at, nullptr); }

  template <class T> void read(T& value) {
    if constexpr (Scalar<T>) {
      value = static_cast<T>(number());
    } else if constexpr (std::same_as<T, std::string>) {
      const std::int64_t size = number();
      value.assign(reinterpret_cast<const char*>(at), size);
      at += size;
    } else if constexpr (Tuple<T>) {
      std::apply(*this, value);
    } else if constexpr (Optional<T>) {
      if (number() != 0) read(value.emplace());
    } else if constexpr (requires { value.resize(0); }) {
      value.resize(number());
      for (auto& item : value) read(item);
    } else {
      fields(value, *this);
    }
  }
};

inline std::string checksum(std::string_view bytes) {
  const std::uint64_t hash = llvm::xxh3_64bits(llvm::StringRef(bytes));
  return {reinterpret_cast<const char*>(&hash), sizeof hash};
}

} // namespace detail

template <class... T> std::string archive(const T&... values) {
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  out.SetBufferSize(4096); // Most writes are of one byte.
  detail::Writer{out}(values...);
  out.flush();
  bytes += detail::checksum(bytes);
  return bytes;
}

/// Fills fresh values of the types that were archived. Gives false, and fills nothing, for damaged bytes.
template <class... T> bool restore(std::string_view bytes, T&... values) {
  if (bytes.size() <= sizeof(std::uint64_t)) return false;
  const std::string_view body = bytes.substr(0, bytes.size() - sizeof(std::uint64_t));
  if (!bytes.ends_with(detail::checksum(body))) return false;
  const auto* at = reinterpret_cast<const std::uint8_t*>(body.data());
  detail::Reader{at}(values...);
  return true;
}

} // namespace parcheck::ir

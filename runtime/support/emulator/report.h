// Tells of each fault once, with the lines on the way to it.
#pragma once

#include "fault.h"

#include <cuda_runtime.h>
#include <execinfo.h>

#include <array>
#include <cstdarg>
#include <cstdint>
#include <string>
#include <unordered_set>

namespace __parcheck {

/// Return addresses, innermost first, and null past the last.
using Trace = std::array<void*, 10>;

inline Trace hostTrace() {
  Trace trace{};
  backtrace(trace.data(), trace.size());
  return trace;
}

__attribute__((format(printf, 1, 2))) inline std::string format(const char* pattern, ...) {
  std::array<char, 512> text{};
  va_list arguments;
  va_start(arguments, pattern);
  vsnprintf(text.data(), text.size(), pattern, arguments);
  va_end(arguments);
  return text.data();
}

/// "7" in one dimension, "(7, 2)" in two.
inline std::string coordinates(std::uint64_t rank, dim3 shape) {
  const unsigned x = rank % shape.x, y = rank / shape.x % shape.y, z = rank / shape.x / shape.y;
  if (shape.z > 1) return format("(%u, %u, %u)", x, y, z);
  return shape.y > 1 ? format("(%u, %u)", x, y) : format("%u", x);
}

class Reporter {
public:
  /// Whether PARCHECK_WATCH asks for a kind of event that correct programs have too.
  static bool watches(const char* kind) {
    const char* kinds = getenv("PARCHECK_WATCH");
    return kinds != nullptr && strstr(kinds, kind) != nullptr;
  }

  /// True the first time for each kind and pair of places. `kind` is a literal.
  bool isNew(const char* kind, const void* place, const void* other = nullptr) {
    const auto number = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
    const std::uint64_t key = (number(kind) * spread + number(place)) * spread + number(other);
    if (key == last_ || seen_.size() == maxReports) return false;
    last_ = key;
    return seen_.insert(key).second;
  }

  static void print(const char* kind, const std::string& message, const Trace& trace,
                    const void* other = nullptr) {
    fprintf(stderr, PARCHECK_HEADLINE "%s\n", kind, message.c_str());
    for (const void* address : trace)
      if (address != nullptr) parcheck_print_frame(address);
    if (other == nullptr) return;
    fputs("  and\n", stderr);
    parcheck_print_frame(other);
  }

  /// For a call that the host makes.
  void onHost(const char* kind, const std::string& message) {
    const Trace trace = hostTrace();
    if (isNew(kind, fingerprint(trace))) print(kind, message, trace);
  }

  static const void* fingerprint(const Trace& trace) {
    std::uintptr_t sum = 0;
    for (void* address : trace) sum = sum * spread + reinterpret_cast<std::uintptr_t>(address);
    return reinterpret_cast<const void*>(sum);
  }

  [[noreturn]] static void giveUp(const char* reason) {
    fprintf(stderr, PARCHECK_HEADLINE "%s\n", "unsupported", reason);
    _Exit(125);
  }

private:
  static constexpr std::uint64_t spread = 0x9e3779b97f4a7c15;
  static constexpr std::size_t maxReports = 500;
  std::unordered_set<std::uint64_t> seen_;
  std::uint64_t last_ = 0;
};

} // namespace __parcheck

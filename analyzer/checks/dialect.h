// What a dialect calls things: its rules, its instances and its clauses. The checks themselves are shared.
#pragma once

#include <string>
#include <string_view>

namespace parcheck::checks {

struct Dialect {
  std::string_view prefix;
  const char* thread = "thread";
  const char* group = "team"; ///< Of threads that can wait for each other.
  // Of kernels.
  const char* groupMemory = "";
  const char* atomic = "";
  // Of directives.
  const char* loop = "";
  const char* mapIn = "";
  const char* mapOut = "";
  const char* mapBoth = "";
  const char* updateHost = "";
  const char* updateDevice = "";

  bool isOpenAcc() const { return prefix == "acc"; }
  bool isSycl() const { return prefix == "sycl"; }
  /// The full name of one of the checks' rules.
  std::string rule(std::string_view name) const;
};

/// The name under which users see a rule. SYCL has one for two that the checks tell apart.
std::string publicName(const std::string& rule);
/// From a region's kind, such as "acc parallel loop".
const Dialect& dialectOf(std::string_view kind);

} // namespace parcheck::checks

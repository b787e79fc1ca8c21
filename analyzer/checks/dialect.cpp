#include "checks/dialect.h"

#include <algorithm>
#include <array>

namespace parcheck::checks {
namespace {

constexpr std::array dialects{
    Dialect{.prefix = "omp",
            .loop = "for",
            .mapIn = "to",
            .mapOut = "from",
            .mapBoth = "tofrom",
            .updateHost = "omp target update from",
            .updateDevice = "omp target update to"},
    Dialect{.prefix = "acc",
            .group = "gang",
            .loop = "loop",
            .mapIn = "copyin",
            .mapOut = "copyout",
            .mapBoth = "copy",
            .updateHost = "acc update self",
            .updateDevice = "acc update device"},
    Dialect{.prefix = "cuda", .group = "block", .groupMemory = "shared", .atomic = "an atomic function"},
    Dialect{.prefix = "sycl",
            .thread = "work-item",
            .group = "work-group",
            .groupMemory = "local",
            .atomic = "'sycl::atomic_ref' or a 'sycl::reduction'"},
};

} // namespace

std::string Dialect::rule(std::string_view name) const {
  if (name.starts_with("perf-")) return std::string(name);
  return std::string(prefix) + "-" + std::string(name);
}

std::string publicName(const std::string& rule) {
  return rule == "sycl-missing-bounds-check" ? "sycl-out-of-bounds" : rule;
}

const Dialect& dialectOf(std::string_view kind) {
  const auto* found = std::ranges::find(dialects, kind.substr(0, kind.find(' ')), &Dialect::prefix);
  return found == dialects.end() ? dialects.front() : *found;
}

} // namespace parcheck::checks

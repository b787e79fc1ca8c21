// What the user can say about how `parcheck confirm` builds and runs.
#pragma once

#include "model/finding.h"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace parcheck::runtime {

enum class Device : std::uint8_t { Auto, Cpu, Gpu };

struct Options {
  Device device = Device::Auto;
  std::vector<std::string> arguments; ///< For a program's own `main`.
  std::string input;                  ///< Its standard input, by absolute path.
  std::vector<std::string> dataFiles; ///< Copied into the folder where it runs.
  std::vector<std::string> linkFlags;
  double seconds = 10; ///< For one run.
  unsigned mebibytes = 8192;
  std::string emitFolder;
  /// Whether a finding that only a run has made is to be reported. It is called from one thread at a time.
  std::function<bool(const model::Finding&)> admits = [](const model::Finding&) { return true; };
  unsigned jobs = 1;
  bool useCache = true;
};

} // namespace parcheck::runtime

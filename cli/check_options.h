// The options that `parcheck` and `parcheck confirm` share.
#pragma once

#include "checks/analyze.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <string>

namespace parcheck::cli {

enum class Format : std::uint8_t { Text, Json };
enum class Colour : std::uint8_t { Auto, Always, Never };
enum class Dump : std::uint8_t { None, Commands, Ir, Model };

struct CheckOptions {
  CheckOptions();

  /// All but the rules, which depend on each file's settings.
  [[nodiscard]] llvm::Expected<checks::Options> analysis() const;
  [[nodiscard]] unsigned jobCount() const;

  llvm::cl::list<std::string> paths;
  llvm::cl::opt<std::string> database;
  llvm::cl::list<std::string> checks;
  llvm::cl::opt<std::string> grid;
  llvm::cl::opt<std::string> block;
  llvm::cl::opt<std::string> gpuArch;
  llvm::cl::opt<bool> strict;

  llvm::cl::opt<Format> format;
  llvm::cl::opt<std::string> output;
  llvm::cl::opt<bool> verdicts;
  llvm::cl::opt<Colour> colour;
  llvm::cl::opt<Dump> dump;

  llvm::cl::opt<unsigned> jobs;
  llvm::cl::opt<bool> noCache;
  llvm::cl::opt<bool> fullParse;
};

} // namespace parcheck::cli

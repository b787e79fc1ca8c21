// The options that `parcheck` and `parcheck confirm` share.
#pragma once

#include "checks/analyze.h"
#include "report/settings.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <string>

namespace parcheck::cli {

enum class Format : std::uint8_t { Text, Json, Sarif, Github, Gitlab, Html };
enum class Colour : std::uint8_t { Auto, Always, Never };
enum class Dump : std::uint8_t { None, Commands, Ir, Model };

struct Shard {
  unsigned number = 1; ///< From 1.
  unsigned count = 1;
};

struct CheckOptions {
  CheckOptions();

  /// Finds what is missing or contradictory.
  [[nodiscard]] llvm::Error validate() const;
  /// All but the rules, which depend on each file's settings.
  [[nodiscard]] llvm::Expected<checks::Options> analysis() const;
  /// What goes on top of each file's settings.
  [[nodiscard]] llvm::Expected<report::Settings> settings() const;
  [[nodiscard]] llvm::Expected<Shard> chosenShard() const;
  [[nodiscard]] unsigned jobCount() const;

  llvm::cl::list<std::string> paths;
  llvm::cl::opt<std::string> database;
  llvm::cl::list<std::string> extraFlags;
  llvm::cl::alias extraFlagsBefore;
  llvm::cl::list<std::string> checks;
  llvm::cl::opt<std::string> grid;
  llvm::cl::opt<std::string> block;
  llvm::cl::opt<std::string> gpuArch;
  llvm::cl::opt<bool> strict;
  llvm::cl::opt<bool> reportUnusedNolint;
  llvm::cl::opt<std::string> baseline;
  llvm::cl::opt<std::string> writeBaseline;

  llvm::cl::opt<bool> fix;
  llvm::cl::opt<bool> diff;
  llvm::cl::opt<bool> noFixes;

  llvm::cl::opt<Format> format;
  llvm::cl::opt<std::string> output;
  llvm::cl::opt<std::string> root;
  llvm::cl::opt<bool> verdicts;
  llvm::cl::opt<Colour> colour;
  llvm::cl::opt<Dump> dump;

  llvm::cl::opt<unsigned> jobs;
  llvm::cl::opt<std::string> shard;
  llvm::cl::opt<bool> noCache;
  llvm::cl::opt<bool> fullParse;
};

} // namespace parcheck::cli

// Parses a subcommand's command line, and names the exit statuses.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <string>
#include <vector>

namespace parcheck::cli {

enum class Exit : std::uint8_t { Clean = 0, Findings = 1, Trouble = 2 };

/// The words that follow a subcommand's name. The subcommand makes this first, then its `llvm::cl` options as
/// local objects, and then calls `parse`.
class CommandLine {
public:
  CommandLine(std::string name, llvm::ArrayRef<const char*> words);

  /// Fills the options that exist. Wrong usage is explained on standard error and gives false; `--help` and
  /// `--version` end the process.
  [[nodiscard]] bool parse(llvm::StringRef overview) const;
  /// What follows `--`.
  [[nodiscard]] const std::vector<std::string>& rest() const { return rest_; }

private:
  std::string name_;
  std::vector<const char*> options_;
  std::vector<std::string> rest_;
};

/// Prints the error on standard error.
Exit fail(llvm::Error error);
Exit fail(const llvm::Twine& message);

} // namespace parcheck::cli

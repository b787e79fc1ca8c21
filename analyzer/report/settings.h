// `.parcheck` files: what one says, and which one applies to a source file.
#pragma once

#include "model/finding.h"
#include "model/multiprocessor.h"
#include "report/rule_globs.h"

#include <llvm/Support/Error.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace parcheck::report {

struct Settings {
  std::string folder; ///< Where its relative paths start.
  RuleGlobs checks;
  std::vector<std::string> excludes;
  std::vector<std::string> flags;
  std::vector<std::pair<RuleGlobs, model::Severity>> severities; ///< The last that matches decides.
  std::optional<std::string> baseline; ///< An empty name on the command line sets aside those of the files.
  bool strict = false;
  bool reportUnusedNolint = false;
  model::Multiprocessor multiprocessor;

  [[nodiscard]] bool excluded(llvm::StringRef file) const;
};

/// The error begins with "file:line:".
llvm::Expected<Settings> parseSettings(llvm::StringRef text, const std::string& file);

/// Gives each source file the settings of the nearest `.parcheck`, with the command line's on top.
class SettingsFinder {
public:
  explicit SettingsFinder(Settings commandLine) : commandLine_(std::move(commandLine)) {}

  /// The result lives as long as the finder, and its `checks` begin with the default ones.
  llvm::Expected<const Settings&> find(llvm::StringRef file);

private:
  llvm::Expected<const Settings&> inFolder(const std::string& folder);

  Settings commandLine_;
  std::map<std::string, Settings> byFolder_;
};

} // namespace parcheck::report

// The files of one run: chosen, loaded and analysed, as they are or with patched text.
#pragma once

#include "checks/analyze.h"
#include "cli/check_options.h"
#include "cli/command_line.h"
#include "cli/progress.h"
#include "cli/units.h"
#include "report/report.h"
#include "report/settings.h"

namespace parcheck::cli {

class Project {
public:
  /// Chooses the files and their flags.
  static llvm::Expected<Project> open(const CommandLine& line, const CheckOptions& options);

  /// Afterwards `units` are the chosen files that could be loaded, followed by the neighbours that they need,
  /// and `files` tells of all that were chosen.
  void load(const Progress& progress);
  /// Units by their places in `units`.
  using Patched = std::map<std::size_t, frontend::StoredUnit>;
  /// Parses again the files that include a replaced one. Gives nothing if one fails.
  [[nodiscard]] std::optional<Patched> unitsWith(const report::Texts& replacements) const;
  /// Exchanges them with the project's own; a second call undoes it.
  void swapIn(Patched& patched);

  /// Each file's findings and verdicts are those under the rules of its own settings.
  llvm::Expected<model::Results> analyze();
  /// Applies the settings, NOLINT comments and baselines.
  llvm::Expected<report::Report> triage(model::Results results, report::Sources& sources);
  [[nodiscard]] checks::Options analysisFor(const report::Settings& own) const;
  [[nodiscard]] bool usesCache() const { return loading_.useCache; }

  std::string root; ///< Paths in reports start here.
  report::SettingsFinder settings;
  std::vector<frontend::Command> commands; ///< Of the chosen files.
  Units units;
  std::vector<model::FileStatus> files;
  checks::Options analysis; ///< With the rules of the first file.

private:
  explicit Project(report::Settings commandLine) : settings(std::move(commandLine)) {}

  llvm::Error choose(std::vector<frontend::Command> found, Shard shard);
  /// The files of other shards, and those of the database that no path selects.
  std::vector<frontend::Command> findNeighbours();
  void loadNeighbours();
  /// The chosen files, and their headers under the root.
  [[nodiscard]] std::set<std::string> ownFiles() const;

  frontend::LoadOptions loading_;
  frontend::Inputs inputs_;
  bool hasNeighbours_ = false;
  unsigned excluded_ = 0;
};

} // namespace parcheck::cli

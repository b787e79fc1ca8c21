#include "runtime/experiment.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace parcheck::runtime {

using Outcome = model::Confirmation::Outcome;

std::string reproducerFolder(const Options& options, const model::Finding& finding) {
  const model::Location& at = finding.location;
  // Files in different folders may share a name.
  return llvm::formatv("{0}/{1}-{2}-{3}-{4:x-4}", options.emitFolder, llvm::sys::path::stem(at.file), at.line,
                       finding.rule, (llvm::xxh3_64bits(at.file) + at.column) % 0x10000);
}

Experiment::Experiment(Program program, const Options& options, std::vector<model::Finding> findings,
                       std::vector<model::RegionVerdict> regions)
    : program(std::move(program)), options(options), workshop(options), findings(std::move(findings)),
      regions(std::move(regions)) {
  for (const Outline* unit : this->program.units)
    for (const outline::SourceFile& file : unit->files) files_.insert(file.path);
}

Run Experiment::plainRun(const std::string& executable) const {
  Run run{.words = {executable}};
  if (program.driver.empty()) llvm::append_range(run.words, options.arguments);
  return run;
}

std::vector<const model::Finding*> Experiment::pending() const {
  std::vector<const model::Finding*> result;
  for (const model::Finding& finding : findings)
    if (!isConfirmed(finding)) result.push_back(&finding);
  return result;
}

bool Experiment::isPending(llvm::StringRef rule) const {
  return llvm::any_of(pending(), [&](const model::Finding* finding) { return finding->rule == rule; });
}

bool Experiment::hasUndecided() const {
  return std::ranges::count(regions, model::Verdict::Unknown, &model::RegionVerdict::verdict) != 0;
}

bool Experiment::isOpen() const { return !pending().empty() || (program.driver.empty() && hasUndecided()); }

bool Experiment::wouldSettle(llvm::StringRef errors) const {
  const std::vector<Observation> observations = readObservations(errors.rsplit('\n').first);
  const auto shown = [&](const model::Finding* finding) {
    return llvm::any_of(observations,
                        [&](const Observation& each) { return bearsOut(each, *finding, regions); });
  };
  if (!pending().empty()) return llvm::all_of(pending(), shown);
  return llvm::any_of(observations,
                      [&](const Observation& each) { return discover(each, regions, files_).has_value(); });
}

void Experiment::emit(const model::Finding& finding, const Recipe& recipe, llvm::ArrayRef<Run> runs) {
  if (options.emitFolder.empty()) return;
  const std::string title = llvm::formatv("{0}:{1}: {2} [{3}]", finding.location.file, finding.location.line,
                                          finding.message, finding.rule);
  if (llvm::Error error = emitReproducer(reproducerFolder(options, finding), recipe, runs, options, title))
    emitError = llvm::toString(std::move(error));
}

llvm::Error Experiment::prepare(const Recipe& recipe, llvm::ArrayRef<Run> runs) {
  if (!std::exchange(emitted_, true))
    for (const model::Finding* finding : pending()) emit(*finding, recipe, runs);
  return workshop.build(recipe);
}

void Experiment::conclude(llvm::ArrayRef<Observation> observations, const Recipe& recipe,
                          llvm::ArrayRef<Run> runs) {
  const std::string& variation = runs.back().variation;
  for (const Observation& observation : observations) {
    if (observation.kind == "device") deviceName_ = " on an " + observation.message;
    const auto confirm = [&](model::Finding& finding) {
      finding.confirmation = {Outcome::Confirmed, device,
                              "in " + program.description + deviceName_ +
                                  (variation.empty() ? "" : ", run " + variation) + ", " +
                                  observation.message};
      emit(finding, recipe, runs);
    };
    bool explained = false;
    for (model::Finding& finding : findings) {
      if (!bearsOut(observation, finding, regions)) continue;
      explained = true;
      if (!isConfirmed(finding)) confirm(finding);
    }
    // What else goes wrong under inputs that are made up is not the program's fault.
    if (explained || !program.driver.empty() || !variation.empty()) continue;
    std::optional<model::Finding> found = discover(observation, regions, files_);
    if (!found) continue;
    std::ranges::find(regions, found->region, &model::RegionVerdict::location)->verdict =
        model::Verdict::Unsafe;
    confirm(findings.emplace_back(std::move(*found)));
  }
}

llvm::Expected<Finished> Experiment::attempt(const Recipe& recipe, llvm::ArrayRef<Run> runs) {
  if (llvm::Error error = prepare(recipe, runs.front())) return error;
  double spent = 0;
  for (const Run& run : runs) {
    llvm::Expected<Finished> finished =
        workshop.run(run, options.seconds, [&](llvm::StringRef errors) { return wouldSettle(errors); });
    if (!finished) return finished;
    const std::vector<Observation> observations = readObservations(finished->err);
    conclude(observations, recipe, run);
    if (const auto refusal = std::ranges::find(observations, "unsupported", &Observation::kind);
        refusal != observations.end())
      return llvm::createStringError(refusal->message);
    ++runCount;
    if (const auto crash = std::ranges::find(observations, "crash", &Observation::kind);
        crash != observations.end())
      remark = crash->message;
    else if (!finished->succeeded() && finished->reason != Finished::Reason::Satisfied)
      remark = "it " + finished->ending();
    spent += finished->seconds;
    if (!isOpen() || !finished->ended() || spent > options.seconds || &run == &runs.back()) return finished;
  }
  llvm_unreachable("the last run returns");
}

void Experiment::finish(llvm::Error failure) {
  const std::string cause = llvm::toString(std::move(failure));
  if (!cause.empty()) remark = cause;
  for (model::Finding& finding : findings) {
    if (isConfirmed(finding)) continue;
    if (runCount == 0)
      finding.confirmation = {Outcome::NotRun, device, remark};
    else
      finding.confirmation = {Outcome::NotReproduced, device,
                              llvm::formatv("{0} {1} of {2} did not show it{3}", runCount,
                                            runCount == 1 ? "run" : "runs", program.description,
                                            remark.empty() ? "" : " (" + remark + ")")};
  }
}

} // namespace parcheck::runtime

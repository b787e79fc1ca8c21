#include "runtime/judge.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

namespace parcheck::runtime {
namespace {

using llvm::StringRef;

struct Meaning {
  StringRef kind;
  StringRef rules; ///< Those that it confirms.
  /// The rule of the finding that it makes by itself, less the family. Empty where correct programs do it
  /// too.
  StringRef discovers;
  /// It is seen where a thread waits or dies, or at the launch, and so counts anywhere in the region.
  bool regionWide = false;
};

constexpr std::array meanings{
    Meaning{"race",
            "omp-loop-carried-dependence omp-stride-hazard omp-shared-variable omp-missing-reduction "
            "omp-reduction-misuse omp-private-misuse omp-data-race omp-missing-worksharing cuda-data-race",
            "data-race"},
    Meaning{"library-race", "omp-loop-carried-dependence omp-shared-variable omp-data-race", "", true},
    // DPC++'s sanitizer also takes stores of one value for a race.
    Meaning{"device-race", "sycl-data-race"},
    // It ends the run at the first overrun, which may be of another buffer under the same wrong index.
    Meaning{"device-overrun", "sycl-out-of-bounds", "out-of-bounds", true},
    Meaning{"same-value", "cuda-data-race"},
    Meaning{"read-of-atomic", "cuda-data-race"},
    Meaning{"overrun", "cuda-missing-bounds-check cuda-out-of-bounds cuda-index-overflow", "out-of-bounds"},
    Meaning{"crash", "cuda-missing-bounds-check cuda-out-of-bounds cuda-index-overflow cuda-host-pointer "
                     "mpi-invalid-argument mpi-request-misuse"},
    Meaning{"overflow", "cuda-index-overflow"},
    Meaning{"host-access", "cuda-host-pointer", "", true},
    Meaning{"launch", "cuda-invalid-launch", "invalid-launch"},
    Meaning{"refused-launch", "cuda-invalid-launch"},
    Meaning{"uncovered", "cuda-incomplete-coverage", "", true},
    Meaning{"divergence", "cuda-barrier-divergence", "barrier-divergence", true},
    Meaning{"early-exit", "cuda-barrier-divergence", "", true},
    Meaning{"deadlock", "omp-barrier-divergence omp-lock-misuse", "lock-misuse", true},
    Meaning{"lock-error", "omp-lock-misuse", "lock-misuse", true},
    Meaning{"terminate", "omp-escaping-exception", "escaping-exception", true},
    Meaning{
        "stall",
        "mpi-deadlock mpi-collective-mismatch mpi-message-mismatch mpi-request-misuse mpi-invalid-argument",
        "deadlock"},
    Meaning{"collective", "mpi-collective-mismatch", "collective-mismatch"},
    Meaning{"mismatch", "mpi-message-mismatch mpi-invalid-argument", "message-mismatch"},
    Meaning{"refusal", "mpi-invalid-argument mpi-message-mismatch mpi-collective-mismatch mpi-request-misuse",
            "invalid-argument"},
    Meaning{"extent", "mpi-invalid-argument mpi-collective-mismatch", "invalid-argument"},
    Meaning{"request", "mpi-request-misuse mpi-invalid-argument mpi-message-mismatch", "request-misuse"},
    Meaning{"lifecycle", "mpi-lifecycle", "lifecycle"},
    Meaning{"different-answer",
            "omp-private-misuse omp-reduction-misuse omp-missing-worksharing omp-target-mapping "
            "acc-missing-reduction",
            "", true},
};

const Meaning* meaningOf(const Observation& observation) {
  const auto found = std::ranges::find(meanings, observation.kind, &Meaning::kind);
  return found == meanings.end() ? nullptr : &*found;
}

template <class Test> bool anyFrame(const Observation& observation, Test test) {
  return llvm::any_of(observation.stacks, [&](const auto& stack) { return llvm::any_of(stack, test); });
}

/// Of the regions on the observation's stacks, the one of which the analysis claimed least.
const model::RegionVerdict* regionOf(const Observation& observation,
                                     llvm::ArrayRef<model::RegionVerdict> regions) {
  const model::RegionVerdict* result = nullptr;
  for (const model::RegionVerdict& region : regions)
    if (anyFrame(observation, [&](const Frame& frame) { return covers(region, frame); }) &&
        (result == nullptr || region.verdict > result->verdict))
      result = &region;
  return result;
}

} // namespace

bool isConfirmed(const model::Finding& finding) {
  return finding.confirmation && finding.confirmation->outcome == model::Confirmation::Outcome::Confirmed;
}

bool covers(const model::RegionVerdict& region, const Frame& frame) {
  return frame.file == region.location.file && frame.line >= region.location.line &&
         frame.line <= std::max(region.lastLine, region.location.line);
}

std::vector<Frame> accessLines(const model::Finding& finding) {
  std::vector<Frame> lines{{finding.location.file, finding.location.line}};
  for (const model::Touch& touch : finding.witness.touches)
    lines.push_back({touch.location.file, touch.location.line});
  return lines;
}

bool bearsOut(const Observation& observation, const model::Finding& finding,
              llvm::ArrayRef<model::RegionVerdict> regions) {
  const Meaning* meaning = meaningOf(observation);
  // OpenACC runs as OpenMP, and its rules are twins of those.
  const std::string twin = finding.rule.starts_with("acc-") ? "omp" + finding.rule.substr(3) : "";
  if (meaning == nullptr || llvm::none_of(llvm::split(meaning->rules, ' '), [&](StringRef rule) {
        return rule == finding.rule || rule == twin;
      }))
    return false;
  std::vector<Frame> lines = accessLines(finding);
  if (meaning->regionWide || finding.witness.touches.empty())
    for (const model::Note& note : finding.related) lines.push_back({note.location.file, note.location.line});
  const auto* region = std::ranges::find(regions, finding.region, &model::RegionVerdict::location);
  return anyFrame(observation, [&](const Frame& frame) {
    return llvm::is_contained(lines, frame) ||
           (meaning->regionWide && region != regions.end() && covers(*region, frame));
  });
}

std::optional<model::Finding> discover(const Observation& observation,
                                       llvm::ArrayRef<model::RegionVerdict> regions,
                                       const std::set<std::string>& files) {
  const Meaning* meaning = meaningOf(observation);
  const model::RegionVerdict* region = regionOf(observation, regions);
  if (meaning == nullptr || meaning->discovers.empty() || region == nullptr ||
      region->verdict == model::Verdict::Unsafe)
    return std::nullopt;
  const bool atBarrier = observation.kind == "deadlock" && StringRef(observation.message).contains("barrier");
  model::Finding finding{.rule = StringRef(region->kind).split(' ').first.str() + "-" +
                                 (atBarrier ? "barrier-divergence" : meaning->discovers.str()),
                         .severity = model::Severity::Error,
                         .region = region->location,
                         .function = region->function};
  // A launch's stack starts in the kernel that it could not run.
  const auto isOwn = [&](const Frame& frame) {
    return files.contains(frame.file) && !(observation.kind == "launch" && covers(*region, frame));
  };
  finding.location = region->location;
  for (const std::vector<Frame>& stack : observation.stacks)
    if (const auto frame = llvm::find_if(stack, isOwn); frame != stack.end()) {
      const model::Location location{.file = frame->file, .line = frame->line, .column = 1};
      if (&stack == observation.stacks.data())
        finding.location = location;
      else
        finding.related.push_back({location, "the other access"});
    }
  switch (region->verdict) {
  case model::Verdict::Safe:
    finding.message =
        "BUG IN PARCHECK, please report it: a run showed a fault in a region that was proved safe";
    break;
  case model::Verdict::SafeIf:
    finding.message =
        "a run showed a fault in a region that was proved safe under assumptions: one of them does "
        "not hold, or this is a BUG IN PARCHECK";
    for (const model::Assumption& assumption : region->assumptions)
      finding.related.push_back({region->location, "assumed " + assumption.name + ": " + assumption.detail});
    break;
  default: finding.message = "a run showed a fault in a region that the analysis could not decide";
  }
  return finding;
}

} // namespace parcheck::runtime

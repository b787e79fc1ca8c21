#include "runtime/backends/steer.h"

#include "runtime/judge.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace parcheck::runtime {
namespace {

using llvm::StringRef;
using outline::Clause;

bool encloses(const Directive& outer, const Directive& inner) {
  return outer.pragma.file == inner.pragma.file && outer.line <= inner.line && inner.line <= outer.lastLine;
}

/// What is between a clause's parentheses.
StringRef argumentOf(const Clause& clause) { return StringRef(clause.text).split('(').second.drop_back(); }

/// The schedule clause to use in place of the loop's own; none to leave it.
std::optional<std::string> scheduleFor(const Directive& loop) {
  if (llvm::any_of(loop.clauses,
                   [](const Clause& clause) { return StringRef(clause.text).contains("inscan"); }))
    return std::nullopt;
  const Clause* schedule = loop.clause("schedule");
  const bool anyTwoMayBeLanes = loop.has("simd") && loop.clause("safelen") == nullptr;
  if (schedule == nullptr || anyTwoMayBeLanes) return "schedule(runtime)";
  const StringRef argument = argumentOf(*schedule);
  if (argument.contains("static")) return std::nullopt;
  // Any thread may take any chunk, but a chunk stays whole.
  const auto [modifiers, kindAndChunk] =
      argument.contains("monotonic") || argument.ltrim().starts_with("simd")
          ? argument.split(':')
          : std::pair{StringRef(), argument};
  const StringRef chunk = kindAndChunk.split(',').second;
  return chunk.empty() ? "schedule(runtime)" : "schedule(static," + chunk.str() + ")";
}

std::string pragmaOf(const Directive& directive, const std::string& name, const std::string& added) {
  std::string text = "#pragma omp " + name;
  for (const Clause& clause : directive.clauses)
    if (!StringRef(added).starts_with(clause.name + "(")) text += " " + clause.text;
  return text + " " + added;
}

class Steerer {
public:
  void add(const Directive& directive, bool lanes) {
    if (directive.name == "single") before(directive.pragma, "PARCHECK_PAUSE");
    if (directive.name == "task") before(directive.pragma, "PARCHECK_LET_STEAL");
    if (lanes)
      addLanes(directive);
    else if (directive.clausesAreWritten)
      addSchedule(directive);
    if (directive.body &&
        (directive.name == "task" || directive.name == "section" || directive.name == "taskloop"))
      before(*directive.body, "PARCHECK_PAUSE");
  }

  /// The sanitizer does not follow a flush, so the atomics that a flush would strengthen are made strong.
  void strengthen(const Directive& directive) {
    const auto setsOrder = [](const Clause& clause) {
      return llvm::is_contained({"seq_cst", "acq_rel", "acquire", "release", "relaxed"}, clause.name);
    };
    if (directive.clausesAreWritten && llvm::none_of(directive.clauses, setsOrder))
      replace(directive, directive.name, "seq_cst");
  }

  std::vector<Splice> splices;

private:
  void before(Span place, std::string prefix) { splices.push_back({place.front(), std::move(prefix), true}); }

  void replace(const Directive& directive, const std::string& name, const std::string& added) {
    splices.push_back({directive.pragma, pragmaOf(directive, name, added), true});
  }

  void addSchedule(const Directive& directive) {
    if (directive.has("for")) {
      if (const std::optional<std::string> schedule = scheduleFor(directive))
        replace(directive, directive.name, *schedule);
    } else if (directive.has("distribute") && directive.clause("dist_schedule") == nullptr) {
      replace(directive, directive.name, "dist_schedule(static,1)");
    }
  }

  void addLanes(const Directive& loop) {
    const std::string name =
        StringRef(loop.name).drop_back(StringRef("simd").size()).str() + "parallel for simd";
    const Clause* safelen = loop.clause("safelen");
    if (safelen == nullptr) {
      replace(loop, name, "schedule(runtime)");
      return;
    }
    before(loop.pragma, "PARCHECK_LANES");
    replace(loop, name, "schedule(static,1) num_threads(PARCHECK_WIDTH(" + argumentOf(*safelen).str() + "))");
    before(*loop.body, "PARCHECK_LANE");
  }
};

} // namespace

bool getsLanes(const Outline& unit, const Directive& directive,
               llvm::ArrayRef<model::RegionVerdict> regions) {
  if (!directive.has("simd") || directive.has("for") || directive.has("taskloop") ||
      !directive.clausesAreWritten || !directive.body ||
      (directive.name != "simd" && directive.clause("safelen") != nullptr))
    return false;
  // These order lanes, and would not order threads; and no thread may be started inside another simd loop.
  if (llvm::any_of(unit.directives, [&](const Directive& other) {
        return &other != &directive &&
               (encloses(directive, other) ? other.has("ordered") || other.has("scan")
                                           : other.has("simd") && encloses(other, directive));
      }))
    return false;
  const Frame frame{unit.files[directive.pragma.file].path, directive.line};
  // A loop in a function that a region calls has no verdict of its own.
  const auto holdsIt = [&](const model::RegionVerdict& region) { return covers(region, frame); };
  return llvm::any_of(regions, [&](const auto& region) {
    return !isProved(region) && (holdsIt(region) || llvm::none_of(regions, holdsIt));
  });
}

std::vector<Splice> steer(const Outline& unit, llvm::ArrayRef<model::RegionVerdict> regions) {
  Steerer steerer;
  const bool flushes = std::ranges::count(unit.directives, "flush", &Directive::name) != 0;
  for (const Directive& directive : unit.directives) {
    if (flushes && directive.name == "atomic")
      steerer.strengthen(directive);
    else
      steerer.add(directive, getsLanes(unit, directive, regions));
  }
  return std::move(steerer.splices);
}

std::vector<Splice> offload(const Outline& unit) {
  std::vector<Splice> splices;
  for (const Directive& directive : unit.directives)
    if (directive.translation) splices.push_back({directive.pragma, directive.translation->offloaded, true});
  return splices;
}

std::vector<Splice> serialize(const Outline& unit, const model::Location& region) {
  const auto outermost = llvm::find_if(unit.directives, [&](const Directive& directive) {
    return unit.files[directive.pragma.file].path == region.file && directive.line <= region.line &&
           region.line <= directive.lastLine;
  });
  std::vector<Splice> splices;
  for (const Directive& directive : unit.directives)
    if (outermost != unit.directives.end() && encloses(*outermost, directive))
      splices.push_back({directive.pragma, "", true});
  return splices;
}

} // namespace parcheck::runtime

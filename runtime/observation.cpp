#include "runtime/observation.h"

#include <llvm/ADT/StringExtras.h>

#include <optional>

namespace parcheck::runtime {
namespace {

using llvm::StringRef;

/// "file:line", and whatever follows the number.
std::optional<Frame> frameOf(StringRef text) {
  auto [file, rest] = text.rsplit(':');
  unsigned line = 0;
  if (rest.consumeInteger(10, line) || line == 0) return std::nullopt;
  return Frame{file.str(), line};
}

std::string lowerFirst(StringRef text) { return text.take_front().lower() + text.drop_front().str(); }

class Reader {
public:
  void read(StringRef line) {
    if (line.consume_front("========= ")) {
      readComputeSanitizer(line.trim());
    } else if (line.starts_with("====") && line.contains(": DeviceSanitizer: ")) {
      const StringRef fault = line.split("DeviceSanitizer: ").second.split(" (0x").first;
      const bool races = fault.starts_with("data race");
      begin(races                                ? "device-race"
            : fault.starts_with("out-of-bounds") ? "device-overrun"
                                                 : "crash",
            "DPC++'s device sanitizer saw " + (races ? "a data race" : "an " + fault.lower()));
    } else if (line.consume_front("  #0 ") && line.contains(" /")) {
      addFrame(line.substr(line.find(" /") + 1));
      if (open) result.back().message += " at line " + line.rsplit(':').second.str();
    } else if (line.consume_front("    at ")) {
      addFrame(line);
    } else if (line.consume_front("parcheck: ")) {
      const auto [kind, message] = line.split(": ");
      begin(kind, message.str());
    } else if (line == "  and" && open) {
      result.back().stacks.emplace_back();
    } else {
      readSanitizer(line);
    }
  }

  std::vector<Observation> result;

private:
  void begin(StringRef kind, std::string message) {
    result.push_back({kind.str(), std::move(message)});
    open = true;
    inRace = false;
    framesWithoutLines = 0;
  }

  void addFrame(StringRef text) {
    if (!open) return;
    Observation& last = result.back();
    if (const std::optional<Frame> frame = frameOf(text)) {
      last.stacks.back().push_back(*frame);
      framesWithoutLines = 0;
    } else if (inRace && last.stacks.back().empty() && ++framesWithoutLines == 2) {
      // One such frame is the sanitizer's own. A second is a library's, which hides the line that called it.
      last.kind = "library-race";
    }
  }

  void readSanitizer(StringRef line) {
    if (line.starts_with("WARNING: ThreadSanitizer: data race")) {
      begin("race", "");
      inRace = true;
    } else if (line.contains("terminate called")) {
      cause = {"terminate", "an exception left the region, and the program was terminated"};
    } else if (line.starts_with("OMP: Error")) {
      cause = {line.contains_insensitive("lock") ? "lock-error" : "crash",
               "the OpenMP runtime ended the program: " + line.split(": ").second.split(": ").second.str()};
    } else if (line.starts_with("==") && line.contains("ERROR: ") && line.contains("Sanitizer: ")) {
      const StringRef signal = line.split("Sanitizer: ").second.split(' ').first;
      begin(cause ? cause->kind : "crash",
            cause ? cause->message : "the program crashed with " + signal.str());
    } else if (line.starts_with("SUMMARY: ") || line.contains(": runtime error: ")) {
      open = inRace = false;
    } else if (inRace && !line.empty()) {
      readRace(line.trim());
    }
  }

  /// "Previous write of size 8 at 0x7b04 by thread T1 (mutexes: ...):" heads a stack that matters. Any other
  /// heading starts one that does not.
  void readRace(StringRef line) {
    Observation& race = result.back();
    if (line.consume_front("Location is global '")) {
      StringRef name = line.split('\'').first;
      if (name.consume_front("state_of_"))
        race.message += ", both of the state inside " + name.str() + "()";
      else if (!name.starts_with("<") && !name.starts_with("?"))
        race.message += ", both of '" + name.str() + "'";
    }
    const bool previous = line.consume_front("Previous ");
    open = line.contains(" of size ") && line.contains(" by ") && (previous || race.message.empty());
    if (!open) return;
    const std::string what = lowerFirst(line.split(" of size ").first);
    const StringRef who =
        line.split(" by ").second.take_until([](char c) { return c == ':' || c == '('; }).rtrim();
    race.message += previous ? " with nothing to order it after " : "ThreadSanitizer saw ";
    race.message += (what.starts_with('a') ? "an " : "a ") + what +
                    (who.starts_with("main") ? " by the " : " by ") + who.str();
    if (previous) race.stacks.emplace_back();
  }

  void readComputeSanitizer(StringRef line) {
    const std::string tool = "compute-sanitizer saw ";
    if (line.starts_with("Invalid __")) {
      begin("overrun", tool + "an " + lowerFirst(line));
    } else if (line.contains("Race reported between ")) {
      begin("race", tool + "two threads of a block race in shared memory");
    } else if (line.starts_with("Barrier error")) {
      begin("divergence", tool + "a barrier error: " + lowerFirst(line.split(". ").second.rtrim('.')));
    } else if (line.starts_with("Saved host backtrace") || line.starts_with("Program hit") || line.empty()) {
      open = false;
    } else if (open && line.starts_with("by thread")) {
      result.back().message += " " + line.str();
    } else if (open && line.starts_with("and is ")) {
      result.back().message += ", " + line.drop_front(7).split(" at 0x").first.str();
    } else if (open && line.starts_with("and ") && result.back().stacks.size() == 1) {
      result.back().stacks.emplace_back();
    }
    // A path may hold " in " too, and is absolute.
    if (const std::size_t at = line.find(" in /"); at != StringRef::npos) addFrame(line.drop_front(at + 4));
  }

  bool open = false; ///< Frames belong to the last observation.
  bool inRace = false;
  unsigned framesWithoutLines = 0;
  std::optional<Observation> cause; ///< Of the abort that is about to follow.
};

} // namespace

std::vector<Observation> readObservations(StringRef text) {
  Reader reader;
  for (const StringRef line : llvm::split(text, '\n')) reader.read(line);
  return std::move(reader.result);
}

} // namespace parcheck::runtime

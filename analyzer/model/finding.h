// What a check concludes: findings with their witnesses, and one verdict for each region.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace parcheck::model {

/// A range of a source file. For text that a macro produced, it is the macro's use.
struct Location {
  std::string file;    ///< Real, absolute path.
  unsigned line = 0;   ///< From 1; 0 where there is no location.
  unsigned column = 0; ///< In bytes, from 1.
  unsigned offset = 0; ///< In bytes from the start of the file.
  unsigned length = 0;
  bool inMacro = false;

  auto operator<=>(const Location&) const = default;
};

struct Note {
  Location location;
  std::string message;

  bool operator==(const Note&) const = default;
};

struct Binding {
  std::string name; ///< As the user spells it: `stride`, `box.nx`, `threadIdx.x`.
  std::int64_t value = 0;

  bool operator==(const Binding&) const = default;
};

/// One instance's part in a fault.
struct Touch {
  Location location;
  std::string instance;     ///< "iteration i = 3", "thread 232 of block 3".
  std::vector<Binding> ids; ///< The same, as numbers.
  std::string object;
  std::optional<std::int64_t> element;
  bool writes = false;
};

struct LaunchShape {
  std::array<std::int64_t, 3> grid{1, 1, 1};
  std::array<std::int64_t, 3> block{1, 1, 1};
};

/// Concrete inputs and instances that show a fault.
struct Witness {
  std::string entry;           ///< The function whose parameters `values` names.
  std::vector<Binding> values; ///< The inputs that matter; the others are free.
  std::vector<Touch> touches;
  std::optional<std::int64_t> extent; ///< Elements in the buffer that is overrun.
  std::optional<LaunchShape> launch;
};

/// A change that a check expects to mend its finding. It becomes a Fix once it has been verified.
struct Remedy {
  enum class Kind : std::uint8_t {
    Clause,     ///< `variable` gets the clause `text`, such as `reduction(+:sum)`, on the directive `at`.
    Atomic,     ///< The update `at` becomes atomic.
    Guard,      ///< The access `at` runs only if the condition `text` holds.
    CeilGrid,   ///< The division `at` rounds up.
    Barrier,    ///< A barrier goes between the access `at` and the access `other`.
    AccessMode, ///< The accessor that is made `at` gets the mode `text`.
  };
  Kind kind = Kind::Clause;
  Location at;
  Location other;
  std::string variable;
  std::string text;
};

struct Edit {
  std::string file;
  unsigned offset = 0;
  unsigned length = 0;
  std::string text;
};

struct Fix {
  std::string description;
  std::vector<Edit> edits;
};

/// How often a program gave one answer at one thread count. One thread stands for the serial build.
struct Answer {
  unsigned threads = 1;
  std::string text;
  unsigned count = 0;
};

struct Confirmation {
  enum class Outcome : std::uint8_t { Confirmed, NotReproduced, NotRun };
  Outcome outcome = Outcome::NotRun;
  std::string device;
  std::string evidence;
  std::vector<Answer> answers;
};

enum class Severity : std::uint8_t { Remark, Warning, Error };

struct Finding {
  std::string rule;
  Severity severity = Severity::Warning;
  std::string message;
  Location location;
  std::vector<Note> related;
  Location region;      ///< The location of its RegionVerdict.
  std::string function; ///< The function or kernel that holds the region.
  std::string subject;  ///< The variable or buffer at fault, if there is one.
  Witness witness;
  std::string safeWhen;
  std::vector<Remedy> remedies; ///< Best first.
  std::vector<Fix> fixes;
  std::optional<Confirmation> confirmation;
};

enum class Verdict : std::uint8_t { Safe, SafeIf, Unknown, Unsafe };

struct Assumption {
  std::string name; ///< One of the closed list in docs/assumptions.md.
  std::string detail;

  auto operator<=>(const Assumption&) const = default;
};

struct RegionVerdict {
  Location location;     ///< The directive, or the kernel's name.
  unsigned lastLine = 0; ///< Where the region's own text ends.
  std::string kind;      ///< "omp parallel for", "cuda kernel".
  std::string function;
  Verdict verdict = Verdict::Unknown;
  std::vector<Assumption> assumptions;
  std::vector<Note> reasons;
  std::vector<std::string> details; ///< Facts that `--verdicts` lists, such as a launch's size.
};

struct FileStatus {
  std::string file;
  std::string error; ///< Empty for a file that was checked.
};

struct Results {
  std::vector<Finding> findings;
  std::vector<RegionVerdict> regions;
  std::vector<FileStatus> files;
};

} // namespace parcheck::model

#include "runtime/answers.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

namespace parcheck::runtime {
namespace {

using llvm::StringRef;

struct Number {
  double value = 0;
  double lastDigit = 0; ///< What one step in its last printed digit is worth; 0 for an integer.
};

struct Line {
  StringRef text;
  std::vector<Number> numbers;
};

/// Lines that differ only in their numbers are printed by one statement.
using Statements = llvm::MapVector<std::string, std::vector<Line>, std::map<std::string, unsigned>>;

double lastDigitOf(StringRef token) {
  const auto [mantissa, exponent] = token.split(token.contains('e') ? 'e' : 'E');
  if (!mantissa.contains('.') && exponent.empty()) return 0;
  int power = 0;
  exponent.ltrim('+').getAsInteger(10, power);
  return std::pow(10.0, power - static_cast<int>(mantissa.split('.').second.size()));
}

/// The line up to its first clause that names a time.
StringRef beforeTiming(StringRef line) {
  static const llvm::Regex timing(
      "(^|[^a-z])(time|timing|elapsed|took|wall|speed-?up|seconds?|secs?|[mun]s|[gm]flops?|[gm]b/s)"
      "([^a-z]|$)|[0-9] ?s([^a-z]|$)",
      llvm::Regex::IgnoreCase);
  llvm::SmallVector<StringRef> matches;
  if (!timing.match(line, &matches)) return line;
  const StringRef before = line.take_front(matches.front().data() + 1 - line.data());
  std::size_t end = 0;
  for (const StringRef separator : {", ", "; ", " (", " in "})
    if (const std::size_t at = before.rfind(separator); at != StringRef::npos) end = std::max(end, at);
  return line.take_front(end);
}

Statements readStatements(StringRef text) {
  Statements statements;
  for (const StringRef whole : llvm::split(text, '\n')) {
    Line line{beforeTiming(whole.trim())};
    if (line.text.empty()) continue;
    std::string skeleton;
    for (StringRef rest = line.text; !rest.empty();) {
      double value = 0;
      const char* end = std::from_chars(rest.begin(), rest.end(), value).ptr;
      const bool insideWord =
          (!skeleton.empty() && llvm::isAlpha(skeleton.back()) && llvm::isAlpha(rest.front())) ||
          (end != rest.end() && end > rest.begin() && llvm::isAlpha(end[-1]) && llvm::isAlpha(*end));
      if (end == rest.begin() || insideWord) {
        if (rest.front() != ' ') skeleton += rest.front();
        rest = rest.drop_front();
        continue;
      }
      line.numbers.push_back({value, lastDigitOf(rest.take_front(end - rest.begin()))});
      skeleton += '\0';
      rest = rest.drop_front(end - rest.begin());
    }
    statements[skeleton].push_back(std::move(line));
  }
  for (auto& [skeleton, lines] : statements)
    std::ranges::stable_sort(lines, [](const Line& a, const Line& b) {
      return std::ranges::lexicographical_compare(
          a.numbers, b.numbers, [](Number x, Number y) { return std::strong_order(x.value, y.value) < 0; });
    });
  return statements;
}

/// A long sum of floats in another order is off by about this share.
bool agree(Number a, Number b) {
  constexpr double rounding = 1e-3;
  constexpr double nearZero = 1e-9;
  if (!std::isfinite(a.value) || !std::isfinite(b.value))
    return a.value == b.value || (std::isnan(a.value) && std::isnan(b.value));
  if (a.lastDigit == 0 && b.lastDigit == 0) return a.value == b.value;
  return std::abs(a.value - b.value) <=
         std::max({rounding * std::abs(a.value), nearZero, 1.5 * std::min(a.lastDigit, b.lastDigit)});
}

bool agree(const Line& a, const Line& b) {
  return std::ranges::equal(a.numbers, b.numbers, [](Number x, Number y) { return agree(x, y); });
}

bool agree(const std::vector<Line>& a, const std::vector<Line>& b) {
  return std::ranges::equal(a, b, [](const Line& x, const Line& y) { return agree(x, y); });
}

std::string shortened(StringRef line) {
  constexpr std::size_t width = 72;
  if (line.empty()) return "(nothing)";
  return line.size() > width ? line.take_front(width).str() + "..." : line.str();
}

/// The first line of a statement of `a` that `b` never ran.
StringRef onlyIn(const Statements& a, const Statements& b) {
  for (const auto& [skeleton, lines] : a)
    if (!b.contains(skeleton)) return lines.front().text;
  return "";
}

} // namespace

std::optional<Difference> compareAnswers(llvm::ArrayRef<std::string> serial, StringRef parallel) {
  const Statements wanted = readStatements(serial.front());
  const Statements got = readStatements(parallel);
  std::vector<Statements> repeats;
  for (const std::string& text : serial.drop_front()) repeats.push_back(readStatements(text));
  for (const auto& [skeleton, lines] : wanted) {
    const auto found = got.find(skeleton);
    if (found == got.end() || found->second.size() != lines.size() ||
        llvm::any_of(repeats,
                     [&](const Statements& repeat) { return !agree(repeat.lookup(skeleton), lines); }))
      continue;
    for (const auto [ours, theirs] : llvm::zip(lines, found->second))
      if (!agree(ours, theirs)) return Difference{shortened(ours.text), shortened(theirs.text)};
  }
  const StringRef lost = onlyIn(wanted, got);
  const StringRef gained = onlyIn(got, wanted);
  if ((lost.empty() && gained.empty()) || llvm::any_of(repeats, [&](const Statements& repeat) {
        return !onlyIn(wanted, repeat).empty() || !onlyIn(repeat, wanted).empty();
      }))
    return std::nullopt;
  return Difference{shortened(lost), shortened(gained)};
}

std::vector<model::Answer> histogram(llvm::ArrayRef<Printed> runs) {
  std::vector<llvm::SmallVector<StringRef>> lines(runs.size());
  for (auto [run, own] : llvm::zip(runs, lines)) StringRef(run.text).split(own, '\n', -1, false);
  if (lines.front().empty()) return {};
  std::size_t telling = lines.front().size() - 1;
  for (const Printed& run : runs.drop_front())
    if (const std::optional<Difference> difference = compareAnswers(runs.front().text, run.text)) {
      const auto* found = llvm::find_if(lines.front(), [&](StringRef line) {
        return shortened(beforeTiming(line.trim())) == difference->serial;
      });
      if (found != lines.front().end()) telling = found - lines.front().begin();
      break;
    }
  std::vector<model::Answer> answers;
  for (const auto [run, own] : llvm::zip(runs, lines)) {
    const std::string text = shortened(own.empty() ? "" : own[std::min(telling, own.size() - 1)].trim());
    auto known = llvm::find_if(answers, [&](const model::Answer& answer) {
      return answer.threads == run.threads && answer.text == text;
    });
    if (known == answers.end()) known = answers.insert(known, {run.threads, text});
    ++known->count;
  }
  std::ranges::stable_sort(answers, {}, &model::Answer::threads);
  return answers;
}

} // namespace parcheck::runtime

#include "rewrite/diff.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/LongestCommonSequence.h>

#include <algorithm>

namespace parcheck::rewrite {
namespace {

/// A text cut into lines that keep their endings.
struct Lines {
  explicit Lines(llvm::StringRef text) : text(text) {
    for (llvm::StringRef rest = text; !rest.empty(); rest = rest.substr(numbered.back().second.size()))
      numbered.emplace_back(numbered.size(), rest.take_front(rest.split('\n').first.size() + 1));
  }

  [[nodiscard]] unsigned size() const { return numbered.size(); }
  [[nodiscard]] unsigned offset(unsigned line) const {
    return line < size() ? numbered[line].second.begin() - text.begin() : text.size();
  }

  llvm::StringRef text;
  std::vector<std::pair<unsigned, llvm::StringRef>> numbered;
};

/// The lines from `oldFirst` up to `oldLast` become those from `newFirst` up to `newLast`.
struct Change {
  unsigned oldFirst, oldLast, newFirst, newLast;
};

std::vector<Change> changes(const Lines& before, const Lines& after) {
  std::vector<std::pair<unsigned, unsigned>> kept{{before.size(), after.size()}};
  llvm::longestCommonSequence<unsigned, llvm::StringRef>(
      before.numbered, after.numbered, std::equal_to<>(),
      [&](unsigned a, unsigned b) { kept.emplace_back(a, b); });
  std::ranges::sort(kept);
  std::vector<Change> found;
  std::pair<unsigned, unsigned> next;
  for (const auto& line : kept) {
    if (line != next) found.push_back({next.first, line.first, next.second, line.second});
    next = {line.first + 1, line.second + 1};
  }
  return found;
}

void printLines(std::string& out, char mark, const Lines& lines, unsigned first, unsigned last) {
  for (; first < last; ++first) {
    out += mark + lines.numbered[first].second.str();
    if (!out.ends_with('\n')) out += "\n\\ No newline at end of file\n";
  }
}

std::string lineRange(unsigned first, unsigned last) {
  return llvm::formatv("{0},{1}", first == last ? first : first + 1, last - first);
}

} // namespace

std::vector<model::Edit> editsBetween(const std::string& file, llvm::StringRef before,
                                      llvm::StringRef after) {
  const Lines oldLines(before);
  const Lines newLines(after);
  const auto continuesCharacter = [](llvm::StringRef text, std::size_t at) {
    return at < text.size() && (text[at] & 0xC0) == 0x80;
  };
  std::vector<model::Edit> edits;
  for (const Change& change : changes(oldLines, newLines)) {
    const unsigned offset = oldLines.offset(change.oldFirst);
    const llvm::StringRef removed = before.slice(offset, oldLines.offset(change.oldLast));
    const llvm::StringRef added =
        after.slice(newLines.offset(change.newFirst), newLines.offset(change.newLast));
    // Leaving out the common ends keeps the line's comments, in whatever encoding, out of the edit.
    unsigned head = std::ranges::mismatch(removed, added).in1 - removed.begin();
    while (head > 0 && continuesCharacter(removed, head)) --head;
    unsigned tail = 0;
    while (head + tail < std::min(removed.size(), added.size()) &&
           removed.drop_back(tail).back() == added.drop_back(tail).back())
      ++tail;
    while (continuesCharacter(removed, removed.size() - tail)) --tail;
    edits.push_back({file, offset + head, static_cast<unsigned>(removed.size() - head - tail),
                     added.substr(head).drop_back(tail).str()});
  }
  return edits;
}

std::string unifiedDiff(llvm::StringRef path, llvm::StringRef before, llvm::StringRef after) {
  constexpr unsigned context = 3;
  const Lines oldLines(before);
  const Lines newLines(after);
  const std::vector<Change> all = changes(oldLines, newLines);
  if (all.empty()) return "";
  // The tab marks where a name with spaces ends.
  std::string out =
      llvm::formatv("--- a/{0}{1}\n+++ b/{0}{1}\n", path.ltrim('/'), path.contains(' ') ? "\t" : "");
  for (std::size_t first = 0, last = 0; first < all.size(); first = ++last) {
    while (last + 1 < all.size() && all[last + 1].oldFirst - all[last].oldLast <= 2 * context) ++last;
    const unsigned lead = std::min(context, all[first].oldFirst);
    const unsigned trail = std::min(context, oldLines.size() - all[last].oldLast);
    unsigned line = all[first].oldFirst - lead;
    out += llvm::formatv("@@ -{0} +{1} @@\n", lineRange(line, all[last].oldLast + trail),
                         lineRange(all[first].newFirst - lead, all[last].newLast + trail));
    for (const Change& change : llvm::ArrayRef(all).slice(first, last - first + 1)) {
      printLines(out, ' ', oldLines, line, change.oldFirst);
      printLines(out, '-', oldLines, change.oldFirst, change.oldLast);
      printLines(out, '+', newLines, change.newFirst, change.newLast);
      line = change.oldLast;
    }
    printLines(out, ' ', oldLines, line, line + trail);
  }
  return out;
}

} // namespace parcheck::rewrite

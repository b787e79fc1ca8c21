#include "report/nolint.h"

#include <llvm/ADT/StringExtras.h>

namespace parcheck::report {
namespace {

constexpr llvm::StringLiteral keyword = "NOLINT";

bool inWord(char character) { return llvm::isAlnum(character) || character == '_'; }

/// Takes "(globs)" off `rest`. A list that the line does not close names nothing.
RuleGlobs takeRules(llvm::StringRef& rest) {
  if (!rest.consume_front("(")) return RuleGlobs("*");
  const llvm::StringRef list = rest.substr(0, rest.find_first_of(")\r\n"));
  rest = rest.drop_front(list.size());
  return RuleGlobs(rest.consume_front(")") ? list : "");
}

} // namespace

bool Nolint::reaches(const model::Finding& finding) const {
  return firstLine <= finding.location.line && finding.location.line <= lastLine &&
         rules.contains(finding.rule);
}

std::vector<Nolint> findNolints(const std::string& file, const SourceText& text) {
  std::vector<Nolint> found;
  const llvm::StringRef bytes = text.bytes();
  std::size_t next = 0;
  for (std::size_t at = 0; (at = bytes.find(keyword, next)) != llvm::StringRef::npos;) {
    const llvm::StringRef kind = bytes.substr(at + keyword.size()).take_while(inWord);
    next = at + keyword.size() + kind.size();
    if ((at != 0 && inWord(bytes[at - 1])) || !llvm::is_contained({"", "NEXTLINE", "BEGIN", "END"}, kind))
      continue;
    llvm::StringRef rest = bytes.substr(next);
    Nolint comment{.rules = takeRules(rest)};
    next = bytes.size() - rest.size();
    const unsigned line = text.lineAt(at);
    if (kind == "END") {
      const auto begin = std::find_if(found.rbegin(), found.rend(), [&](const Nolint& each) {
        return !each.closed && each.rules.globs() == comment.rules.globs();
      });
      if (begin != found.rend()) std::tie(begin->lastLine, begin->closed) = std::pair(line, true);
      continue;
    }
    const auto offset = static_cast<unsigned>(at);
    comment.location = {file, line, offset - text.lineStart(line) + 1, offset,
                        static_cast<unsigned>(next - at)};
    comment.closed = kind != "BEGIN";
    comment.firstLine = kind == "NEXTLINE" ? line + 1 : line;
    comment.lastLine = comment.closed ? comment.firstLine : text.lineCount();
    found.push_back(std::move(comment));
  }
  return found;
}

} // namespace parcheck::report

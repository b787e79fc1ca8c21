#include "runtime/splice.h"

#include "report/sources.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>

namespace parcheck::runtime {
namespace {

unsigned lineBreaks(llvm::StringRef text) { return text.count('\n') + text.count('\r') - text.count("\r\n"); }

class Flattener {
public:
  Flattener(const Outline& outline, std::vector<Splice> splices) : outline(outline) {
    for (Splice& splice : splices) pieces.push_back({std::move(splice)});
    // A header that is included twice has its own directives recorded twice; the first says what they bring
    // in.
    for (const outline::Include& include : outline.includes)
      pieces.push_back({{include.directive, "", true}, include.file});
    std::ranges::stable_sort(pieces, {}, [](const Piece& piece) { return piece.splice.span; });
  }

  void write(unsigned file) {
    if (llvm::is_contained(open, file)) return;
    open.push_back(file);
    const llvm::StringRef text = outline.files[file].text;
    unsigned done = text.starts_with(report::byteOrderMark) ? report::byteOrderMark.size() : 0;
    unsigned line = 1;
    markLine(file, line);
    for (const auto& [splice, header] : pieces) {
      if (splice.span.file != file || splice.span.begin < done) continue;
      result += text.slice(done, splice.span.begin);
      line += lineBreaks(text.slice(done, splice.span.end));
      done = splice.span.end;
      result += splice.text;
      if (header) write(*header);
      if (splice.ownLines) markLine(file, line);
    }
    result += text.substr(done);
    result += '\n';
    open.pop_back();
  }

  std::string result;

private:
  struct Piece {
    Splice splice;
    std::optional<unsigned> header;
  };

  void markLine(unsigned file, unsigned line) {
    result += "\n#line " + std::to_string(line) + " " + quoted(outline.files[file].path) + "\n";
  }

  const Outline& outline;
  std::vector<Piece> pieces;
  std::vector<unsigned> open;
};

} // namespace

std::string flatten(const Outline& outline, std::vector<Splice> splices) {
  Flattener flattener(outline, std::move(splices));
  flattener.write(0);
  return std::move(flattener.result);
}

std::string quoted(llvm::StringRef text) {
  // Clang takes no octal escapes in a #line, so bytes stay as they are.
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || letter == '\n') result += '\\';
    result += letter == '\n' ? 'n' : letter;
  }
  return result + '"';
}

} // namespace parcheck::runtime

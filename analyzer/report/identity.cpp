#include "report/identity.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <filesystem>

namespace parcheck::report {
namespace {

std::string bareCode(llvm::StringRef line) {
  std::string code;
  line.consume_front(byteOrderMark);
  while (!line.empty() && !line.starts_with("//")) {
    if (line.consume_front("/*")) {
      line = line.split("*/").second;
      continue;
    }
    if (!llvm::isSpace(line.front())) code += line.front();
    line = line.drop_front();
  }
  return validUtf8(code);
}

} // namespace

Identity identify(const model::Finding& finding, Sources& sources) {
  const std::string relative =
      std::filesystem::path(finding.location.file).lexically_proximate(sources.root());
  llvm::StringRef file = relative;
  while (file.starts_with("../")) file = file.drop_front(3);
  return {validUtf8(file), finding.rule, validUtf8(finding.function), validUtf8(finding.subject),
          bareCode(sources.text(finding.location.file).line(finding.location.line))};
}

std::vector<std::string> fingerprints(std::span<const model::Finding> findings, Sources& sources) {
  std::vector<std::string> all;
  std::map<Identity, unsigned> seen;
  for (const model::Finding& finding : findings) {
    const Identity id = identify(finding, sources);
    const std::string key = llvm::join_items('\n', id.file, id.rule, id.function, id.subject, id.code);
    all.push_back(llvm::utohexstr(llvm::xxh3_64bits(key), true, 16) + ":" + std::to_string(++seen[id]));
  }
  return all;
}

} // namespace parcheck::report

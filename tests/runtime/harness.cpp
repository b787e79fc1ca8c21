#include "harness.h"

#include <llvm/ADT/StringRef.h>

#include <array>
#include <cstdlib>

namespace parcheck::test {
namespace {

/// 0 where the text lacks the mark.
unsigned lineOf(llvm::StringRef source, llvm::StringRef mark) {
  return source.contains(mark) ? source.split(mark).first.count('\n') + 1 : 0;
}

} // namespace

Harness::Harness() { setenv("XDG_CACHE_HOME", PARCHECK_BUILD_DIR "/cache", 1); }

void Harness::given(const std::string& name, const std::string& source) {
  using frontend::Language;
  const std::string file = scratch.write(name, source);
  const bool isCuda = name.ends_with(".cu") || name.ends_with(".cuh");
  if (!name.ends_with("h"))
    commands.push_back({file, scratch.path(),
                        isCuda                 ? Language::Cuda
                        : name.ends_with(".c") ? Language::C
                                               : Language::Cxx});
  if (const unsigned line = lineOf(source, "/*fault*/")) fault_ = {file, line, 1};
  if (const unsigned line = lineOf(source, "/*region*/"))
    results.regions.push_back({.location = {file, line, 1},
                               .lastLine = lineOf(source + "/*end*/", "/*end*/"),
                               .kind = isCuda ? "cuda kernel" : "omp parallel"});
}

model::Finding& Harness::claim(const std::string& rule, const std::string& entry,
                               std::vector<model::Binding> values) {
  results.regions.back().verdict = model::Verdict::Unsafe;
  return results.findings.emplace_back(model::Finding{.rule = rule,
                                                      .location = fault_,
                                                      .region = results.regions.back().location,
                                                      .witness = {entry, std::move(values)}});
}

std::string Harness::outcomes() {
  std::string text = llvm::toString(runtime::confirm(results, commands, options));
  for (const model::Finding& finding : results.findings) {
    const bool atFault = finding.location.file == fault_.file && finding.location.line == fault_.line;
    text += (atFault ? "fault" : std::to_string(finding.location.line)) + " " + finding.rule + " " +
            std::array{"confirmed", "not-reproduced", "not-run"}.at(
                static_cast<int>(finding.confirmation->outcome)) +
            ": " + finding.confirmation->evidence + "\n";
  }
  if (text.empty() && !runtime::wasRun(results.regions.front()))
    return testing::PrintToString(results.regions.front().details);
  return text;
}

} // namespace parcheck::test

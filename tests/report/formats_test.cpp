#include "report/sample.h"
#include "support/locate.h"
#include "support/run.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Program.h>

namespace parcheck::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// The JSON text of the value at a path such as "runs/0/results".
std::string at(llvm::StringRef json, llvm::StringRef path) {
  auto root = llvm::json::parse(json);
  if (!root) return llvm::toString(root.takeError());
  const llvm::json::Value* value = &*root;
  for (const llvm::StringRef step : llvm::split(path, '/')) {
    const llvm::json::Array* array = value->getAsArray();
    const std::size_t index = array ? std::stoul(step.str()) : 0;
    value = !array ? value->getAsObject()->get(step) : index < array->size() ? &(*array)[index] : nullptr;
    if (!value) return "missing";
  }
  return llvm::formatv("{0}", *value);
}

class Formats : public testing::Test {
protected:
  template <typename Write, typename... Style> std::string written(Write write, Style... style) {
    report::Sources sources(scratch.path());
    std::string text;
    llvm::raw_string_ostream out(text);
    write(report, sources, style..., out);
    return text;
  }

  std::string text(report::TextStyle style = {}) { return written(report::writeText, style); }

  /// Leaves one finding, at `access` in a file that reads `source`.
  void only(const std::string& source, llvm::StringRef access) {
    report = {};
    report.results.findings = {{.rule = "omp-data-race",
                                .message = "race",
                                .location = locate(scratch.write("a.c", source), source, access)}};
  }

  Scratch scratch;
  report::Report report = sampleReport(scratch);
};

TEST_F(Formats, TextReadsLikeACompilers) {
  EXPECT_EQ(text(), R"(src/wave, v2.c:4:5: warning: iterations conflict when 'stride' is 1 [omp-stride-hazard]
    4 |     wave[i + 2] = wave[i + 1];
      |     ^~~~~~~~~~~   ~~~~~~~~~~~
src/wave, v2.c:4:19: note: i = 0 writes wave[2] and i = 1 reads it
src/wave, v2.c:4:5: note: safe when stride >= 2
src/wave, v2.c:4:5: note: confirmed on the CPU: 100% of the runs raced
        serial     1 run  4.5
     4 threads    2 runs  4.5
     4 threads    6 runs  <b>3.0</b>
zero.cu:3:11: error: 'out[at]' is out of bounds [cuda-missing-bounds-check]
    3 |     /* é */ out[at] = 0;
      |             ^~~~~~~
zero.cu:3:11: note: verified fix: guard with 'if (at < len)'
broken.c: error: this file was not checked
1 error, 1 warning, 1 confirmed by a run, 1 file not checked. 4 regions: 0 safe, 1 safe under assumptions, 2 unsafe, 1 unknown.
)");
}

TEST_F(Formats, TextListsVerdictsAndColoursOnRequest) {
  EXPECT_THAT(text({.verdicts = true}), HasSubstr("zero.cu:5:17: unknown: cuda kernel in 'call'\n"
                                                  "zero.cu:5:26: note: 'opaque' has no body\n"
                                                  "zero.cu:6:17: safe-if: cuda kernel in 'copy'\n"
                                                  "    assumes no-overlap: 'a' and 'b' are apart\n"));
  EXPECT_THAT(text({.colour = true}), HasSubstr("\033[1;31merror:\033[0m"));
}

TEST_F(Formats, SourceCannotSteerTheTerminal) {
  only("\xEF\xBB\xBF/*\033[2J\xE9漢*/ x++;\r\n", "x++");
  EXPECT_THAT(text(), HasSubstr("    1 | /*<U+001B>[2J\uFFFD漢*/ x++;\n"
                                "      |                    ^~~\n"));
}

TEST_F(Formats, LongLinesAreCutAroundTheCaret) {
  only(std::string(100000, ';') + "x++" + std::string(100000, ';'), "x++");
  EXPECT_LT(text().size(), 1000U);
  EXPECT_THAT(text(), AllOf(HasSubstr(";x++;"), HasSubstr(" ^~~\n")));
}

TEST_F(Formats, JsonHasTheDocumentedFields) {
  const std::string json = written(report::writeJson);
  EXPECT_EQ(at(json, "findings/0/file"), R"("src/wave, v2.c")");
  EXPECT_EQ(at(json, "findings/0/witness"), R"({"len":4,"stride":1})");
  EXPECT_EQ(at(json, "findings/0/safe_when"), R"("stride >= 2")");
  EXPECT_EQ(at(json, "findings/0/related/0/column"), "19");
  EXPECT_EQ(at(json, "findings/0/confirmation/outcome"), R"("confirmed")");
  EXPECT_EQ(at(json, "findings/1/confirmation"), "missing");
  EXPECT_EQ(at(json, "findings/1/fixes/0/edits/0/text"), R"x("if (at < len) ")x");
  EXPECT_EQ(at(json, "regions/3/verdict"), R"("safe-if")");
  EXPECT_EQ(at(json, "files/2/status"), R"("failed")");
}

TEST_F(Formats, SarifCountsCharactersAndEncodesPaths) {
  const std::string run = at(written(report::writeSarif), "runs/0");
  EXPECT_EQ(at(run, "results/0/locations/0/physicalLocation/artifactLocation"),
            R"({"uri":"src/wave%2C%20v2.c","uriBaseId":"SRCROOT"})");
  EXPECT_EQ(at(run, "results/1/locations/0/physicalLocation/region"),
            R"({"endColumn":17,"endLine":3,"startColumn":10,"startLine":3})");
  EXPECT_EQ(at(run, "results/1/fixes/0/artifactChanges/0/replacements/0/deletedRegion"),
            R"({"endColumn":10,"endLine":3,"startColumn":10,"startLine":3})");
  const std::string rule = at(run, "tool/driver/rules/" + at(run, "results/1/ruleIndex"));
  EXPECT_EQ(at(rule, "id"), R"("cuda-missing-bounds-check")");
  EXPECT_THAT(at(rule, "help/markdown"), HasSubstr("## Wrong"));
  EXPECT_EQ(at(run, "invocations/0/executionSuccessful"), "false");
}

TEST_F(Formats, GithubEscapesWhatWouldEndACommand) {
  EXPECT_THAT(
      written(report::writeGithub),
      AllOf(HasSubstr("::warning file=src/wave%2C v2.c,line=4,col=5,title=omp-stride-hazard::iterations"),
            HasSubstr("%0Aconfirmed on the CPU: 100%25 of"), HasSubstr("\n::error file=broken.c,line=1,")));
}

TEST_F(Formats, FingerprintsSurviveMovedLinesAndTellTwinsApart) {
  only("x++;\n", "x++");
  const std::string before = at(written(report::writeGitlab), "0/fingerprint");
  only("\r\n\r\n\t x ++ ; // counts\r\n", "x ++");
  report.results.findings.push_back(report.results.findings[0]);
  const std::string json = written(report::writeGitlab);
  EXPECT_EQ(at(json, "0/location"), R"({"lines":{"begin":3},"path":"a.c"})");
  EXPECT_EQ(at(json, "0/fingerprint"), before);
  EXPECT_NE(at(json, "1/fingerprint"), before);
}

TEST_F(Formats, HtmlHoldsNoMarkupFromTheSource) {
  EXPECT_THAT(written(report::writeHtml),
              AllOf(HasSubstr("\\u003cimg src=x"), Not(HasSubstr("<img")), Not(HasSubstr("{{"))));
}

TEST_F(Formats, HtmlDrawsInABrowser) {
  if (!llvm::sys::findProgramByName("chromium")) GTEST_SKIP() << "needs chromium";
  const std::string page = scratch.write("report.html", written(report::writeHtml));
  const Outcome browser =
      runProgram({"chromium", "--headless", "--no-sandbox", "--disable-gpu",
                  "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                  "--user-data-dir=" + scratch.path("profile"), "--dump-dom", "file://" + page});
  EXPECT_THAT(browser.out, AllOf(HasSubstr("<mark>out[at]</mark>"), HasSubstr("&lt;img src=x"),
                                 Not(HasSubstr("<img")), HasSubstr(R"(<th class="clash">[2]</th>)"),
                                 HasSubstr(R"(<th class="outside">[1000]</th>)"), HasSubstr("width: 75%"),
                                 HasSubstr("&lt;b&gt;3.0")));
}

} // namespace
} // namespace parcheck::test

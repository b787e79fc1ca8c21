// The fixer's choices, against a checker whose answers the test decides.
#include "rewrite/fixer.h"
#include "support/locate.h"

#include <gmock/gmock.h>

namespace parcheck::rewrite {
namespace {

constexpr llvm::StringLiteral directive = "#pragma omp for";

model::Finding finding(const std::string& subject, const std::vector<std::string>& clauses) {
  model::Finding made{
      .rule = "omp-rule", .location = test::locate("a.c", directive, directive), .subject = subject};
  for (const std::string& clause : clauses) made.remedies.push_back({.at = made.location, .text = clause});
  return made;
}

/// The clauses that the directive has once all is mended. `answer` gets those that it has so far.
std::string mended(llvm::function_ref<std::optional<model::Results>(llvm::StringRef)> answer) {
  report::Sources sources("/", {{"a.c", directive.str()}});
  const auto clauses = [](const Texts& texts) {
    return texts.empty() ? "" : texts.at("a.c").substr(directive.size());
  };
  return clauses(mendAll([&](const Texts& texts, const model::Focus&) { return answer(clauses(texts)); },
                         [](const model::Results& results, const Texts&) { return results.findings; },
                         sources)
                     .texts);
}

TEST(Fixer, PassesOverPatchesThatDoNotHold) {
  const auto answer = [](llvm::StringRef clauses) -> std::optional<model::Results> {
    const model::RegionVerdict known{.verdict = model::Verdict::Safe};
    if (clauses.contains("breaks")) return std::nullopt;
    if (clauses.contains("hides")) return model::Results{};
    if (clauses.contains("obscures"))
      return model::Results{.regions = {{.verdict = model::Verdict::Unknown, .reasons = {{}}}}};
    if (clauses.contains("harms")) return model::Results{{finding("y", {})}, {known}};
    if (clauses.contains("mends")) return model::Results{.regions = {known}};
    return model::Results{{finding("x", {"breaks", "hides", "obscures", "harms", "idles", "mends"})},
                          {known}};
  };
  EXPECT_EQ(mended(answer), " mends");
}

TEST(Fixer, AcceptsOnlyTheDoubtsThatThereWereBefore) {
  const auto answer = [](llvm::StringRef clauses) {
    model::Results results{.regions = {{.reasons = {{{}, clauses.contains("swaps") ? "new" : "old"}}}}};
    if (clauses.empty()) results.findings.push_back(finding("x", {"swaps", "mends"}));
    return results;
  };
  EXPECT_EQ(mended(answer), " mends");
}

TEST(Fixer, NoAtomicHidesAWrongIndex) {
  const std::string source = "void f() { a[k] += 1; }";
  const model::Location access = test::locate("a.cu", source, "a[k]");
  for (const bool overruns : {false, true}) {
    const auto recheck = [&](const Texts& texts, const model::Focus&) {
      model::Results results;
      if (overruns) results.findings.push_back({.rule = "cuda-out-of-bounds", .location = access});
      if (texts.empty())
        results.findings.push_back({.rule = "cuda-data-race",
                                    .location = access,
                                    .remedies = {{model::Remedy::Kind::Atomic, access}}});
      return results;
    };
    report::Sources sources("/", {{"a.cu", source}});
    model::Results results = recheck({}, {});
    attachFixes(results.findings, recheck, sources);
    EXPECT_EQ(results.findings.back().fixes.empty(), overruns);
  }
}

TEST(Fixer, FollowsAFindingThatNeedsTwoEditsToItsEnd) {
  for (const bool curable : {true, false}) {
    const auto answer = [&](llvm::StringRef clauses) {
      if (curable && clauses.contains("second")) return model::Results{};
      return model::Results{{finding("x", {clauses.contains("first") ? "second" : "first"})}};
    };
    EXPECT_EQ(mended(answer), curable ? " first second" : "");
  }
}

TEST(Fixer, ReturnsToAFindingThatALaterFixMadeCurable) {
  const auto answer = [](llvm::StringRef clauses) {
    model::Results results;
    if (clauses != " two one") results.findings.push_back(finding("x", {"one"}));
    if (!clauses.contains("two")) results.findings.push_back(finding("y", {"two"}));
    return results;
  };
  EXPECT_EQ(mended(answer), " two one");
}

} // namespace
} // namespace parcheck::rewrite

#include "rewrite/patches.h"
#include "support/locate.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include <array>
#include <random>

namespace parcheck::rewrite {
namespace {

using Kind = model::Remedy::Kind;
using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> patched(const std::string& family, model::Remedy remedy, const std::string& source,
                                 llvm::StringRef at, llvm::StringRef other = "") {
  remedy.at = test::locate("a", source, at);
  remedy.other = test::locate("a", source, other);
  std::vector<std::string> texts;
  for (const Patch& patch : patchesFor({.rule = family + "-rule"}, remedy, source))
    texts.push_back(patch.text);
  return texts;
}

std::string withClause(const std::string& clauses, const std::string& wanted) {
  const std::string start = "#pragma omp for";
  return patched("omp", {.variable = "x", .text = wanted}, start + clauses, start).at(0).substr(start.size());
}

TEST(AccessMode, IsSetHoweverTheAccessorSpellsIt) {
  const auto with = [](const std::string& mode, const std::string& made) {
    return patched("sycl", {.kind = Kind::AccessMode, .text = mode}, made + ";", made).at(0);
  };
  EXPECT_EQ(with("read_only", "a(b, h)"), "a(b, h, sycl::read_only);");
  EXPECT_EQ(with("write_only", "a{b, h, no_init}"), "a{b, h, sycl::write_only, no_init};");
  EXPECT_EQ(with("read_only", "a(b, h, sycl::write_only, sycl::no_init)"), "a(b, h, sycl::read_only);");
  EXPECT_EQ(with("read_write", "a(b, h, no_init)"), "a(b, h);");
  EXPECT_EQ(with("read_only", "b.get_access<mode::read_write>(h)"), "b.get_access<mode::read>(h);");
  EXPECT_EQ(with("read_write", "b.get_access<mode::discard_write>(h)"), "b.get_access<mode::read_write>(h);");
  EXPECT_EQ(with("write_only", "b.get_access<mode::discard_read_write>(h)"),
            "b.get_access<mode::discard_write>(h);");
}

TEST(Clause, TheVariableLeavesItsOldClause) {
  EXPECT_EQ(withClause(" // x\r\nx;", "private(x)"), " private(x) // x\r\nx;");
  EXPECT_EQ(withClause(" private(x) nowait", "reduction(+:x)"), " nowait reduction(+:x)");
  EXPECT_EQ(withClause(" shared(a, x, xs)", "private(x)"), " shared(a, xs) private(x)");
  EXPECT_EQ(withClause(" reduction(max : x, b)", "reduction(min:x)"), " reduction(max : b) reduction(min:x)");
  EXPECT_EQ(withClause(" if(x), shared(x)", "private(x)"), " if(x) private(x)");
  EXPECT_EQ(withClause(" \\\n  private(x)\nx;", "lastprivate(x)"), " lastprivate(x)\nx;");
}

TEST(Clause, JoinsAClauseOfItsKindAndKeepsACopiedValue) {
  EXPECT_EQ(withClause(" private(a, x) reduction(+ : b)", "reduction(+:x)"),
            " private(a) reduction(+ : b, x)");
  EXPECT_EQ(withClause(" firstprivate(x)", "lastprivate(x)"), " firstprivate(x) lastprivate(x)");
}

TEST(Clause, MapsAndLengthsAreCorrected) {
  EXPECT_EQ(withClause(" map(from : a, x[0:n])", "map(tofrom:x)"), " map(from : a) map(tofrom:x[0:n])");
  EXPECT_EQ(withClause(" map(tofrom : x)", "reduction(+:x)"), " map(tofrom : x) reduction(+:x)");
  EXPECT_EQ(withClause(" safelen(16) nowait", "safelen(4)"), " safelen(4) nowait");
}

TEST(Clause, ForJoinsTheDirectivesName) {
  EXPECT_THAT(patched("omp", {.text = "for"}, "#pragma omp parallel if(c)\n", "#"),
              ElementsAre("#pragma omp parallel for if(c)\n"));
}

TEST(Clause, ALoopInsideARegionGetsADirectiveOfItsOwn) {
  EXPECT_THAT(patched("omp", {.text = "for"}, "{\n  for (;;) {}\n}", "for"),
              ElementsAre("{\n  #pragma omp for\n  for (;;) {}\n}"));
}

TEST(Clause, MacrosAreLeftAlone) {
  EXPECT_THAT(patched("omp", {.text = "private(x)"}, "_Pragma(\"omp for\")", "_Pragma"), IsEmpty());
  EXPECT_THAT(patchesFor({}, {.at = {.inMacro = true}, .text = "private(x)"}, "#pragma omp for"), IsEmpty());
}

TEST(Atomic, APragmaGetsItsOwnLine) {
  EXPECT_THAT(
      patched("omp", {Kind::Atomic}, "void f() {\r\n#pragma omp for\r\n\tfor (;;)\r\n\t\th[k]++;\r\n}",
              "h[k]"),
      ElementsAre("void f() {\r\n#pragma omp for\r\n\tfor (;;)\r\n#pragma omp atomic\r\n\t\th[k]++;\r\n}"));
  EXPECT_THAT(patched("omp", {Kind::Atomic}, "void f() {\n  if (c) x += 1;\n}", "x"),
              ElementsAre("void f() {\n  if (c)\n    #pragma omp atomic\n    x += 1;\n}"));
}

std::string atomicCall(const std::string& statement) {
  const std::vector<std::string> texts =
      patched("cuda", {Kind::Atomic}, "void f() {" + statement + ";}", statement);
  return texts.empty() ? "" : texts[0].substr(10, texts[0].size() - 12);
}

TEST(Atomic, CudaUpdatesBecomeCalls) {
  EXPECT_EQ(atomicCall("*p += a * b"), "atomicAdd(p, a * b)");
  EXPECT_EQ(atomicCall("h[k] -= a - b"), "atomicAdd(&h[k], -(a - b))");
  EXPECT_EQ(atomicCall("(*p)++"), "atomicAdd(p, 1)");
  EXPECT_EQ(atomicCall("--s->n"), "atomicAdd(&s->n, -1)");
  EXPECT_EQ(atomicCall("h[k] = h[k] + a - b"), "atomicAdd(&h[k], a - b)");
  EXPECT_EQ(atomicCall("*p = max(v[k], *p)"), "atomicMax(p, v[k])");
  for (const char* other :
       {"*p++", "*p *= 2", "*p = *p + a >> 1", "*p = q + 1", "*p += 1, q = 2", "k = h[0]++"})
    EXPECT_EQ(atomicCall(other), "") << other;
}

TEST(CeilGrid, RoundsTheLastDivisionUp) {
  EXPECT_THAT(patched("cuda", {Kind::CeilGrid}, "g = (n / 2 / b.x);", "(n / 2 / b.x)"),
              ElementsAre("g = ((n / 2 + b.x - 1) / b.x);"));
}

std::string guarded(const std::string& body, llvm::StringRef access, const std::string& condition = "i < n") {
  const std::string start = "__global__ void k() {\n";
  const std::vector<std::string> texts =
      patched("cuda", {.kind = Kind::Guard, .text = condition}, start + body + "}", access);
  return texts.empty() ? "" : texts[0].substr(start.size(), texts[0].size() - start.size() - 1);
}

TEST(Guard, AStoreIsGuardedWhereItStands) {
  EXPECT_EQ(guarded("  a[i] = 0;\n  __syncthreads();\n", "a[i]"),
            "  if (i < n) a[i] = 0;\n  __syncthreads();\n");
  EXPECT_EQ(guarded("  if (c) a[i] = 0; else g();\n", "a[i]"),
            "  if (c) { if (i < n) a[i] = 0; } else g();\n");
  EXPECT_EQ(guarded("  a[i + 1] = b[i + 1];\n", "b[i + 1]", "i + 1 < n"),
            "  if (i + 1 < n) a[i + 1] = b[i + 1];\n");
  EXPECT_EQ(guarded("  s += a[i + 1];\n", "a[i + 1]", "i + 1 < n"), "  if (i + 1 < n) s += a[i + 1];\n");
}

TEST(Guard, ALoadTakesItsUsesAlong) {
  EXPECT_EQ(guarded("  T v = a[i];\n  b[i] = v;\n", "a[i]"),
            "  if (i >= n) return;\n  T v = a[i];\n  b[i] = v;\n");
  EXPECT_EQ(guarded("  for (;;) {\n    v = a[i];\n    g(v); // c\n  }\n", "a[i]"),
            "  for (;;) {\n    if (i < n) {\n      v = a[i];\n      g(v); // c\n    }\n  }\n");
}

TEST(Guard, SkipsNothingThatOtherCodeNeeds) {
  EXPECT_EQ(guarded("  T v = a[i];\n  __syncthreads();\n", "a[i]"), "");
  EXPECT_EQ(
      guarded("  T v = a[i];\n  g(v);\n}\nvoid g(T v) { h<1>(v); }\nvoid h(T v) { __shfl_sync(v);", "a[i]"),
      "");
  EXPECT_EQ(guarded("  tile[t] = a[i];\n  __syncthreads();\n", "a[i]"), "");
  EXPECT_EQ(guarded("  for (;;) {\n    block.sync();\n    v = a[i];\n  }\n", "a[i]"), "");
  EXPECT_EQ(guarded("  b[i] = a[i] + a[i + 1];\n", "a[i + 1]", "i + 1 < n"), "");
  EXPECT_EQ(guarded("  while (c) {\n    v = a[i];\n    if (v) break;\n  }\n", "a[i]"), "");
}

TEST(Guard, AWrongTestIsCorrected) {
  EXPECT_EQ(guarded("if (x < w || y < h) { k = x; a[k] = 0; }", "a[k]", ""),
            "if (x < w && y < h) { k = x; a[k] = 0; }");
  EXPECT_EQ(guarded("if (x >= w && (y >= h)) return; a[k] = 0;", "a[k]", ""),
            "if (x >= w || (y >= h)) return; a[k] = 0;");
  EXPECT_EQ(guarded("if (i <= n) a[i] = b[i];", "a[i]"), "if (i < n) a[i] = b[i];");
  EXPECT_EQ(guarded("if (i > n) { return; } a[i] = 0;", "a[i]"), "if (i >= n) { return; } a[i] = 0;");
  EXPECT_EQ(guarded("if (i <= n) { a[i] = 0; b[i] = 0; }", "a[i]"),
            "if (i <= n) { if (i < n) a[i] = 0; b[i] = 0; }");
  EXPECT_EQ(guarded("if (x < w || ready) a[k] = 0;", "a[k]", ""), "");
  EXPECT_EQ(guarded("if (x < w || y < h) a[k] = 0; else g();", "a[k]", ""), "");
}

std::string withCount(const std::string& host) {
  const std::vector<std::string> texts = patched(
      "cuda", {.kind = Kind::Guard, .variable = "i"},
      "__global__ void k(T* a, G g) { a[i] = 0; }\nvoid f(size_t n) { " + host + " }", "a[i]", "k<<<");
  return texts.empty() ? "" : texts[0];
}

TEST(Guard, TakesItsLengthFromTheLaunch) {
  EXPECT_EQ(withCount("k<<<UP(n, 64), 64>>>(p, q);"),
            "__global__ void k(T* a, G g, size_t n) { if (i < n) a[i] = 0; }\n"
            "void f(size_t n) { k<<<UP(n, 64), 64>>>(p, q, n); }");
  for (const std::string grid : {"int b = (q.cells + 63) / 64;", "dim3 b(q.cells / 64 + 1);"})
    EXPECT_THAT(withCount(grid + "k<<<b, 64>>>(p, q);"),
                testing::StartsWith("__global__ void k(T* a, G g) { if (i < g.cells) a[i] = 0; }"));
  for (const char* host :
       {"k<<<8, 64>>>(p, q);", "k<<<(2 * n + 63) / 64, 64>>>(p, q);",
        "int b = n / 64 + 1; n /= 2; k<<<b, 64>>>(p, q);", "int b = n / 64 + 1; b *= 2; k<<<b, 64>>>(p, q);",
        "k<<<UP(n, 64), 64>>>(p, q); k<<<1, 1>>>(p, q);"})
    EXPECT_EQ(withCount(host), "") << host;
}

TEST(Barrier, GoesBetweenTheAccessesOutsideTheirBranches) {
  EXPECT_THAT(patched("omp", {Kind::Barrier},
                      "void f() {\n#pragma omp master\n  x = 1;\n#pragma omp for\n  for (;;) g(x);\n}", "(x)",
                      "x = 1"),
              ElementsAre(testing::HasSubstr("x = 1;\n#pragma omp barrier\n#pragma omp for\n"),
                          testing::HasSubstr("{\n#pragma omp barrier\n#pragma omp master\n")));
  EXPECT_THAT(
      patched("cuda", {Kind::Barrier}, "void f() {\n  if (c) s[0] = 1; else g(s[1]);\n}", "s[0]", "s[1]"),
      IsEmpty());
}

TEST(Barrier, EndsTheBodyOfALoop) {
  EXPECT_THAT(
      patched("cuda", {Kind::Barrier}, "void f() {\n  for (;;) {\n    if (c) s[t] += s[u];\n  }\n}", "s[t]",
              "s[u]"),
      ElementsAre("void f() {\n  for (;;) {\n    if (c) s[t] += s[u];\n    __syncthreads();\n  }\n}"));
  EXPECT_THAT(patched("cuda", {.kind = Kind::Barrier, .text = "__syncwarp()"},
                      "void f() {\n  while (c)\n    s[t] += s[u];\n}", "s[t]", "s[u]"),
              ElementsAre("void f() {\n  while (c) {\n    s[t] += s[u];\n    __syncwarp();\n  }\n}"));
}

TEST(Patches, AnyTokensKeepTheirLineEndings) {
  constexpr std::array pieces{"{",        "}",
                              "(",        ")",
                              ";",        ";",
                              "if ",      "else ",
                              "for ",     "do ",
                              "while ",   "case ",
                              ":",        "x",
                              "[",        "]",
                              " = ",      " += ",
                              "/",        ",",
                              "\r\n",     "\r\n#pragma omp ",
                              "private",  "\r\n#if A\r\n",
                              "// c\r\n", "\"",
                              "<<<",      ">>>",
                              " || ",     " < "};
  for (unsigned seed = 0; seed < 20000; ++seed) {
    std::mt19937 random(seed);
    std::string source = "void f() {\r\n";
    for (unsigned count = random() % 25; count > 0; --count) source += pieces.at(random() % pieces.size());
    source += ";}";
    const auto place = [&] {
      return model::Location{.offset = static_cast<unsigned>(random() % source.size()),
                             .length = static_cast<unsigned>(random() % 9)};
    };
    const model::Remedy remedy{static_cast<Kind>(random() % 5), place(), place(), "x", "i < n"};
    for (const Patch& patch : patchesFor({.rule = seed % 2 == 0 ? "omp-rule" : "cuda-rule"}, remedy, source))
      ASSERT_EQ(llvm::StringRef(patch.text).count('\n'), llvm::StringRef(patch.text).count("\r\n")) << source;
  }
}

} // namespace
} // namespace parcheck::rewrite

#include "report/sample.h"

#include "support/locate.h"

namespace parcheck::test {
namespace {

using model::Verdict;

void addSweep(Scratch& scratch, model::Results& results) {
  const std::string source =
      "void sweep(double *wave, int len, int stride) {\n"
      "#pragma omp parallel for\n"
      "  for (int i = 0; i < len - 2; i += stride) // </script><img src=x onerror=alert(1)>\n"
      "    wave[i + 2] = wave[i + 1];\n"
      "}\n";
  const std::string file = scratch.write("src/wave, v2.c", source);
  const auto at = [&](llvm::StringRef text) { return locate(file, source, text); };
  results.findings.push_back(
      {.rule = "omp-stride-hazard",
       .message = "iterations conflict when 'stride' is 1",
       .location = at("wave[i + 2]"),
       .related = {{at("wave[i + 1]"), "i = 0 writes wave[2] and i = 1 reads it"}},
       .function = "sweep",
       .subject = "wave",
       .witness = {.values = {{"stride", 1}, {"len", 4}},
                   .touches = {{at("wave[i + 2]"), "iteration i = 0", {{"i", 0}}, "wave", 2, true},
                               {at("wave[i + 1]"), "iteration i = 1", {{"i", 1}}, "wave", 2, false}}},
       .safeWhen = "stride >= 2",
       .confirmation = model::Confirmation{model::Confirmation::Outcome::Confirmed,
                                           "cpu",
                                           "100% of the runs raced",
                                           {{1, "4.5", 1}, {4, "4.5", 2}, {4, "<b>3.0</b>", 6}}}});
  results.regions.push_back(
      {at("#pragma omp parallel for"), 4, "omp parallel for", "sweep", Verdict::Unsafe});
  results.files.push_back({file, ""});
}

void addKernels(Scratch& scratch, model::Results& results) {
  const std::string source = "__global__ void zero(float *out, int len) {\n"
                             "  int at = blockIdx.x * blockDim.x + threadIdx.x;\n"
                             "\t/* é */ out[at] = 0;\n"
                             "}\n"
                             "__global__ void call() { opaque(); }\n"
                             "__global__ void copy(int *a, int *b) { a[threadIdx.x] = b[threadIdx.x]; }\n";
  const std::string file = scratch.write("zero.cu", source);
  const auto at = [&](llvm::StringRef text) { return locate(file, source, text); };
  results.findings.push_back(
      {.rule = "cuda-missing-bounds-check",
       .severity = model::Severity::Error,
       .message = "'out[at]' is out of bounds",
       .location = at("out[at]"),
       .function = "zero",
       .subject = "out",
       .witness = {.touches = {{at("out[at]"), "thread 232 of block 3", {}, "out", 1000, true}},
                   .extent = 1000,
                   .launch = model::LaunchShape{{4, 1, 1}, {256, 1, 1}}},
       .fixes = {{"guard with 'if (at < len)'", {{file, at("out[at]").offset, 0, "if (at < len) "}}}}});
  results.regions.push_back({at("zero"), 4, "cuda kernel", "zero", Verdict::Unsafe});
  results.regions.push_back({at("call"),
                             5,
                             "cuda kernel",
                             "call",
                             Verdict::Unknown,
                             {},
                             {{at("opaque()"), "'opaque' has no body"}}});
  results.regions.push_back(
      {at("copy"), 6, "cuda kernel", "copy", Verdict::SafeIf, {{"no-overlap", "'a' and 'b' are apart"}}});
  results.files.push_back({file, ""});
}

} // namespace

report::Report sampleReport(Scratch& scratch) {
  report::Report report;
  addSweep(scratch, report.results);
  addKernels(scratch, report.results);
  report.results.files.push_back({scratch.path("broken.c"), "it does not parse\nbroken.c:1:1: expected ';'"});
  return report;
}

} // namespace parcheck::test

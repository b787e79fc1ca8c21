// A fault is found, and its repair proved, however the code is spelled and whatever `main` passes.
#include "support/run.h"
#include "support/scratch.h"

#include <gtest/gtest.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace parcheck {
namespace {

/// In the texts, `WRONG@RIGHT` marks the difference.
struct Case {
  std::string name;
  std::string rule;
  std::string head; ///< The clauses of a loop, or the grid of a launch.
  std::string body;
};

const std::vector<Case> loops{
    {"smooth", "omp-loop-carried-dependence", "", "out[i] = `out@in`[i + 1] + in[i];"},
    {"halve", "omp-loop-carried-dependence", "", "out[i `/@*` 2] = in[i];"},
    {"rows", "omp-loop-carried-dependence", "",
     "for (int j = 0; j `<=@<` len; j++) out[i * len + j] += in[j];"},
    {"mirror", "omp-loop-carried-dependence", "", "if (`true@2 * i < len - 1`) out[i] = out[len - 1 - i];"},
    {"total", "omp-missing-reduction", "`@reduction(+ : sum)`", "sum += in[i];"},
    {"peak", "omp-missing-reduction", "`@reduction(max : sum)`", "if (in[i] > sum) sum = in[i];"},
    {"product", "omp-reduction-misuse", "reduction(`+@*` : sum)", "sum *= in[i];"},
    {"square", "omp-shared-variable", "`@private(tmp)`", "tmp = in[i]; out[i] = tmp * tmp;"},
    {"scale", "omp-private-misuse", "`private@firstprivate`(tmp)", "out[i] = tmp * in[i];"},
    {"tally", "omp-data-race", "", "int j = in[i];\n`@#pragma omp atomic`\nout[j] += 1;"},
    {"both", "omp-data-race", "",
     "\n#pragma omp critical(one)\nout[0] += 1;\n#pragma omp critical(`two@one`)\nout[0] += in[i];"},
};

const std::string roundedUp = "(len + 127) / 128";
const std::vector<Case> kernels{
    {"copy", "cuda-missing-bounds-check", roundedUp, "`@if (i < len)` out[i] = in[i];"},
    {"past", "cuda-out-of-bounds", "len / 128 + 1", "if (i `<=@<` len) out[i] = in[i];"},
    {"slope", "cuda-out-of-bounds", "len / 128 + 1", "if (i `@+ 1` < len) out[i] = in[i + 1] - in[i];"},
    {"tail", "cuda-incomplete-coverage", "(len `@+ 127`) / 128", "if (i < len) out[i] = in[i];"},
    {"total", "cuda-data-race", roundedUp, "if (i < len) `out[0] += in[i]@atomicAdd(&out[0], in[i])`;"},
    {"flip", "cuda-data-race", roundedUp,
     "tmp[threadIdx.x] = i < len ? in[i] : 0; `@__syncthreads();` if (i < len) out[i] = tmp[127 - "
     "threadIdx.x];"},
    {"leave", "cuda-barrier-divergence", roundedUp,
     "`if (i >= len) return;@` __syncthreads(); if (i < len) out[i] = in[i];"},
};

std::string replaced(std::string text, const std::string& pattern, const char* replacement) {
  const llvm::Regex regex(pattern);
  while (regex.match(text)) text = regex.sub(replacement, text);
  return text;
}

std::string withPointers(const std::string& body) {
  return replaced(body, "(out|in|tmp)\\[([^][]*)\\]", "(*(\\1 + (\\2)))");
}

std::string renamed(std::string text) {
  for (const auto& [from, to] : std::map<std::string, std::string>{{"out", "q"},
                                                                   {"in", "zeta"},
                                                                   {"i", "cell"},
                                                                   {"j", "w"},
                                                                   {"len", "t"},
                                                                   {"sum", "x"},
                                                                   {"tmp", "acc"}})
    text = replaced(text, "([^[:alnum:]_])" + from + "([^[:alnum:]_])", ("\\1" + to + "\\2").c_str());
  return text;
}

/// The function `name(out, in, len)`, with whatever it needs before it.
std::string loopFunction(const Case& fault, const std::string& name, const std::string& style) {
  const std::string parameters = "(float* out, const float* in, int len, int i, float& sum, float& tmp)";
  std::string before;
  std::string inside;
  std::string body = style == "pointers" ? withPointers(fault.body) : fault.body;
  if (style == "helper") {
    before = "static void " + name + "_step" + parameters + " {\n" + body + "\n}\n";
    body = name + "_step(out, in, len, i, sum, tmp);";
  } else if (style == "lambda") {
    inside = "auto step = [&](int i, float& sum, float& tmp) {\n" + body + "\n};\n";
    body = "step(i, sum, tmp);";
  } else if (style == "members") {
    before = "struct " + name + "_state { float* out; const float* in; int len;\n" +
             "void operator()(int i, float& sum, float& tmp) const {\n" + body + "\n} };\n";
    inside = name + "_state step{out, in, len};\n";
    body = "step(i, sum, tmp);";
  }
  return before + "float " + name + "(float* out, const float* in, int len) {\nfloat sum = 1, tmp = 2;\n" +
         inside + "#pragma omp parallel for " + fault.head + "\nfor (int i = 0; i < len; i++) {\n" + body +
         "\n}\nreturn sum;\n}\n";
}

std::string kernelFunction(const Case& fault, const std::string& name, const std::string& style) {
  std::string before;
  std::string body = style == "pointers" ? withPointers(fault.body) : fault.body;
  if (style == "helper") {
    before = "__device__ void " + name +
             "_step(float* out, const float* in, int len, int i, float* tmp) {\n" + body + "\n}\n";
    body = name + "_step(out, in, len, i, tmp);";
  } else if (style == "lambda") {
    body = "auto step = [&] {\n" + body + "\n};\nstep();";
  } else if (style == "members") {
    before = "struct " + name + "_state { float* out; const float* in; int len;\n" +
             "__device__ void operator()(int i, float* tmp) const {\n" + body + "\n} };\n";
    body = name + "_state{out, in, len}(i, tmp);";
  }
  return before + "__global__ void " + name + "_kernel(float* out, const float* in, int len) {\n" +
         "__shared__ float tmp[128];\nint i = blockIdx.x * blockDim.x + threadIdx.x;\n" + body +
         "\n}\nvoid " + name + "(float* host, const float*, int len) {\nfloat *out, *in;\n" +
         "cudaMalloc(&out, len * sizeof(float));\ncudaMalloc(&in, len * sizeof(float));\n" + name +
         "_kernel<<<" + fault.head + ", 128>>>(out, in, len);\n" +
         "cudaMemcpy(host, out, len * sizeof(float), cudaMemcpyDeviceToHost);\n}\n";
}

/// What `main` passes as the length; 0 for a file without `main`.
class Styles : public testing::TestWithParam<int> {
protected:
  void check(const std::string& file, const std::vector<Case>& cases, decltype(loopFunction) write) {
    std::string source;
    std::string calls;
    std::map<std::string, std::string> expected;
    for (const Case& fault : cases)
      for (const std::string style : {"plain", "pointers", "helper", "lambda", "members", "renamed"})
        for (const bool wrong : {true, false}) {
          const std::string name = fault.name + "_" + style + (wrong ? "_wrong" : "_right");
          const std::string text =
              replaced(write(fault, name, style), "`([^`@]*)@([^`@]*)`", wrong ? "\\1" : "\\2");
          source += style == "renamed" ? renamed(text) : text;
          calls += llvm::formatv("if (choice == {0}) {1}(a, b, {2});\n", expected.size(), name, GetParam());
          expected[name] = wrong ? fault.rule : "proved";
        }
    if (GetParam() != 0)
      source += "void fill(float*);\nint main(int choice, char**) {\n"
                "float *a = new float[1 << 22], *b = new float[1 << 22];\nfill(a);\nfill(b);\n" +
                calls + "}\n";

    test::Scratch scratch;
    const test::Outcome run = test::runParcheck({"--format=json", "--no-fixes", scratch.write(file, source)});
    ASSERT_EQ(run.status, 1) << run;
    const llvm::json::Value report = llvm::cantFail(llvm::json::parse(run.out));
    std::map<std::string, std::string> found;
    const auto collect = [&](const char* list, const char* field) {
      for (const llvm::json::Value& item : *report.getAsObject()->getArray(list)) {
        llvm::StringRef function = *item.getAsObject()->getString("function");
        function.consume_back("_kernel");
        const llvm::StringRef value = *item.getAsObject()->getString(field);
        if (value != "unsafe") found[function.str()] += value.starts_with("safe") ? "proved" : value;
      }
    };
    collect("regions", "verdict");
    collect("findings", "rule");
    for (const auto& [name, outcome] : expected) EXPECT_EQ(found[name], outcome) << name;
  }
};

TEST_P(Styles, OfLoops) { check("loops.cpp", loops, loopFunction); }
TEST_P(Styles, OfKernels) { check("kernels.cu", kernels, kernelFunction); }

INSTANTIATE_TEST_SUITE_P(Lengths, Styles, testing::Values(0, 1000, 1024), testing::PrintToStringParamName());

} // namespace
} // namespace parcheck

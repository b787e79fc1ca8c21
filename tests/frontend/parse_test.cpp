#include "frontend/dialect.h"
#include "frontend/loading.h"

namespace parcheck::frontend {
namespace {

using Parsing = Loading;
using testing::ElementsAre;

TEST_F(Parsing, OpenMpIsOnWithItsHeader) {
  EXPECT_THAT(
      loadText(
          "a.c",
          "#include <omp.h>\n#ifdef _OPENMP\nint withOpenMp(void) { return omp_get_thread_num(); }\n#endif"),
      isUnitWith("withOpenMp"));
}

TEST_F(Parsing, EveryVersionOfOpenMpParses) {
  for (const std::string directive :
       {"#pragma omp simd linear(val(j): 1)", "#pragma omp simd linear(j: step(1))",
        "#pragma omp parallel for reduction(-: j)", "#pragma omp reverse"})
    EXPECT_THAT(loadText("a.c", "void f(int j) {\n" + directive + "\nfor (int i = 0; i < 9; ++i) j += 1; }"),
                isUnit());
  EXPECT_THAT(loadText("a.c", "int x;\n#pragma omp declare target \\\n  to(x)\n"), isUnit());
}

TEST_F(Parsing, OpenAccIsReadWithoutHidingOpenMp) {
  const std::string loop =
      "void f(int* a) {\n#pragma acc parallel loop\nfor (int i = 0; i < 9; ++i) a[i] = 0; }\n";
  const std::string guarded =
      "#ifdef _OPENACC\nvoid accOnly(void) {}\n#else\nvoid ompOnly(void) {}\n#endif\n";
  EXPECT_THAT(loadText("a.c", "#include <openacc.h>\n" + loop + guarded), isUnitWith("accOnly"));
  EXPECT_THAT(loadText("a.c", loop + guarded + "void g(void) {\n#pragma omp barrier\n}"),
              isUnitWith("ompOnly"));
  scratch.write("bad.h", "void f(void) {\n#pragma acc parallel nonsense\n{} }");
  EXPECT_THAT(loadText("a.c", "#include \"bad.h\""), isErrorWith("nonsense"));
}

TEST_F(Parsing, WhatOtherCompilersAcceptParses) {
  EXPECT_THAT(loadText("old.c", "static n; f(a) int a; { int* p = a; char* q = p; undeclared(q); return; }"),
              isUnit());
  EXPECT_THAT(loadText("new.c", "bool f(void) { return nullptr == (void*)0; }"), isUnit());
  EXPECT_THAT(loadText("old.cpp", "void f(int n) throw(int) { register int i = n; char c[] = {i}; }"),
              isUnit());
  EXPECT_THAT(loadText("new.cpp", "template <class T> concept Any = true; void f(Any auto) {}"), isUnit());
  EXPECT_THAT(loadText("c.h", "static int f(int class) { return class; }"), isUnit());
  flags = {"-march=known-to-gcc-alone"};
  EXPECT_THAT(loadOne("old.c"), isUnit());
}

TEST_F(Parsing, MpiHeaderIsSuppliedUnlessTheFlagsHaveOne) {
  const std::string text =
      "#include <mpi.h>\nstatic MPI_Comm c = MPI_COMM_WORLD;\n"
      "void f(int* x) { MPI_Recv(x, 1, MPI_INT, MPI_ANY_SOURCE, 0, c, MPI_STATUS_IGNORE); }";
  EXPECT_THAT(loadText("a.c", text), isUnit());
  EXPECT_THAT(loadText("a.cpp", text), isUnit());
  scratch.write("theirs/mpi.h", "#error their own");
  flags = {"-I" + scratch.path("theirs")};
  EXPECT_THAT(loadOne("a.c"), isErrorWith("their own"));
}

constexpr const char* cudaProgram = R"(
struct Point { __device__ Point() : x(1) {} float x; };
int onHost();
inline __host__ __device__ int anywhere() { return onHost(); }
__device__ int lane() { int id; asm("mov.u32 %0, %laneid;" : "=r"(id)); return id + anywhere(); }
#if __CUDA_ARCH__ >= 700 && defined(_OPENMP) && defined(__NVCC__)
__host__ __device__ void onNewDevices(int* p) { atomicAdd(p, 1); }
#endif
template <int N> __global__ void k(float* p) {
  __shared__ Point tile[N];
  extern __shared__ float rest[];
  __stcs(p + threadIdx.x, tile[0].x + rest[0]);
}
void launch(float* p, int n) {
#pragma omp parallel
  k<4><<<min(n, 8), max(n, 1)>>>(p);
  [&] { k<8><<<1, 1>>>(p); }();
  cudaThreadSynchronize();
})";

TEST_F(Parsing, CudaShowsLaunchesAndDeviceCodeWithTheBuiltInHeaders) {
  EXPECT_THAT(loadText("a.cu", std::string(cudaProgram) + "\n#ifndef PARCHECK_DEVICE\n#error\n#endif"),
              isUnitWith("onNewDevices"));
  flags = {"-arch=sm_60"};
  EXPECT_THAT(loadText("a.cu", "#if __CUDA_ARCH__ == 600\nvoid onOldDevices() {}\n#endif"),
              isUnitWith("onOldDevices"));
}

TEST_F(Parsing, CudaThatNeedsMoreGetsTheToolkit) {
  if (findToolkit({}).empty()) GTEST_SKIP() << "no CUDA Toolkit";
  EXPECT_THAT(loadText("a.cu", "#ifdef PARCHECK_DEVICE\n#error\n#endif\n" + std::string(cudaProgram)),
              isUnitWith("onNewDevices"));
}

TEST_F(Parsing, AFailedAssertEndsTheThreadWithEitherHeaders) {
  const std::string text = "#include <assert.h>\n__global__ void k(int n) { assert(n > 0); }";
  EXPECT_THAT(loadText("a.cu", text), isUnitWith("stop"));
  EXPECT_THAT(loadText("a.cu", text, {.fullParse = true}), isUnitWith("stop"));
}

TEST_F(Parsing, KernelsInAHeaderMakeAFileCuda) {
  scratch.write("k.h", "__global__ void k(int* p) { p[threadIdx.x] = 0; }");
  const std::string rest = "#include \"k.h\"\n#ifdef __CUDA__\nvoid readAsCuda() {}\n#endif";
  EXPECT_THAT(loadText("a.cpp", rest), isUnitWith("readAsCuda"));
  EXPECT_THAT(loadText("a.cpp", "#include <cuda_runtime.h>\n" + rest), isUnitWith("readAsCuda"));
}

TEST_F(Parsing, ErrorsNameTheCause) {
  EXPECT_THAT(loadText("a.c", "#include \"gone.h\""),
              isErrorWith("'gone.h' file not found; give its folder"));
  // The first error under C++17 would be the concept.
  EXPECT_THAT(loadText("a.cpp", "template <class T> concept Any = true;\nint x = y;"),
              isErrorWith("a.cpp:2:9: error: use of undeclared identifier 'y'"));
  EXPECT_THAT(loadText("a.c", std::string("\xFF\xFEi\0n\0t\0", 8)), isErrorWith("UTF-16"));
  EXPECT_THAT(loadText("a.c", "#include \"a.c\""), isErrorWith("nested too deeply"));
}

TEST_F(Parsing, AClauseThatWouldStallClangIsAnError) {
  EXPECT_THAT(loadText("a.c", "void f(int x) {\n#pragma omp task transparent(x)\n;\n}"),
              isErrorWith("cannot read the OpenMP clause 'transparent'"));
  EXPECT_THAT(
      loadText(
          "a.c",
          "#pragma omp declare simd notinbranch\nvoid f(int link) {\n#pragma omp task shared(link)\n;\n}"),
      isUnitWith("f"));
}

TEST_F(Parsing, ACrashInClangCostsOneFile) {
  scratch.write("a.c", "#pragma clang __debug crash\n");
  scratch.write("b.c", "void survivor(void) {}");
  EXPECT_THAT(loadAll({"a.c", "b.c"}, {.jobs = 2}),
              ElementsAre(isErrorWith("the parser"), isUnitWith("survivor")));
}

TEST_F(Parsing, ReplacementsStandInForFilesAndLeaveTheCacheAlone) {
  const std::string header = scratch.write("a.h", "inline void inHeader() {}");
  const std::string file = scratch.write("a.cpp", "#include \"a.h\"\nvoid inFile() { inHeader(); }");
  const std::string original = loadOne("a.cpp");
  EXPECT_THAT(loadOne("a.cpp", {.replacements = {{file, "#include \"a.h\"\nvoid patched() {}"}}}),
              isUnitWith("patched"));
  EXPECT_THAT(loadOne("a.cpp", {.replacements = {{header, "#error patched"}}}), isErrorWith("patched"));
  EXPECT_EQ(loadOne("a.cpp"), original);
}

} // namespace
} // namespace parcheck::frontend

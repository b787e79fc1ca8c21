// Each case runs in the emulator, and on a GPU where there is one.
#include "harness.h"
#include "runtime/backends/backends.h"

namespace parcheck::test {
namespace {

using runtime::Device;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class Cuda : public Harness, public testing::WithParamInterface<Device> {
protected:
  void SetUp() override {
    options.device = GetParam();
    if (GetParam() == Device::Gpu && !runtime::hasGpu()) GTEST_SKIP() << "there is no NVIDIA GPU with nvcc";
  }
};

INSTANTIATE_TEST_SUITE_P(Devices, Cuda, testing::Values(Device::Cpu, Device::Gpu),
                         [](const auto& each) { return each.param == Device::Cpu ? "Emulator" : "Gpu"; });

/// The kernel gets 1000 zeroed integers.
std::string program(const std::string& body, const std::string& launch = "k<<<4, 250>>>(a);") {
  return "#include <assert.h>\n__global__ void k(int* a) { /*region*/\nconst int t = threadIdx.x, i = "
         "blockIdx.x * blockDim.x + t;\n" +
         body + "\n} /*end*/\nint main() {\nint* a;\ncudaMalloc(&a, 4000);\ncudaMemset(a, 0, 4000);\n" +
         launch + "\nreturn cudaDeviceSynchronize();\n}\n";
}

TEST_P(Cuda, AnOverrunNamesItsIndexAndExtent) {
  given("k.cu", program("a[i + 1] = t; /*fault*/"));
  claim("cuda-out-of-bounds");
  EXPECT_THAT(
      outcomes(),
      AllOf(StartsWith("fault cuda-out-of-bounds confirmed"),
            HasSubstr("thread 249 of block 3 wrote element 1000 of a buffer, which holds 1000 elements")));
  EXPECT_EQ(results.findings[0].confirmation->device, GetParam() == Device::Cpu ? "cpu" : "gpu");
}

TEST_P(Cuda, SeesAnOverrunOfALocalArray) {
  given("k.cu", program("int local[2][4] = {};\na[i] = local[0][t % 5]; /*fault*/"));
  EXPECT_THAT(outcomes(), AllOf(StartsWith("fault cuda-out-of-bounds confirmed"), HasSubstr("index 4")));
}

TEST_P(Cuda, SeesARaceBetweenTheFirstBlockAndTheLast) {
  given("k.cu", program("if (i == 0) a[0] = 1;\n__syncthreads();\nif (i == 299999) a[1] = a[0]; /*fault*/",
                        "k<<<1200, 250>>>(a);"));
  claim("cuda-data-race");
  EXPECT_THAT(outcomes(), AllOf(HasSubstr(" confirmed"), HasSubstr("thread 249 of block 1199")));
}

TEST_P(Cuda, SeesABarrierMissingAtTheEndOfALoop) {
  given("k.cu", program(R"(
__shared__ int tile[250];
for (int round = 0; round < 2; ++round) {
  tile[t] = round + i; /*fault*/
  __syncthreads();
  a[i] += tile[249 - t];
})"));
  claim("cuda-data-race");
  EXPECT_THAT(outcomes(), HasSubstr(" confirmed"));
}

TEST_P(Cuda, ConfirmsNothingInACorrectKernel) {
  given("k.cu", program(R"(
__shared__ char tile[250], spare;
for (int round = 0; round < 2; ++round) {
  tile[t] = round + i; /*fault*/
  __syncthreads();
  a[i] += tile[249 - t];
  __syncthreads();
})"));
  claim("cuda-data-race");
  claim("cuda-out-of-bounds");
  claim("cuda-incomplete-coverage");
  claim("cuda-barrier-divergence");
  claim("cuda-host-pointer");
  EXPECT_THAT(outcomes(), testing::MatchesRegex("(fault [a-z-]+ not-reproduced[^(\n]*\n){5}"));
}

TEST_P(Cuda, SeesThreadsAtDifferentBarriers) {
  given("k.cu", program("if (t % 2)\n__syncthreads(); /*fault*/\nelse\n__syncthreads();"));
  claim("cuda-barrier-divergence");
  EXPECT_THAT(outcomes(), AllOf(HasSubstr(" confirmed"), HasSubstr("different")));
}

TEST_P(Cuda, SeesAReturnBeforeABarrier) {
  given("k.cu", program("if (i >= 990) return;\n__syncthreads(); /*fault*/"));
  claim("cuda-barrier-divergence");
  EXPECT_THAT(outcomes(), AllOf(HasSubstr(" confirmed"), HasSubstr("block 3")));
}

TEST_P(Cuda, SeesAStoreRaceWithAnAtomicInDynamicSharedMemory) {
  given("k.cu", program("extern __shared__ int bins[];\nbins[t] = 0; atomicAdd(&bins[a[i]], 1); /*fault*/",
                        "k<<<4, 250, 1000>>>(a);"));
  claim("cuda-data-race");
  EXPECT_THAT(outcomes(), AllOf(HasSubstr(" confirmed"), HasSubstr("atomically updated")));
}

TEST_P(Cuda, StoresOfOneValueMakeNoFinding) {
  given("k.cu", program("a[0] = 1;"));
  EXPECT_EQ(outcomes(), "");
}

TEST_P(Cuda, TheReadBeforeACompareAndSwapMakesNoFinding) {
  given("k.cu", program("for (int old = a[0], seen = -1; seen != old;) { seen = old; old = atomicCAS(a, "
                        "seen, max(seen, i)); }"));
  EXPECT_EQ(outcomes(), "");
}

TEST_P(Cuda, SeesARefusedLaunchInAMacro) {
  given("k.cu",
        "#define GO(name, n) if (n) name<<<1, \\\n n>>>\n" + program("", "GO(::k, 2000)(a); /*fault*/"));
  claim("cuda-invalid-launch");
  EXPECT_THAT(outcomes(), HasSubstr("the launch failed"));
}

TEST_P(Cuda, SeesATailLeftOut) {
  given("k.cu", program("a[i] = 1;", "k<<<1000 / 256, 256>>>(a); /*fault*/"));
  claim("cuda-incomplete-coverage");
  EXPECT_THAT(outcomes(), AllOf(HasSubstr("the launch never wrote"), HasSubstr("768")));
}

TEST_P(Cuda, SeesAHostPointer) {
  given("k.cu", program("a[i] = 1;", "k<<<1, 32>>>(new int[32]); /*fault*/"));
  claim("cuda-host-pointer");
  EXPECT_THAT(outcomes(), HasSubstr(" confirmed"));
}

TEST_P(Cuda, DrivesAKernelThatHasNoLaunch) {
  given("k.cu", R"(
template <class T> __global__ void scale(T* out, const T* in, int n) { /*region*/
  out[blockIdx.x * blockDim.x + threadIdx.x] = 2 * in[threadIdx.x]; /*fault*/
})");
  model::Witness& witness = claim("cuda-missing-bounds-check", "scale", {{"n", 33}}).witness;
  witness.touches = {{.location = results.findings[0].location, .object = "out"}};
  witness.extent = 33;
  witness.launch = {{2, 1, 1}, {32, 1, 1}};
  EXPECT_THAT(
      outcomes(),
      AllOf(HasSubstr("confirmed: in a driver that launches scale<T><<<(2, 1, 1), (32, 1, 1)>>> with n = 33"),
            HasSubstr("holds 33 elements")));
}

TEST_P(Cuda, ADriversSpareRoomIsNoTailLeftOut) {
  given("k.cu", R"(
__global__ void clear(int* a, int n) { /*region*/
  if (blockIdx.x * 32 + threadIdx.x < n) a[blockIdx.x * 32 + threadIdx.x] = 0;
} /*end*/
void run(int* a, int n) { clear<<<(n + 31) / 32, 32>>>(a, n); /*fault*/ })");
  claim("cuda-incomplete-coverage", "run", {{"n", 33}}).witness.touches = {{.object = "a", .element = 32}};
  EXPECT_THAT(outcomes(), HasSubstr(" not-reproduced"));
}

// The GPU shows that the emulator's answers here are a device's.
TEST_P(Cuda, CollectivesComputeWhatADeviceDoes) {
  given("k.cu", R"(
#include <assert.h>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;
__device__ unsigned tickets, lock, guarded;
__constant__ float weight[2];
template <class T> __device__ __noinline__ T* scratch() {
  extern __shared__ __align__(8) unsigned char bytes[];
  return (T*)bytes;
}
__global__ void k(int* sums, float2 pair) { /*region*/
  const int t = threadIdx.x, lane = t % 32;
  pair.x += t;
  assert(pair.x == 1 + t && __half2float(__float2half(weight[1]) * __float2half(2)) == 5);
  assert(__shfl_down_sync(~0u, t, 3, 8) == (t % 8 < 5 ? t + 3 : t) && __shfl_up_sync(~0u, t, 1) == t - (lane > 0));
  assert(__shfl_xor_sync(~0u, 0.5 * t, 1) == 0.5 * (t ^ 1) && __shfl_sync(~0u, t, 2) == t - lane + 2);
  assert(__ballot_sync(~0u, lane < 4) == 15 && __syncthreads_count(t % 2) == 32);
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  assert(cg::reduce(tile, lane % 16, cg::plus<int>()) == 120 && cg::exclusive_scan(tile, 1) == t % 16);
  int* cells = scratch<int>();
  cells[t] = t + 100 * blockIdx.x;
  __syncwarp();
  assert(cells[t ^ 1] % 100 == (t ^ 1));
  if (t == 0) {
    while (atomicCAS(&lock, 0, 1) != 0) {}
    __threadfence();
    ++guarded;
    __threadfence();
    atomicExch(&lock, 0);
    sums[blockIdx.x] = blockIdx.x;
  }
  atomicInc(&tickets, 99);
  cg::this_grid().sync();
  assert(tickets == 92 && guarded == 3 && sums[(blockIdx.x + 1) % 3] == (blockIdx.x + 1) % 3);
  assert(cells[63 - t] == 63 - t + 100 * blockIdx.x);
}
int main() {
  int* sums;
  float2 pair = {1, 2.5f};
  cudaMalloc(&sums, 12);
  cudaMemcpyToSymbol(weight, &pair, sizeof pair);
  void* arguments[] = {&sums, &pair};
  assert(cudaLaunchCooperativeKernel((void*)k, 3, 64, arguments, 256) == cudaSuccess);
  assert(cudaDeviceSynchronize() == cudaSuccess);
  return 42;
})");
  EXPECT_EQ(outcomes(), "");
  EXPECT_THAT(results.regions[0].details, testing::Contains(HasSubstr("exited with status 42")));
}

using Emulator = Harness;

TEST_F(Emulator, FreshAndReusedFibersMeetAtOneBarrier) {
  given("k.cu", program("__syncthreads();", "k<<<1, 8>>>(a); k<<<2, 64>>>(a);"));
  EXPECT_EQ(outcomes(), "");
}

TEST_F(Emulator, SeesAnOverrunOfSharedMemoryThroughAPointer) {
  given("k.cu", program("extern __shared__ int tile[];\nint* row = tile + 1;\nrow[t] = 1; /*fault*/",
                        "k<<<1, 8, 32>>>(a);"));
  EXPECT_THAT(outcomes(), AllOf(StartsWith("fault cuda-out-of-bounds"),
                                HasSubstr("element 8 of 'tile', which holds 8 elements")));
}

TEST_F(Emulator, ReachesTheWitnessOfAHugeGridFirst) {
  given("k.cu", program("a[i % 2 * 0] = (int)blockIdx.x * 1024 > 0; /*fault*/", "k<<<3000000, 1024>>>(a);"));
  claim("cuda-index-overflow").witness.touches = {{.ids = {{"blockIdx.x", 2097152}}}};
  EXPECT_THAT(outcomes(), AllOf(HasSubstr(" confirmed"), HasSubstr("of block 2097152")));
}

TEST_F(Emulator, SkipsBlocksWhereTheWholeGridTakesTooLong) {
  given("k.cu",
        program("if (blockIdx.x == gridDim.x - 1) a[1000] = 1; /*fault*/", "k<<<2000000000, 64>>>(a);"));
  options.seconds = 1;
  claim("cuda-out-of-bounds");
  EXPECT_THAT(outcomes(), HasSubstr("confirmed: in the program, run with only the witness's blocks"));
}

TEST_F(Emulator, SaysWhatItCannotRun) {
  given("k.cu", program("a[i] = tex1Dfetch<int>(0, i); /*fault*/"));
  claim("cuda-data-race");
  EXPECT_THAT(outcomes(), AllOf(HasSubstr("not-run"), HasSubstr("tex1Dfetch"), HasSubstr("--device=gpu")));
}

} // namespace
} // namespace parcheck::test

#include "model/rules.h"

namespace parcheck::model {

std::span<const std::string_view> ruleNames() {
  static constexpr std::string_view names[] = {
      "omp-loop-carried-dependence",
      "omp-stride-hazard",
      "omp-shared-variable",
      "omp-missing-reduction",
      "omp-reduction-misuse",
      "omp-private-misuse",
      "omp-data-race",
      "omp-missing-worksharing",
      "omp-barrier-divergence",
      "omp-lock-misuse",
      "omp-escaping-exception",
      "omp-target-mapping",
      "cuda-missing-bounds-check",
      "cuda-out-of-bounds",
      "cuda-invalid-launch",
      "cuda-incomplete-coverage",
      "cuda-index-overflow",
      "cuda-host-pointer",
      "cuda-data-race",
      "cuda-barrier-divergence",
      "acc-loop-carried-dependence",
      "acc-stride-hazard",
      "acc-shared-variable",
      "acc-missing-reduction",
      "acc-reduction-misuse",
      "acc-private-misuse",
      "acc-data-race",
      "acc-missing-worksharing",
      "acc-target-mapping",
      "sycl-accessor-mode",
      "sycl-nd-range",
      "sycl-out-of-bounds",
      "sycl-incomplete-coverage",
      "sycl-host-pointer",
      "sycl-data-race",
      "sycl-barrier-divergence",
      "perf-false-sharing",
      "perf-fork-join",
      "perf-strided-access",
      "perf-load-imbalance",
      "perf-uncoalesced-access",
      "perf-bank-conflict",
      "perf-warp-divergence",
      "perf-occupancy",
      "perf-accessor-mode",
  };
  return names;
}

} // namespace parcheck::model

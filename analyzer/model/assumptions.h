// The closed list of conditions under which a region may be called safe. docs/assumptions.md explains each.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace parcheck::model {

enum class Convention : std::uint8_t {
  DistinctPointers,
  DistinctRows,
  LeadingDimension,
  AscendingOffsets,
  Permutation,
  SizesFit,
  CallersInView,
  UnusedAxes,
  LaunchFits,
  ExactGrid,
  BufferCovers,
  IndicesInRange,
  SameValueStores,
  RankCounts,
  SameArguments,
  TripsAlike,
  ArrivalOrder,
  DefaultSchedule,
  RetriedReads,
  OverridesInView,
  WholeVectors,
};

inline constexpr auto conventionNames = std::to_array<std::string_view>(
    {"distinct-pointers", "distinct-rows",    "leading-dimension", "ascending-offsets", "permutation",
     "sizes-fit",         "callers-in-view",  "unused-axes",       "launch-fits",       "exact-grid",
     "buffer-covers",     "indices-in-range", "same-value-stores", "rank-counts",       "same-arguments",
     "trips-alike",       "arrival-order",    "default-schedule",  "retried-reads",     "overrides-in-view",
     "whole-vectors"});

} // namespace parcheck::model

// Groups the accesses to one object, so that one question can clear many pairs of them.
#pragma once

#include "checks/region_check.h"

namespace parcheck::checks {

/// Accesses that differ only in an offset that all instances share, in which of several alike loops they are
/// made, and in conditions that do not place them.
class Cluster {
public:
  struct Member {
    const Access* access;
    Term inRows;
    Term plane;            ///< The part of its offset that is neither constant nor an instance's own.
    bool confined = false; ///< The cluster stands for its whole row.
  };
  using Members = llvm::ArrayRef<Member>;

  explicit Cluster(Access shape) : shape_(std::move(shape)) {}

  bool writes() const { return shape_.writes(); }
  /// An access that touches all that these members touch, whenever one of them does.
  Access hull(Members some) const;
  /// Splits at the widest gap between offsets, or else in the middle.
  static std::pair<Members, Members> halves(Members some);

  std::vector<Member> members; ///< By offset.

private:
  Access shape_;
};

class Clusterer {
public:
  explicit Clusterer(RegionCheck& check) : check_(check) {}

  std::vector<Cluster> operator()(llvm::ArrayRef<const Access*> accesses);

private:
  Access shapeOf(const Access& access);
  /// The row that holds an access whose column has no closed form, if it is proved to stay in one.
  std::optional<Access> wholeRowOf(const Access& access);

  RegionCheck& check_;
  TermList counters_; ///< For each depth of loops, the counter that stands for all at that depth.
  Term column_;
  std::map<const Scope*, model::Substitution> renamings_;
};

/// Equal for accesses that differ in nothing that bears on a race.
std::vector<std::uintptr_t> signature(const Access& access);

} // namespace parcheck::checks

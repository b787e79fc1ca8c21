// Tables of pointers that the code in view fills. Memory forgets which entry holds what, and the checks then
// assume that each entry leads to a row of its own. This keeps what speaks against that.
#pragma once

#include "exec/memory.h"

namespace parcheck::exec {

class Rows {
public:
  explicit Rows(model::Run& run) : run_(run) {}

  /// `value` replaces `previous` in `table` at an offset that is not constant, on each trip or instance of
  /// `repeated`, if that is not null.
  void store(const Slot& table, Term previous, Term value, const model::Scope* repeated);
  /// A loop leaves `pointer` approximated, though a trip may set it to `value`.
  void leave(Term pointer, Term value, const model::Scope* loop);
  std::size_t size() const { return stores_.size(); }
  void truncate(std::size_t size) { stores_.resize(size); }
  /// Adds a gap for each table whose rows may meet each other, or something else that the region uses.
  void doubt(model::Region& region) const;
  /// Notes the rows that a kernel uses and the host's own allocator made.
  void findHostRows(const model::Region& region) const;

private:
  struct Stored {
    Slot table; ///< Or, with no type, an approximated pointer.
    Term previous;
    Term value;
    bool fresh = false;    ///< The row was made for this entry.
    bool separate = false; ///< Each entry gets another address.
  };

  bool isFresh(const model::Target& row, const model::Scope* repeated) const;

  model::Run& run_;
  std::vector<Stored> stores_;
};

} // namespace parcheck::exec

// All the code that an execution of one entry point can read, and its findings as bytes that suit just that.
#pragma once

#include "checks/root_check.h"

#include <llvm/ADT/MapVector.h>

namespace parcheck::checks {

/// What each routine is, and which others it names. Made once for a program.
class Digests {
public:
  struct Entry {
    std::string digest;
    std::vector<const ir::Routine*> named;
  };

  Digests(const ir::Program& program, llvm::ArrayRef<const ir::Routine*> roots);
  const Entry& of(const ir::Routine* routine) const { return entries_.find(routine)->second; }

private:
  llvm::DenseMap<const ir::Routine*, Entry> entries_;
};

class Closure {
public:
  Closure(const Digests& digests, const ir::Routine& root);

  /// Changes with anything in the closure, and with what `choice` says of each of its routines.
  std::string key(llvm::function_ref<std::string(const ir::Routine&)> choice) const;
  std::string encode(const Findings& findings) const;
  /// Gives nothing for damaged bytes.
  std::optional<Findings> decode(std::string_view bytes) const;

private:
  const Digests& digests_;
  llvm::MapVector<const ir::Routine*, std::size_t> numbers_; ///< From 1, the root first.
};

} // namespace parcheck::checks

// The classes of the objects that were built in view, which settle their virtual calls. This is kept apart
// from memory, since no call or loop changes the class of an object.
#pragma once

#include "exec/memory.h"

namespace parcheck::exec {

class Classes {
public:
  /// One method that a virtual call may reach.
  struct Choice {
    Term condition; ///< Null where it is not known.
    const ir::Routine* routine = nullptr;
    Term object; ///< Its `this`.
  };

  void set(Term address, const ir::Unit& unit, std::int64_t index);
  /// Empty unless the class of each object that `address` may lead to is known, and its overrider in view.
  std::vector<Choice> find(const ir::Program& program, Term address, llvm::StringRef method) const;

private:
  struct Built {
    Slot place;
    const ir::Unit* unit = nullptr;
    std::int64_t index = 0;

    bool operator==(const Built&) const = default;
  };

  llvm::DenseMap<Term, llvm::SmallVector<Built, 1>> built_;
};

} // namespace parcheck::exec

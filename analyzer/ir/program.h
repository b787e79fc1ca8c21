// Units linked into one program: who defines what, who calls whom, and where the regions are.
#pragma once

#include "ir/unit.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <deque>
#include <span>

namespace parcheck::ir {

/// A function's definition, with what the whole program says of it.
struct Routine {
  const Unit* unit = nullptr;
  const Function* function = nullptr;
  std::vector<Routine*> callers;
  std::vector<const Routine*> callees; ///< Those that it calls by name.
  std::vector<const Global*> changes;  ///< The variables of which it does more than load a value.
  std::vector<const Node*> regions;    ///< Its outermost constructs that get a verdict.
  bool launches = false;
  bool orphans = false; ///< It shares out work or spawns tasks outside any team of its own.
  bool reachesRegion = false;
  bool reachesTasks = false;
  bool reachesMpi = false;
  bool addressTaken = false;
  bool callsUnseen = false; ///< Through a pointer or a virtual call, or out of view.

  bool isMain() const { return function->name == "main"; }
};

class Program {
public:
  explicit Program(std::span<const Unit> units);

  const std::deque<Routine>& routines() const { return routines_; }
  /// The definition that a unit sees: its own, or else the only one in the program.
  const Routine* find(const Unit& from, llvm::StringRef key) const { return lookUp(from, key); }
  /// One definition of each method that a virtual call may reach.
  llvm::ArrayRef<const Routine*> overriders(llvm::StringRef key) const;
  /// The function that gives a global its first value, if that is in view.
  const Routine* initializer(const Unit& from, const Global& global) const;
  /// Whether any function may change the global after its initializer.
  bool isWritten(const Global& global) const { return written_.contains(global.key); }

  /// Whether its address is used for more than to load and store it by name.
  bool escapes(const Global& global) const { return escaping_.contains(global.key); }

private:
  Routine* lookUp(const Unit& from, llvm::StringRef key) const;
  void scan(Routine& routine, const Node& node, bool inRegion, bool inTeam);
  void noteChange(Routine& routine, const Node& global, bool byName);

  std::deque<Routine> routines_;
  llvm::StringMap<std::vector<Routine*>> definitions_;
  llvm::StringMap<std::vector<const Routine*>> overriders_;
  llvm::StringSet<> written_;
  llvm::StringSet<> escaping_;
};

/// The routine and all that it calls by name.
llvm::SetVector<const Routine*> closure(const Routine& routine);

/// The key of the function that fills a global.
inline std::string initializerKey(const std::string& globalKey) { return "=" + globalKey; }

} // namespace parcheck::ir

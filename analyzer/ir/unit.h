// A lowered translation unit: all that the analysis knows of one source file.
#pragma once

#include "ir/node.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace parcheck::ir {

/// A slot of a function, or a global.
struct Variable {
  std::string name;
  Type type;              ///< For a parameter that is passed by address, a Record.
  std::int64_t bytes = 0; ///< Of a global; 0 where it is not known.
  bool array = false;
  Span span;
};

struct Global {
  std::string key; ///< The same in every unit that shares the variable.
  Variable variable;
  Space space = Space::Static;
  bool constant = false;
  bool internal = false;       ///< No other unit can name it.
  bool synchronized = false;   ///< The library serialises access to it, as for std::cout.
  bool declaredTarget = false; ///< OpenMP keeps a copy of it on the device.
  bool deviceOnly = false;     ///< It is in CUDA's memory, which the host cannot reach.
};

struct Function {
  std::string key; ///< The same in every unit that shares the function.
  std::string name;
  Span span;
  std::uint32_t lastLine = 0;
  bool kernel = false;
  bool onDevice = false; ///< It is a CUDA kernel, or may be called by one.
  bool sycl = false;     ///< A kernel that is a function object, and means nothing apart from its launch.
  bool internal = false;
  bool pattern = false; ///< A template as it is written, which counts only where no instance of it exists.
  std::uint32_t parameters = 0; ///< The first slots: a record result's address, `this`, then the declared.
  std::vector<Variable> slots;
  std::vector<std::string> overrides; ///< The keys of the virtual methods whose calls it may take.
  Node body;
};

/// Where a virtual call leads in the objects of one class.
struct Override {
  std::string method; ///< The key that the call names.
  std::string overrider;
  std::int64_t from = 0; ///< The offset of the base that declares the method.
  std::int64_t to = 0;   ///< That of the one that declares the overrider.
};

struct Unit {
  std::vector<std::string> files; ///< Real paths; the first is the main file.
  std::vector<Function> functions;
  std::vector<Global> globals;
  std::vector<std::vector<Override>> classes; ///< Those with virtual methods, of which it builds objects.
};

/// The bytes that carry a unit between processes and into the cache. They suit this build alone.
std::string serialize(const Unit& unit);
/// The same for a function, with the globals that it names and the virtual methods of what it builds.
std::string serialize(const Function& function, std::span<const Global* const> globals,
                      std::span<const Override> overrides);
/// Gives nothing for damaged bytes.
std::optional<Unit> deserialize(std::string_view bytes);
/// The form that `--dump=ir` prints.
std::string print(const Unit& unit);

} // namespace parcheck::ir

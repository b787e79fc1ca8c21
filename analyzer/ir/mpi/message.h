// MPI's vocabulary: what each function's parameters mean, and one value for each predefined handle.
//
// A Message node has a Block for each argument: its text is the user's spelling, its first kid an Int with
// the type and the name of what a pointer points to (and the value 1 for an enum or a container), and its
// last kid the value. The node's value is a Library.
#pragma once

#include "ir/node.h"

#include <llvm/ADT/StringRef.h>

namespace parcheck::ir::mpi {

enum class Library : std::uint8_t { BuiltIn, OpenMpi, Mpich, Other };

/// What the standard leaves to a library.
struct Abi {
  int anySource, anyTag, noRank;
  Type handle;
  int statusSize;
  int statusSource; ///< Offsets in a status. The tag follows the source.
  int statusBytes;
};
const Abi& abiOf(Library library);

// Handles have the values that MPICH gives them, and other libraries' objects are lowered to those.
inline constexpr std::int64_t commNull = 0x04000000;
inline constexpr std::int64_t commWorld = 0x44000000;
inline constexpr std::int64_t commSelf = 0x44000001;
inline constexpr std::int64_t groupNull = 0x08000000;
inline constexpr std::int64_t groupEmpty = 0x48000000;
inline constexpr std::int64_t byteType = 0x4c00010d;
inline constexpr std::int64_t datatypeNull = 0x0c000000;
inline constexpr std::int64_t operatorNull = 0x18000000;
inline constexpr std::int64_t requestNull = 0x2c000000;
inline constexpr std::int64_t firstNewHandle = 0x70000000;
inline constexpr std::int64_t undefined = -32766;

/// The value that stands for a library's object, such as `ompi_mpi_int`.
std::optional<std::int64_t> valueOfObject(llvm::StringRef name);

enum class Family : std::uint8_t { Signed, Unsigned, Real, Complex, Logical, Character, Bytes, Pair };

struct BasicType {
  llvm::StringRef name;
  std::int64_t handle;
  Family family;
  unsigned size;

  /// How C holds one element; Void where it is no single scalar.
  Type scalar() const;
};
const BasicType* basicType(std::int64_t handle);

enum class Reduction : std::int64_t {
  Max = 0x58000001,
  Min,
  Sum,
  Product,
  LogicalAnd,
  BitAnd,
  LogicalOr,
  BitOr,
  LogicalXor,
  BitXor,
  MinLocation,
  MaxLocation,
  Replace,
  NoOperation,
};
/// Empty for an operator that is not predefined.
llvm::StringRef operatorName(std::int64_t handle);

enum class Action : std::uint8_t {
  // These involve no other rank.
  Quiet, ///< Has its effects on memory, and no more.
  Anytime,
  Ask,
  Abort,
  Exit, ///< C's `exit`.
  Free, ///< C's `free`, and `delete`.
  Pack,
  Datatype,
  Group,
  Topology,
  // These do.
  Start,
  Finalize,
  Transfer,
  Probe,
  Request,
  Collective,
  NewCommunicator,
  FreeCommunicator,
  Unknown,
};

struct Signature {
  Action action = Action::Unknown;
  /// A letter for each parameter; empty where only the types say what they are.
  ///
  ///     buffer  count  counts  offsets  datatype  peer  tag
  ///       s       c      C        d        t       p     g      of what is sent
  ///       r       n      N        e        y       q     h      of what is received
  ///
  ///     m communicator   o root   O operator   R request   k how many requests   S status
  ///     f flag   i index   x result   - other
  ///
  /// `b` is a buffer that is both sent and received. Where `n` or `y` is missing, `c` or `t` serves for both.
  std::string parameters;
  llvm::StringRef name; ///< Without `MPI_`, and for a non-blocking collective that of the blocking one.

  bool has(char parameter) const { return parameters.find(parameter) != std::string::npos; }
  bool involvesOthers() const { return action >= Action::Start; }
};
Signature signatureOf(llvm::StringRef function);

} // namespace parcheck::ir::mpi

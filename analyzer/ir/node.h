// The body of a function, free of Clang: a tree of operations on byte-addressed memory.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace parcheck::ir {

inline constexpr std::int64_t warpLanes = 32;

enum class TypeKind : std::uint8_t { Void, Bool, Signed, Unsigned, Float, Pointer, Record };

struct Type {
  TypeKind kind = TypeKind::Void;
  std::uint32_t size = 0; ///< In bytes.

  bool isInteger() const {
    return kind == TypeKind::Bool || kind == TypeKind::Signed || kind == TypeKind::Unsigned;
  }
  bool operator==(const Type&) const = default;
};

inline constexpr Type boolType{TypeKind::Bool, 1};
inline constexpr Type intType{TypeKind::Signed, 4};
inline constexpr Type unsignedType{TypeKind::Unsigned, 4};
inline constexpr Type longType{TypeKind::Signed, 8};
inline constexpr Type sizeType{TypeKind::Unsigned, 8};
inline constexpr Type pointerType{TypeKind::Pointer, 8};

struct Span {
  std::uint32_t file = 0; ///< Index into Unit::files.
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t offset = 0;
  std::uint32_t length = 0;
  bool inMacro = false;
};

/// Each comment gives the kids in brackets, then what `value` and `text` hold.
enum class Op : std::uint8_t {
  // Values.
  Int,      ///< value. That of a `sizeof` has this as its text.
  Pure,     ///< [arguments...] A function named `text` whose result depends on its arguments alone.
  Unknown,  ///< [evaluated...] Any value; with value 1, an input of the program named `text`.
  Local,    ///< What slot `value` is bound to; for a variable, its address.
  Global,   ///< The address of Unit::globals[value].
  Function, ///< The function with the key `text`, or that overrides it for the call's argument number
            ///< `value`.
  Binary,   ///< [left, right] value is an Operator.
  Convert,  ///< [operand]
  Offset,   ///< [pointer, index, scale, the length of the array that is indexed?]
  Query,    ///< value is a Query.
  // Memory. An access carries the user's spelling of its location in `text`.
  Let,      ///< [bound] Binds slot `value`.
  Declare,  ///< [bytes] Binds slot `value` to a new variable.
  Allocate, ///< [bytes, fill?] value is a Space.
  Load,     ///< [address] value is a LoadKind.
  Store,    ///< [address, stored]
  Update,   ///< [address, new value in terms of Old] With value 1 it yields the old value.
  Old,
  Copy,  ///< [to, from, bytes, an Int with the type and offset of each scalar...] value is a CopyKind.
  Touch, ///< [address, bytes, fill?] value is a TouchKind.
  Built, ///< [address] The object there is now one of Unit::classes[value].
  // Control.
  Block,   ///< [statements...] Yields the last one. value is 1 for a compound statement.
  Select,  ///< [condition, then, else] That of an `if` has the span of its condition.
  Loop,    ///< [body, counter?] Repeats until a Jump leaves it. The counter is a Load, for messages.
  Jump,    ///< Forward to the Label `value`.
  Label,   ///< value.
  Cleanup, ///< [body, cleanup] The cleanup runs however the body is left.
  Call,    ///< [callee, arguments...] text is the callee's name; value has a bit for each const argument.
  Stop,    ///< The program ends.
  Throw,   ///< text lists the types that catch it, each between bars.
  Try,     ///< [body, a Block for each handler...] A handler's text is its type; empty for all.
  Gap, ///< [evaluated...] Something that is not modelled; text says what. With value 1 it may order accesses.
  // Parallelism.
  Directive, ///< [Clause..., body] value is a Construct; text is the directive's whole name.
  Clause,    ///< value is a ClauseKind.
  Iteration, ///< [body] The body of the `value` loops that a directive divides.
  /// [address, an Int of its type, body] The body's accesses to the address are one atomic step; with value
  /// 1, only for the threads of one block.
  Atomic,
  /// [lock, an Int if a routine must have set it up?] value is 1 for a lock that nests, and 2 for a try that
  /// does not wait.
  Acquire,
  Release, ///< [lock]
  Barrier, ///< [a tile's width or a mask of lanes?] value is a BarrierKind.
  Message, ///< [arguments..., effects on memory] A call of the MPI function `text`; see ir/mpi/message.h.
  /// [grid address, block address, shared bytes, Call]. SYCL's has its dimensions in `value`, and is
  /// [address of a Geometry, whether it has work-groups, size of a sub-group, Call]; each work-item evaluates
  /// the call's arguments after the first.
  Launch,
};

enum class Operator : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Min,
  Max,
  Less,
  LessEqual,
  Equal,
  NotEqual,
  LogicalAnd, ///< Only as a reduction's operator; `&&` and `||` are lowered to Select.
  LogicalOr,
  Other,
};

/// The rows of a SYCL launch's geometry. Each has a size_t for x, y and z, where x is the last dimension.
enum class Geometry : std::uint8_t { Global, Local, Offset };

/// The queries of a launch come in groups of three axes.
enum class Query : std::uint8_t {
  ThreadIndex = 0,
  BlockIndex = 3,
  BlockSize = 6,
  GridSize = 9,
  ThreadNumber = 12,
  TeamSize,
  MaxThreads,
  TeamNumber,
  LeagueSize,
  SetMaxThreads, ///< [count]
  RaiseSharedLimit,
  WaitForKernels, ///< A call that may do so.
  GlobalSize,
  GlobalOffset = GlobalSize + 3,
  SubGroupSize = GlobalOffset + 3,
};

enum class Space : std::uint8_t {
  Stack,
  Heap,
  Static,
  Device,
  Shared,
  ThreadLocal,
  Unknown,
  // Of an allocation alone; its object is in Device.
  DeviceOnly, ///< The host cannot reach it.
  Managed,    ///< The host can, once it has waited for the kernels.
};

enum class LoadKind : std::uint8_t {
  Plain,
  Owned, ///< A container's pointer to storage that nothing else owns.
  Size,  ///< A container's size.
  Host,  ///< Like Owned, where the allocator is one that gives the host's memory.
};

enum class CopyKind : std::uint8_t {
  Plain,
  Silent,   ///< Of a kernel's argument, which is no access.
  Pin,      ///< No copy: both the host and the device may now reach this memory.
  Transfer, ///< By the host, to or from a device.
  ToDevice, ///< The same, in a direction that the call states.
  ToHost,
  ToHostLater, ///< It may return before the bytes have arrived.
};

enum class TouchKind : std::uint8_t {
  Read,
  Write,
  HostFill, ///< A Write by the host itself, whatever memory it is.
  MayRead,  ///< Some of the bytes, or none.
  MayWrite,
  Free, ///< The whole object ends.
};

enum class BarrierKind : std::uint8_t { Group, Grid, Warp, Tile, Mask };

enum class Construct : std::uint8_t {
  Parallel,
  Teams,
  Target,
  TargetData,
  EnterData,
  ExitData,
  TargetUpdate,
  Require, ///< A SYCL accessor joins the command group, which is the TargetData around it.
  For,
  Distribute,
  Simd,
  Sections,
  Section,
  Single,
  Masked,
  Ordered,
  Task,
  TaskLoop,
  TaskWait,
  TaskGroup,
};

enum class ClauseKind : std::uint8_t {
  // [original address, private address, bytes, set-up, extra?]; text is the variable's name. The set-up has
  // the text "default" where the copy comes from OpenACC's defaults. That of an array section has the text
  // "section", and yields the section's offset.
  Private,
  FirstPrivate, ///< extra: present if it is lastprivate too.
  LastPrivate,  ///< extra: present if it is conditional.
  Counter,      ///< The variable of a divided loop. extra: present if it is lastprivate too.
  Linear,       ///< extra: the step.
  Reduction,    ///< extra: an Int with the Operator, and the text "inscan" for a scan.
  // [address, bytes]; text is the variable's name. That of an accessor adds [whether it keeps old values].
  MapTo,
  MapFrom,
  MapToFrom,
  MapAlloc,
  DependIn,
  DependOut,
  DependExclusive,
  CopyPrivate,
  CopyIn,
  Always, ///< [a map clause] It copies even what the device holds already.
  // [value]
  If,
  Final,
  Count, ///< num_threads, num_teams.
  ThreadLimit,
  Filter,
  SafeLength,
  StaticSchedule, ///< The chunk, or 0.
  DynamicSchedule,
  // []
  NoWait,
  Unified, ///< The device may reach memory that no clause names.
  Source,
  Sink, ///< [the distance in each loop...]
};

struct Node {
  Op op = Op::Block;
  Type type;
  std::int64_t value = 0;
  std::string text;
  Span span;
  std::vector<Node> kids;

  template <class Enum> Enum as() const { return static_cast<Enum>(value); }
};

/// Calls `visit` on the node and all below it.
template <class Visit> void walk(const Node& node, const Visit& visit) {
  visit(node);
  for (const Node& kid : node.kids) walk(kid, visit);
}

} // namespace parcheck::ir

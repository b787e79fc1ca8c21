// The C library, and the arithmetic helpers that C++ and CUDA add to it.
#include "lower/library/library_call.h"

#include <llvm/ADT/StringSwitch.h>

namespace parcheck::lower::library {

using namespace clang;
using ir::TouchKind;

namespace {

/// One letter for each argument; the last one stands for all that follow.
///   -  only its value is used       r  some bytes are read       w  the first byte and some more are written
///   o  one object is written        u  one object is updated
const char* effectsOf(llvm::StringRef name) {
  return llvm::StringSwitch<const char*>(name)
      .Cases({"printf", "fprintf", "dprintf", "puts", "fputs", "perror", "atoi", "atol", "atoll", "atof",
              "strlen", "strcmp", "strncmp", "memcmp"},
             "r")
      .Cases({"free", "cudaFreeAsync", "prefetch", "_mm_prefetch", "_mm_free", "assume", "__assert_fail",
              "operator delete", "operator delete[]"},
             "-")
      .Cases({"sprintf", "snprintf", "strcpy", "strncpy", "strcat", "strncat", "fgets", "fread", "strftime"},
             "wr")
      .Case("scanf", "ro")
      .Cases({"sscanf", "fscanf"}, "rro")
      .Cases({"strtol", "strtoul", "strtoll", "strtoull", "strtod", "strtof"}, "ro")
      .Cases({"rand_r", "erand48", "nrand48", "jrand48"}, "u")
      .Cases({"frexp", "frexpf", "modf", "modff", "sincos", "sincosf", "__sincosf", "sincospi", "sincospif",
              "time", "gettimeofday", "clock_gettime"},
             "o")
      .Cases({"add_overflow", "sub_overflow", "mul_overflow"}, "o")
      .StartsWith("curand_", "u")
      .Cases({"curand", "curand4", "skipahead", "skipahead_sequence"}, "u")
      .Default(nullptr);
}

/// The state that a function keeps from one call to the next.
const char* hiddenState(llvm::StringRef name) {
  return llvm::StringSwitch<const char*>(name)
      .Case("strtok", "strtok")
      .Cases({"rand", "srand"}, "rand")
      .Cases({"drand48", "lrand48", "mrand48", "srand48", "seed48"}, "drand48")
      .Cases({"localtime", "gmtime", "asctime", "ctime"}, "localtime")
      .Cases({"setenv", "putenv", "unsetenv"}, "setenv")
      .Cases({"ecvt", "fcvt"}, "ecvt")
      .Cases({"getpwnam", "getpwuid"}, "getpwnam")
      .Case("gethostbyname", "gethostbyname")
      .Case("setlocale", "setlocale")
      .Case("tmpnam", "tmpnam")
      .Default(nullptr);
}

Node withEffects(LibraryCall& call, llvm::StringRef effects) {
  for (std::size_t index = 0; index < call.size(); ++index) {
    const char effect = effects[std::min(index, effects.size() - 1)];
    const Expr* operand = call.expressions[index];
    if (!call.typeOf(index)->isPointerType() || effect == '-' ||
        className(call.typeOf(index)->getPointeeType()) == "_IO_FILE")
      continue;
    const Node& pointer = call.arguments[index];
    const QualType pointee = call.typeOf(index)->getPointeeType();
    const auto* array =
        call.function.context.getAsConstantArrayType(operand->IgnoreParenImpCasts()->getType());
    const Node extent = array ? call.function.bytesOf(QualType(array, 0)) : unknown(ir::sizeType);
    if (effect != 'r')
      call.touch(TouchKind::Write, operand, pointer,
                 effect == 'w' ? integer(1) : call.function.bytesOf(pointee));
    if (effect == 'r' || effect == 'w' || pointee->isCharType())
      call.touch(effect == 'r' ? TouchKind::MayRead : TouchKind::MayWrite, operand, pointer, extent);
  }
  if (call.site.result)
    call.touch(TouchKind::Write, call.site.expression, *call.site.result,
               call.function.bytesOf(call.site.expression->getType()));
  return effects.front() == 'w' && call.type == ir::pointerType && !call.site.result
             ? call.done(call.arguments.front())
             : call.done();
}

std::optional<Node> memory(LibraryCall& call) {
  const Nodes& arguments = call.arguments;
  const auto heap = [&](Node bytes) {
    return call.function.at(call.site.expression, allocate(ir::Space::Heap, std::move(bytes)));
  };
  if (call.is({"malloc", "_mm_malloc", "alloca", "valloc"}) ||
      (call.is({"operator new", "operator new[]"}) && call.size() == 1))
    return call.done(heap(arguments[0]));
  if (call.is({"realloc", "aligned_alloc", "memalign"}) && call.size() == 2)
    return call.done(heap(arguments[1]));
  if (call.is({"strdup", "strndup", "__errno_location"})) return call.done(heap(unknown(ir::sizeType)));
  if (call.name == "calloc" && call.size() == 2) {
    Node zeroed = heap(binary(Operator::Multiply, arguments[0], arguments[1]));
    zeroed.kids.push_back(integer(0));
    return call.done(std::move(zeroed));
  }
  if (call.size() != 3) return std::nullopt;
  if (call.name == "posix_memalign") {
    call.add(call.accessTo(call.expressions[0], store(arguments[0], heap(arguments[2]))));
    return call.done(integer(0));
  }
  if (call.is({"memcpy", "memmove"}))
    return call.done(call.accessTo(call.expressions[0],
                                   make(Op::Copy, ir::pointerType, ir::CopyKind::Plain, arguments[0],
                                        call.accessTo(call.expressions[1], arguments[1]), arguments[2])));
  if (call.name == "memset")
    return call.done(call.accessTo(call.expressions[0], make(Op::Touch, ir::pointerType, TouchKind::HostFill,
                                                             arguments[0], arguments[2], arguments[1])));
  return std::nullopt;
}

std::optional<Node> arithmetic(LibraryCall& call) {
  if (call.site.object || call.site.result || call.size() == 0 ||
      !llvm::all_of(call.expressions,
                    [](const Expr* operand) { return operand->getType()->isArithmeticType(); }))
    return std::nullopt;
  const ir::Type type = call.function.unit.typeOf(call.site.expression->getType());
  const auto operand = [&](std::size_t index) { return convert(call.scalar(index), type); };
  const auto op = llvm::StringSwitch<std::optional<Operator>>(call.name)
                      .Cases({"min", "fmin", "fminf", "fminl", "umin", "llmin", "ullmin"}, Operator::Min)
                      .Cases({"max", "fmax", "fmaxf", "fmaxl", "umax", "llmax", "ullmax"}, Operator::Max)
                      .Cases({"__mul24", "__umul24"}, Operator::Multiply)
                      .Default(std::nullopt);
  if (op && call.size() == 2) return call.yieldScalar(binary(*op, operand(0), operand(1)));
  if (call.name == "clamp" && call.size() == 3)
    return call.yieldScalar(binary(Operator::Min, binary(Operator::Max, operand(0), operand(1)), operand(2)));
  if (call.is({"abs", "labs", "llabs"}) && type.isInteger())
    return call.done(
        binary(Operator::Max, operand(0), binary(Operator::Subtract, integer(0, type), operand(0))));
  if (call.is({"ceil", "ceilf", "ceill"})) return call.done(pure("ceil", type, nodes(operand(0))));
  if (call.is({"floor", "floorf", "floorl"})) return call.done(pure("floor", type, nodes(operand(0))));
  if (call.is({"expect", "expect_with_probability"})) return call.done(operand(0));
  return std::nullopt;
}

/// `qsort` and `bsearch`, whose comparison is given elements of the array.
std::optional<Node> sorting(LibraryCall& call) {
  const bool sorts = call.name == "qsort";
  if (call.size() != (sorts ? 4 : 5) || (!sorts && call.name != "bsearch")) return std::nullopt;
  const std::size_t array = sorts ? 0 : 1;
  const Node& first = call.arguments[array];
  call.touch(sorts ? TouchKind::Write : TouchKind::Read, call.expressions[array], first,
             binary(Operator::Multiply, call.arguments[array + 1], call.arguments[array + 2]));
  call.add(call.function.repeat(call.arguments[array + 1], [&](const Node& index) {
    return call.function.callBack(call.expressions.back(), call.arguments.back(),
                                  [&](QualType) { return element(first, index, call.arguments[array + 2]); });
  }));
  return sorts ? call.done() : call.done(somewhereIn(first));
}

/// Vector loads and stores, which touch as many bytes as their register holds.
std::optional<Node> intrinsic(LibraryCall& call) {
  const llvm::StringRef name = call.name;
  if (!name.starts_with("_mm") || call.size() == 0 || !call.typeOf(0)->isPointerType()) return std::nullopt;
  const llvm::StringRef verb = name.split('_').second.split('_').second.split('_').first;
  const bool loads = verb == "load" || verb == "loadu";
  if ((!loads && verb != "store" && verb != "storeu" && verb != "stream") || name.ends_with("_ss") ||
      name.ends_with("_sd") || name.ends_with("_si32") || name.ends_with("_si64"))
    return std::nullopt;
  call.touch(
      loads ? TouchKind::Read : TouchKind::Write, call.expressions[0], call.arguments[0],
      call.function.bytesOf(loads ? call.site.expression->getType() : call.expressions.back()->getType()));
  return call.done();
}

} // namespace

std::optional<Node> cFunction(LibraryCall& call) {
  if (call.site.object || call.name.empty()) return std::nullopt;
  if (const char* state = hiddenState(call.name)) {
    Node change =
        named(std::string("the hidden state of ") + state + "()",
              call.function.at(call.site.expression,
                               touch(TouchKind::Write, pure(state, ir::pointerType, {}), integer(1))));
    // Some libraries lock the state of `rand`, so a race on it is not certain.
    call.add(llvm::StringRef(state) == "rand" ? select(unknown(ir::boolType), std::move(change))
                                              : std::move(change));
    return bySignature(call);
  }
  if (call.is({"free", "_mm_free", "realloc"}) && call.size() > 0 && call.typeOf(0)->isPointerType())
    call.touch(TouchKind::Free, call.expressions[0], call.arguments[0], integer(0));
  // Text that is no number is plausible where the program is ready for it, though too far out.
  if (call.function.inTriedRegion && call.inNamespace("std") &&
      call.is({"stoi", "stol", "stoll", "stoul", "stoull", "stof", "stod", "stold"}))
    call.add(select(unknown(ir::boolType), call.function.at(call.site.expression, make(Op::Throw, {}, 0))));
  if (call.name == "rethrow_exception")
    return call.done(call.function.at(call.site.expression, make(Op::Throw, {}, 0)));
  if (const char* effects = effectsOf(call.name)) return withEffects(call, effects);
  if (call.is({"exit", "abort", "_exit", "trap", "__trap", "unreachable"}))
    return call.done(make(Op::Stop, {}, 0));
  if (call.is({"assume_aligned", "launder"})) return call.done(call.arguments.front());
  for (const auto model : {memory, arithmetic, sorting, intrinsic})
    if (auto lowered = model(call)) return lowered;
  return std::nullopt;
}

} // namespace parcheck::lower::library

// Ids and ranges, what a work-item can ask of its place, and what a group does together.
#include "lower/sycl/sycl.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringSwitch.h>

namespace parcheck::lower::sycl {

using namespace clang;
using ir::Query;
using library::className;
using library::LibraryCall;

namespace {

using Components = llvm::function_ref<Node(int)>;

/// Each id is followed by the range that it runs over.
enum class Fact : std::uint8_t { GlobalId, GlobalRange, LocalId, LocalRange, GroupId, GroupRange, Offset };

Node along(Query group, int dimensions, int dimension) {
  return make(Op::Query, ir::sizeType, static_cast<int>(group) + dimensions - 1 - dimension);
}

/// A global id is without the launch's offset here.
Node component(Fact fact, int dimensions, int dimension) {
  const auto ask = [&](Query group) { return along(group, dimensions, dimension); };
  if (fact == Fact::GlobalId)
    return plus(times(ask(Query::BlockIndex), ask(Query::BlockSize)), ask(Query::ThreadIndex));
  static constexpr std::array queries{Query::GlobalSize, Query::ThreadIndex, Query::BlockSize,
                                      Query::BlockIndex, Query::GridSize,    Query::GlobalOffset};
  return ask(queries[static_cast<std::size_t>(fact) - 1]);
}

/// An id's place in row-major order, or a range's size.
Node linear(Fact fact, int dimensions) {
  const int number = static_cast<int>(fact);
  Node value = component(fact, dimensions, 0);
  for (int dimension = 1; dimension < dimensions; ++dimension) {
    value = times(std::move(value), component(static_cast<Fact>(number | 1), dimensions, dimension));
    if (number % 2 == 0) value = plus(std::move(value), component(fact, dimensions, dimension));
  }
  return value;
}

void storeAll(LibraryCall& call, const Node& to, int dimensions, Components components) {
  Nodes values;
  for (int dimension = 0; dimension < dimensions; ++dimension)
    values.push_back(call.bind(components(dimension)));
  for (const auto [dimension, value] : llvm::enumerate(values))
    call.add(call.function.at(call.site.expression, store(word(to, static_cast<int>(dimension)), value)));
}

/// All the components, or the one that the call's argument chooses.
Node yield(LibraryCall& call, int dimensions, Components components) {
  if (call.site.result) return storeAll(call, *call.site.result, dimensions, components), call.done();
  Node value = components(dimensions - 1);
  for (int dimension = dimensions - 2; dimension >= 0 && call.size() > 0; --dimension)
    value =
        select(binary(Operator::Equal, convert(call.scalar(0), ir::intType), integer(dimension, ir::intType)),
               components(dimension), std::move(value));
  return call.done(std::move(value));
}

Node operand(LibraryCall& call, std::size_t index, int dimensions, int dimension) {
  if (!call.typeOf(index)->isRecordType()) return convert(call.scalar(index), ir::sizeType);
  if (className(call.typeOf(index)) == "item") return globalId(dimensions, dimension);
  return call.function.access(call.expressions[index], loadWord(call.arguments[index], dimension));
}

Node combine(llvm::StringRef sign, Node left, Node right) {
  if (sign == ">" || sign == ">=") std::swap(left, right);
  if (sign == "&&" || sign == "||")
    return convert(binary(sign == "&&" ? Operator::BitAnd : Operator::BitOr,
                          convert(std::move(left), ir::boolType), convert(std::move(right), ir::boolType)),
                   ir::sizeType);
  const Operator op = llvm::StringSwitch<Operator>(sign)
                          .Case("+", Operator::Add)
                          .Case("-", Operator::Subtract)
                          .Case("*", Operator::Multiply)
                          .Case("/", Operator::Divide)
                          .Case("%", Operator::Remainder)
                          .Case("<<", Operator::ShiftLeft)
                          .Case(">>", Operator::ShiftRight)
                          .Case("&", Operator::BitAnd)
                          .Case("|", Operator::BitOr)
                          .Case("^", Operator::BitXor)
                          .Cases({"<", ">"}, Operator::Less)
                          .Cases({"<=", ">="}, Operator::LessEqual)
                          .Default(Operator::Other);
  return convert(binary(op, std::move(left), std::move(right)), ir::sizeType);
}

/// The operators of ids and ranges, as free functions.
std::optional<Node> arithmetic(LibraryCall& call, int dimensions) {
  llvm::StringRef sign = llvm::StringRef(call.name).drop_front(std::strlen("operator"));
  const auto side = [&](std::size_t index, int dimension) {
    return operand(call, index, dimensions, dimension);
  };
  if (sign == "==" || sign == "!=") {
    Node same = integer(1, ir::boolType);
    for (int dimension = 0; dimension < dimensions; ++dimension)
      same = select(binary(Operator::Equal, side(0, dimension), side(1, dimension)), std::move(same),
                    integer(0, ir::boolType));
    return call.done(sign == "==" ? std::move(same) : negated(std::move(same)));
  }
  const bool steps = sign == "++" || sign == "--";
  const bool assigns = steps || (sign.ends_with("=") && sign != "<=" && sign != ">=");
  if (assigns) sign = sign.drop_back();
  const auto value = [&](int dimension) {
    if (steps) return combine(sign, side(0, dimension), size(1));
    if (sign.empty()) return side(1, dimension);
    return call.size() == 1 ? combine(sign, size(0), side(0, dimension))
                            : combine(sign, side(0, dimension), side(1, dimension));
  };
  if (!assigns) return yield(call, dimensions, value);
  if (call.site.result)
    storeAll(call, *call.site.result, dimensions, [&](int dimension) { return side(0, dimension); });
  storeAll(call, call.arguments[0], dimensions, value);
  return call.site.result ? call.done() : call.done(call.arguments[0]);
}

std::optional<Node> idOrRange(LibraryCall& call) {
  const int dimensions = dimensionsOf(call.objectType);
  const auto own = [&](int dimension) {
    Node value = call.onObject(loadWord(call.object, dimension));
    value.text += "[" + std::to_string(dimension) + "]";
    return value;
  };
  if (call.name.empty())
    return yield(call, dimensions, [&](int dimension) {
      return call.size() == 0
                 ? size(0)
                 : operand(call, std::min<std::size_t>(dimension, call.size() - 1), dimensions, dimension);
    });
  if (call.name == "operator[]" && call.site.expression->isGLValue())
    return call.done(element(call.object, call.scalar(0), integer(8)));
  if (call.is({"operator[]", "get"}) || isa<CXXConversionDecl>(call.site.callee))
    return yield(call, dimensions, own);
  if (call.name == "size") {
    Node count = own(0);
    for (int dimension = 1; dimension < dimensions; ++dimension)
      count = times(std::move(count), own(dimension));
    return call.done(std::move(count));
  }
  if (!call.name.starts_with("operator")) return std::nullopt;
  call.expressions.insert(call.expressions.begin(), call.objectExpression);
  call.arguments.insert(call.arguments.begin(), call.object);
  return arithmetic(call, dimensions);
}

/// It holds its global range, its local range and its offset.
std::optional<Node> ndRange(LibraryCall& call) {
  const int dimensions = dimensionsOf(call.objectType);
  if (call.name.empty())
    return yield(call, 3 * dimensions, [&](int index) {
      const auto part = static_cast<std::size_t>(index / dimensions);
      return part < call.size() ? operand(call, part, dimensions, index % dimensions) : size(0);
    });
  if (!call.name.starts_with("get_")) return std::nullopt;
  const auto row = [&](int number, int dimension) {
    return call.onObject(loadWord(call.object, number * dimensions + dimension));
  };
  return yield(call, dimensions, [&](int dimension) {
    if (call.name == "get_group_range") return binary(Operator::Divide, row(0, dimension), row(1, dimension));
    return row(call.name == "get_global_range" ? 0 : call.name == "get_local_range" ? 1 : 2, dimension);
  });
}

/// "get_local_linear_id" is "local_id", and linear.
std::pair<std::string, bool> questionOf(const LibraryCall& call) {
  llvm::StringRef name = call.name;
  if (name == "operator[]" || isa<CXXConversionDecl>(call.site.callee)) return {"id", false};
  name.consume_front("get_");
  const auto [before, after] = name.split("linear_");
  return {(before + after).str(), !after.empty()};
}

std::optional<Node> position(LibraryCall& call) {
  const int dimensions = dimensionsOf(call.objectType);
  const llvm::StringRef kind = className(call.objectType);
  if (call.name == "leader")
    return call.done(binary(Operator::Equal, linear(Fact::LocalId, dimensions), size(0)));
  if (call.name == "get_nd_range")
    return yield(call, 3 * dimensions, [&](int index) {
      return component(std::array{Fact::GlobalRange, Fact::LocalRange, Fact::Offset}[index / dimensions],
                       dimensions, index % dimensions);
    });
  if (call.site.result && !llvm::is_contained({"id", "range"}, className(call.site.expression->getType())))
    return call.name.starts_with("async_") || call.name.starts_with("ext_") ? std::nullopt
                                                                            : std::optional(call.done());
  const auto [question, isLinear] = questionOf(call);
  const auto fact = llvm::StringSwitch<std::optional<Fact>>(question)
                        .Case("id", kind == "group" ? Fact::GroupId : Fact::GlobalId)
                        .Case("global_id", Fact::GlobalId)
                        .Cases({"range", "global_range"}, Fact::GlobalRange)
                        .Case("local_id", Fact::LocalId)
                        .Cases({"local_range", "max_local_range"}, Fact::LocalRange)
                        .Cases({"group", "group_id"}, Fact::GroupId)
                        .Case("group_range", Fact::GroupRange)
                        .Case("offset", Fact::Offset)
                        .Default(std::nullopt);
  if (!fact) return std::nullopt;
  if (isLinear) return call.done(linear(*fact, dimensions));
  return yield(call, dimensions, [&](int dimension) {
    return fact == Fact::GlobalId ? globalId(dimensions, dimension) : component(*fact, dimensions, dimension);
  });
}

/// Sub-groups divide a work-group in row-major order.
std::optional<Node> subGroup(LibraryCall& call) {
  const Node width = query(Query::SubGroupSize, ir::sizeType);
  const Node lane = binary(Operator::Remainder, linear(Fact::LocalId, 3), width);
  const Node number = binary(Operator::Divide, linear(Fact::LocalId, 3), width);
  const Node all = linear(Fact::LocalRange, 3);
  if (call.name == "leader") return call.done(binary(Operator::Equal, lane, size(0)));
  const auto answer =
      llvm::StringSwitch<std::optional<Node>>(questionOf(call).first)
          .Case("local_id", lane)
          .Case("group_id", number)
          .Case("max_local_range", width)
          .Case("local_range",
                binary(Operator::Min, width, binary(Operator::Subtract, all, times(number, width))))
          .Case("group_range",
                binary(Operator::Divide, binary(Operator::Subtract, plus(all, width), size(1)), width))
          .Default(std::nullopt);
  if (!answer) return std::nullopt;
  return yield(call, 1, [&](int) { return *answer; });
}

/// A barrier, or an algorithm that waits as one does.
Node collective(LibraryCall& call, bool wholeGroup) {
  if (!wholeGroup) call.add(query(Query::SubGroupSize));
  const auto wait = [&] {
    return named(
        call.name,
        call.function.at(call.site.expression,
                         make(Op::Barrier, call.type.kind == ir::TypeKind::Void ? ir::Type{} : ir::longType,
                              wholeGroup ? ir::BarrierKind::Group : ir::BarrierKind::Warp)));
  };
  const Node vote = call.bind(wait());
  if (call.name.starts_with("joint_")) {
    const Node first = call.bind(library::pointerIn(call, 1));
    call.touch(ir::TouchKind::Read, call.expressions[1], first,
               difference(library::pointerIn(call, 2), first));
    call.add(wait());
  }
  if (call.site.result)
    call.touch(ir::TouchKind::Write, call.site.expression, *call.site.result,
               call.function.bytesOf(call.site.expression->getType()));
  const llvm::StringRef name = call.name;
  const bool agreed = !call.site.result && call.type.kind != ir::TypeKind::Void &&
                      (name.contains("reduce") || name.contains("_of") || name.contains("broadcast"));
  const Node group = wholeGroup ? size(0)
                                : binary(Operator::Divide, linear(Fact::LocalId, 3),
                                         query(Query::SubGroupSize, ir::sizeType));
  return agreed ? call.done(pure("collective", call.type, {vote, group})) : call.done();
}

bool isCollective(llvm::StringRef name) {
  return name.ends_with("barrier") || name.ends_with("_group") || name.starts_with("shift_group") ||
         name.starts_with("permute_group") || name == "group_broadcast" ||
         (name.starts_with("joint_") && !name.contains("scan"));
}

} // namespace

int dimensionsOf(QualType type) {
  if (const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsRecordDecl()))
    for (const TemplateArgument& argument : instance->getTemplateArgs().asArray())
      if (argument.getKind() == TemplateArgument::Integral)
        return static_cast<int>(argument.getAsIntegral().getExtValue());
  return 1;
}

Node globalId(int dimensions, int dimension) {
  return plus(component(Fact::GlobalId, dimensions, dimension),
              component(Fact::Offset, dimensions, dimension));
}

std::optional<Node> indexSpace(LibraryCall& call) {
  const llvm::StringRef kind = className(call.objectType);
  if (kind == "id" || kind == "range") return idOrRange(call);
  if (kind == "nd_range") return ndRange(call);
  if (const auto index = argumentOf(call, {"id", "range"});
      index && kind.empty() && call.name.starts_with("operator"))
    return arithmetic(call, dimensionsOf(call.typeOf(*index)));
  if (call.is({"mem_fence", "atomic_fence"}) ||
      (call.size() == 0 && (call.name.starts_with("this_") || call.is({"get_nd_item", "get_work_group"}))))
    return call.done();

  const llvm::StringRef group = kind.empty() && call.size() > 0 ? className(call.typeOf(0)) : kind;
  if (!group.ends_with("group") && group != "nd_item" && group != "item") return std::nullopt;
  if (call.name.empty()) return call.done();
  if (group == "group" || group == "sub_group" || group.ends_with("item")) {
    if (kind.empty() ? isCollective(call.name) : call.name == "barrier")
      return collective(call, group != "sub_group");
    if (auto lowered = kind.empty() ? std::nullopt : kind == "sub_group" ? subGroup(call) : position(call))
      return lowered;
  }
  return call.done(call.function.gap(call.site.expression, "'" + call.name + "' is not modelled", call.type,
                                     call.arguments));
}

} // namespace parcheck::lower::sycl

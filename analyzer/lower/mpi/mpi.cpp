#include "lower/mpi/mpi.h"

#include "ir/mpi/message.h"

namespace parcheck::lower::mpi {

using namespace clang;
using namespace ir::mpi;
using ir::TouchKind;
using library::className;
using library::LibraryCall;

namespace {

/// Nothing for a unit without MPI.
std::optional<Library> libraryOf(ASTContext& context) {
  const auto* status = context.getTranslationUnitDecl()
                           ->lookup(&context.Idents.get("MPI_Status"))
                           .find_first<TypedefNameDecl>();
  if (!status) return std::nullopt;
  if (const RecordDecl* record = status->getUnderlyingType()->getAsRecordDecl())
    for (const FieldDecl* member : record->fields()) {
      if (member->getName() == "parcheck_bytes") return Library::BuiltIn;
      if (member->getName() == "_ucount") return Library::OpenMpi;
      if (member->getName() == "count_lo") return Library::Mpich;
    }
  return Library::Other;
}

/// The elements that a pointer leads to, as the user declared them. A cast to a typed pointer is believed.
QualType elementOf(const ASTContext& context, const Expr* pointer) {
  for (pointer = pointer->IgnoreParenImpCasts();
       pointer->getType()->isVoidPointerType() && isa<CastExpr>(pointer);)
    pointer = cast<CastExpr>(pointer)->getSubExpr()->IgnoreParenImpCasts();
  const QualType type = pointer->getType();
  if (!type->isPointerType() && !type->isArrayType()) return {};
  return context.getBaseElementType(type->isPointerType() ? type->getPointeeType() : type)
      .getUnqualifiedType();
}

/// A constant stays in sight, so that a call can be checked without being reached.
Node valueOf(LibraryCall& call, std::size_t index, char role) {
  if (role != 't' && role != 'y') return call.arguments[index];
  const Node lowered = call.function.value(call.expressions[index]);
  const Node* inner = &lowered;
  while (inner->op == Op::Convert) inner = inner->kids.data();
  return inner->op == Op::Int ? *inner : call.arguments[index];
}

Node operand(LibraryCall& call, std::size_t index, char role) {
  const Expr* given = call.expressions[index];
  Node element = integer(0, {});
  if (QualType type = elementOf(call.function.context, given); !type.isNull() && !type->isDependentType()) {
    element.text = type.getAsString(call.function.context.getPrintingPolicy());
    if (const auto* complex = type->getAs<ComplexType>()) type = complex->getElementType();
    if (className(type) == "complex" && !library::typeArgument(type, 0).isNull())
      type = library::typeArgument(type, 0);
    element.type = call.function.unit.typeOf(type);
    // An enum's sign is the compiler's choice.
    element.value = type->isEnumeralType() || library::isSequence(type) ? 1 : 0;
  }
  Node wrapped = call.accessTo(given, sequence(std::move(element), valueOf(call, index, role)));
  return call.function.at(given, std::move(wrapped));
}

/// The bytes of a buffer, if they are one count of a predefined type.
std::optional<Node> bytesOf(LibraryCall& call, const Signature& signature, char buffer) {
  const auto find = [&](char own, char shared) {
    return signature.parameters.find(buffer == 'r' && signature.has(own) ? own : shared);
  };
  const std::size_t count = find('n', 'c');
  const std::size_t datatype = find('y', 't');
  if (count == std::string::npos || signature.has('N') || signature.name == "Reduce_scatter_block")
    return std::nullopt;
  if (signature.action == Action::Collective && signature.has('n')) return std::nullopt;
  const Node handle = valueOf(call, datatype, 't');
  const BasicType* type = handle.op == Op::Int ? basicType(handle.value) : nullptr;
  if (!type) return std::nullopt;
  return binary(Operator::Multiply, convert(call.arguments[count], ir::longType), integer(type->size));
}

/// What the call does to memory, for the checks that do not follow messages.
Node effects(LibraryCall& call, const Signature& signature) {
  Nodes steps;
  for (std::size_t index = 0; index < call.size(); ++index) {
    const char role = signature.parameters.empty() ? '-' : signature.parameters[index];
    const QualType declared = index < call.site.callee->getNumParams()
                                  ? call.site.callee->getParamDecl(index)->getType()
                                  : call.typeOf(index);
    const QualType pointee = declared->getPointeeType();
    if (pointee.isNull() || pointee->isFunctionType() ||
        (pointee->isRecordType() && pointee->isIncompleteType()))
      continue;
    std::optional<Node> bytes;
    if (llvm::StringRef("srb").contains(role))
      bytes = bytesOf(call, signature, role);
    else if (llvm::StringRef("RSfix").contains(role) && !signature.has('k'))
      bytes = call.function.bytesOf(pointee);
    const bool writes = role != 's' && !pointee.isConstQualified();
    // Where there is a root, it alone may read or write the buffer.
    const bool sure = bytes && !(signature.has('o') && (role == 'r' || role == 'b'));
    const TouchKind kind = writes ? (sure ? TouchKind::Write : TouchKind::MayWrite)
                                  : (sure ? TouchKind::Read : TouchKind::MayRead);
    steps.push_back(call.accessTo(
        call.expressions[index], touch(kind, call.arguments[index], bytes ? *bytes : unknown(ir::sizeType))));
  }
  steps.push_back(call.unknownResult());
  return block(std::move(steps));
}

} // namespace

std::optional<Node> predefined(const VarDecl* variable) {
  const llvm::StringRef name = variable->getIdentifier() ? variable->getName() : "";
  if (!variable->hasExternalStorage() || (!name.starts_with("MPI_") && !name.starts_with("ompi_")))
    return std::nullopt;
  const auto value = valueOfObject(name);
  return value ? std::optional(integer(*value, ir::pointerType)) : std::nullopt;
}

Node deletion(FunctionLowering& function, const CXXDeleteExpr* expression, const Node& pointer) {
  const std::optional<Library> library = libraryOf(function.context);
  if (!library) return {};
  Node given = named(function.unit.spellingOf(expression->getArgument()), sequence(Node{}, pointer));
  return named("free", function.at(expression, make(Op::Message, {}, *library, std::move(given), Node{})));
}

std::optional<Node> libraryCall(LibraryCall& call) {
  if (call.site.object || call.site.result ||
      !(call.name.starts_with("MPI_") || call.is({"free", "exit", "atexit"})))
    return std::nullopt;
  const std::optional<Library> library = libraryOf(call.function.context);
  const Signature signature = signatureOf(call.name);
  if (!library || (!signature.parameters.empty() && signature.parameters.size() != call.size()))
    return std::nullopt;
  // The handler runs after `main`, and not here.
  if (call.name == "atexit") return call.done(integer(0));
  Node message =
      named(call.name, call.function.at(call.site.expression, make(Op::Message, call.type, *library)));
  for (std::size_t index = 0; index < signature.parameters.size(); ++index)
    message.kids.push_back(operand(call, index, signature.parameters[index]));
  const bool stops = signature.action == Action::Abort || signature.action == Action::Exit;
  message.kids.push_back(
      stops ? make(Op::Stop, {}, 0)
      : signature.action == Action::Free
          ? call.accessTo(call.expressions[0], touch(TouchKind::Free, call.arguments[0], integer(0)))
          : effects(call, signature));
  return call.done(std::move(message));
}

} // namespace parcheck::lower::mpi

// SYCL's atomic references and short vectors.
#include "lower/sycl/sycl.h"

namespace parcheck::lower::sycl {

using namespace clang;
using ir::TouchKind;
using library::className;
using library::LibraryCall;

namespace {

/// The spelling of what an atomic_ref was made from; empty where that is not at hand.
std::string referentOf(const LibraryCall& call) {
  const Expr* made = stripped(call.objectExpression->IgnoreImplicit());
  if (const auto* name = dyn_cast<DeclRefExpr>(made))
    if (const auto* variable = dyn_cast<VarDecl>(name->getDecl()); variable && variable->hasInit())
      made = stripped(variable->getInit());
  const auto* construction = dyn_cast<CXXConstructExpr>(made);
  return construction && construction->getNumArgs() == 1
             ? call.function.unit.spellingOf(construction->getArg(0))
             : "";
}

void adjustAtomics(Node& node, bool narrow, const std::string& referent) {
  if (node.op != Op::Atomic) {
    for (Node& kid : node.kids) adjustAtomics(kid, narrow, referent);
    return;
  }
  node.value = narrow ? 1 : 0;
  if (!referent.empty()) node.kids.back().text = referent;
}

bool isShortVector(QualType type) {
  return llvm::is_contained({"vec", "marray", "half", "bfloat16"}, className(type));
}

} // namespace

/// As the standard library's, but its scope may be no more than a work-group.
std::optional<Node> atomicReference(LibraryCall& call) {
  std::optional<Node> lowered = library::concurrency(call);
  const bool statesScope = llvm::any_of(call.expressions, [](const Expr* argument) {
    const EnumDecl* kind = argument->getType()->getAsEnumDecl();
    return kind && kind->getName() == "memory_scope" && !isa<CXXDefaultArgExpr>(argument);
  });
  if (lowered && !call.name.empty())
    adjustAtomics(lowered->kids.back(),
                  !statesScope && hasTrait(call.objectType, {"work_item", "sub_group", "work_group"}),
                  referentOf(call));
  return lowered;
}

/// What changes a short vector, or names an element of one. All else only reads it.
std::optional<Node> shortVector(LibraryCall& call) {
  const llvm::StringRef name = call.name;
  const bool assigns = name.starts_with("operator") &&
                       (name.ends_with("=") || call.is({"operator++", "operator--"})) &&
                       !call.is({"operator==", "operator!=", "operator<=", "operator>="});
  const QualType target = call.objectType.isNull() && call.size() > 0 ? call.typeOf(0) : call.objectType;
  if (assigns && className(target).contains_insensitive("swizzle"))
    return call.done(
        call.function.gap(call.site.expression, "an assignment to a swizzle is not modelled", call.type));
  if (!isShortVector(target) || name.empty() || (call.objectType.isNull() && !assigns)) return std::nullopt;
  if (call.objectType.isNull()) call.treatAsMethod();
  const Node bytes = call.function.bytesOf(target);
  const QualType result = call.site.expression->getType();
  if (call.site.expression->isGLValue() && !assigns) {
    const std::size_t lane =
        name.size() == 1 ? llvm::StringRef("xyzwrgba").find(name) % 4 : llvm::hexDigitValue(name.back());
    return call.done(element(call.object,
                             call.size() == 1 ? call.scalar(0) : integer(static_cast<std::int64_t>(lane)),
                             call.function.bytesOf(result)));
  }
  if (call.is({"load", "store"}) && call.size() == 2) {
    const Node place =
        isAccessor(call.typeOf(1)) ? dataOf(call, call.arguments[1]) : library::pointerIn(call, 1);
    call.touch(name == "load" ? TouchKind::Read : TouchKind::Write, call.expressions[1],
               element(place, call.scalar(0), bytes), bytes);
  } else if (assigns && call.size() == 1 && call.expressions[0]->isGLValue()) {
    call.touch(TouchKind::Read, call.expressions[0], call.arguments[0],
               call.function.bytesOf(call.typeOf(0)));
  } else if (!assigns && !call.site.result) {
    return std::nullopt;
  }
  if (name != "operator=" && name != "load")
    call.touch(TouchKind::Read, call.objectExpression, call.object, bytes);
  if (assigns || name == "load") call.touch(TouchKind::Write, call.objectExpression, call.object, bytes);
  if (call.site.result)
    call.touch(TouchKind::Write, call.site.expression, *call.site.result, call.function.bytesOf(result));
  return call.site.expression->isGLValue() ? call.done(call.object) : call.done();
}

} // namespace parcheck::lower::sycl

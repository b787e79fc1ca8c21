// Describes a function's parameters, object and globals, so that a driver can call it.
#include "rewrite/outline/reading.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/SourceManager.h>

namespace parcheck::outline {
namespace {

using namespace clang;
using Kind = Shape::Kind;

class Shaper {
public:
  explicit Shaper(const ASTContext& context) : context(context), policy(context.getPrintingPolicy()) {
    policy.SuppressUnwrittenScope = true;
    policy.FullyQualifiedName = true;
  }

  [[nodiscard]] Shape of(QualType declared, std::string name, unsigned depth = 0) const {
    const QualType type = declared.getNonReferenceType();
    Shape shape{.name = std::move(name),
                .type = spell(type),
                .isConst = type.isConstant(context),
                .isTemporary = declared->isRValueReferenceType()};
    const auto holding = [&](Kind kind, QualType element) {
      shape.kind = kind;
      shape.parts.push_back(of(element, "", depth + 1));
    };
    const RecordDecl* record = type->getAsRecordDecl();
    if (const auto* instance = dyn_cast_or_null<CXXRecordDecl>(record); instance && instance->hasDefinition())
      shape.isConstructible = instance->hasDefaultConstructor();
    if (type->isIntegralOrEnumerationType())
      shape.kind = Kind::Integer;
    else if (type->isRealFloatingType() || type->isTemplateTypeParmType())
      shape.kind = Kind::Real;
    else if (llvm::StringRef(shape.type).ends_with("MPI_Comm"))
      shape.kind = Kind::Communicator;
    else if (depth == maxDepth)
      return shape;
    else if (const QualType function = calledAs(declared); !function.isNull())
      addFunction(shape, function);
    else if (type->isPointerType() && isData(type->getPointeeType()))
      holding(Kind::Pointer, type->isVoidPointerType() ? context.CharTy : type->getPointeeType());
    else if (const ArrayType* array = context.getAsArrayType(type); array && !type->isIncompleteArrayType())
      holding(Kind::Array, array->getElementType());
    else if (record != nullptr && record->getName() == "omp_lock_t")
      shape.kind = Kind::Lock;
    else if (const auto [kind, element] = container(type); !element.isNull())
      holding(kind, element);
    else if (record != nullptr && record->getDefinition() != nullptr && isOpen(*record))
      addFields(shape, *record->getDefinition(), depth);
    return shape;
  }

  /// A typedef can hide a qualifier, or be out of the driver's reach, so the type is spelt in full where it
  /// can be.
  [[nodiscard]] std::string spell(QualType type) const {
    Qualifiers dropped;
    type = context.getUnqualifiedArrayType(type, dropped);
    const std::string full = type.getCanonicalType().getAsString(policy);
    // The program is built with another mpi.h, which has other types behind MPI's names.
    const bool hasName =
        llvm::none_of(std::array{"(unnamed", "(anonymous", "parcheck_mpi_"},
                      [&](const char* sign) { return llvm::StringRef(full).contains(sign); });
    return context.getLangOpts().CPlusPlus && !type->isDependentType() && hasName ? full
                                                                                  : type.getAsString(policy);
  }

  const ASTContext& context;
  PrintingPolicy policy;

private:
  static constexpr unsigned maxDepth = 5;

  static bool isData(QualType pointee) {
    return pointee->isVoidType() || pointee->isDependentType() ||
           (!pointee->isFunctionType() && !pointee->isIncompleteType());
  }

  /// A library's classes keep invariants of their own. CUDA's vector types are plain.
  [[nodiscard]] bool isOpen(const RecordDecl& record) const {
    if (record.isUnion()) return false;
    return !context.getSourceManager().isInSystemHeader(record.getLocation()) ||
           (!record.field_empty() && record.field_begin()->getName() == "x");
  }

  static std::pair<Kind, QualType> container(QualType type) {
    const NamedDecl* name = nullptr;
    llvm::ArrayRef<TemplateArgument> arguments;
    if (const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsRecordDecl())) {
      name = instance;
      arguments = instance->getTemplateArgs().asArray();
    } else if (const auto* written = type->getAs<TemplateSpecializationType>()) {
      name = written->getTemplateName().getAsTemplateDecl();
      arguments = written->template_arguments();
    }
    if (name == nullptr || arguments.empty() || arguments[0].getKind() != TemplateArgument::Type ||
        !name->getASTContext().getSourceManager().isInSystemHeader(name->getLocation()))
      return {};
    if (name->getName() == "array") return {Kind::Array, arguments[0].getAsType()};
    if (name->getName() == "span") return {Kind::View, arguments[0].getAsType()};
    if (llvm::is_contained({"vector", "deque", "valarray", "basic_string", "device_vector", "host_vector"},
                           name->getName()))
      return {Kind::Vector, arguments[0].getAsType()};
    return {};
  }

  /// The type of what a function pointer or a std::function calls. Null for others, and for a device's.
  [[nodiscard]] QualType calledAs(QualType declared) const {
    const QualType type = declared.getNonReferenceType();
    if (context.getLangOpts().CUDA || type->isDependentType()) return {};
    if (type->isFunctionPointerType()) return type->getPointeeType();
    const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsRecordDecl());
    return instance != nullptr && instance->isInStdNamespace() && instance->getName() == "function"
               ? instance->getTemplateArgs()[0].getAsType()
               : QualType();
  }

  void addFunction(Shape& shape, QualType function) const {
    shape.kind = Kind::Function;
    shape.parts.push_back(of(function->castAs<FunctionType>()->getReturnType(), "", maxDepth));
    llvm::raw_string_ostream out(shape.declarator);
    function.getCanonicalType().print(out, policy, "@");
  }

  void addFields(Shape& shape, const RecordDecl& record, unsigned depth) const {
    shape.kind = Kind::Record;
    if (const auto* derived = dyn_cast<CXXRecordDecl>(&record))
      for (const CXXBaseSpecifier& base : derived->bases())
        if (const RecordDecl* parent = base.getType()->getAsRecordDecl();
            parent != nullptr && isOpen(*parent))
          addFields(shape, *parent, depth);
    for (const FieldDecl* field : record.fields()) {
      const QualType type = field->getType();
      // A list or a tree ends at once.
      const bool leadsBack = type->isPointerType() && type->getPointeeType()->getAsRecordDecl() == &record;
      if (field->getIdentifier() != nullptr && !type->isReferenceType() && !leadsBack)
        shape.parts.push_back(of(type, field->getNameAsString(), depth + 1));
    }
  }
};

void collectGlobals(const Stmt* statement, llvm::SetVector<const VarDecl*>& globals,
                    std::set<const FunctionDecl*>& visited) {
  if (statement == nullptr) return;
  if (const auto* captured = dyn_cast<CapturedStmt>(statement))
    collectGlobals(captured->getCapturedStmt(), globals, visited);
  for (const Stmt* child : statement->children()) collectGlobals(child, globals, visited);
  const auto* name = dyn_cast<DeclRefExpr>(statement);
  if (name == nullptr) return;
  const ValueDecl* used = name->getDecl();
  if (used->getASTContext().getSourceManager().isInSystemHeader(used->getLocation())) return;
  if (const auto* callee = dyn_cast<FunctionDecl>(used); callee != nullptr && visited.insert(callee).second)
    collectGlobals(callee->getBody(), globals, visited);
  const auto* variable = dyn_cast<VarDecl>(used);
  if (variable != nullptr && variable->isFileVarDecl() &&
      !variable->getType().isConstant(used->getASTContext()) && !variable->hasAttr<CUDADeviceAttr>() &&
      !variable->hasAttr<CUDAConstantAttr>() && !variable->hasAttr<CUDASharedAttr>())
    globals.insert(variable->getCanonicalDecl());
}

/// An instantiation that the program has, or else the template's own text.
const FunctionDecl* concrete(const FunctionDecl& function) {
  if (const FunctionTemplateDecl* pattern = function.getDescribedFunctionTemplate())
    for (const FunctionDecl* instance : pattern->specializations())
      if (instance->isReferenced() || instance->isDefined()) return instance;
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  if (const ClassTemplateDecl* pattern = method ? method->getParent()->getDescribedClassTemplate() : nullptr)
    for (const ClassTemplateSpecializationDecl* instance : pattern->specializations())
      for (const CXXMethodDecl* each : instance->methods())
        if (each->getInstantiatedFromMemberFunction() == method->getCanonicalDecl()) return each;
  return &function;
}

/// Gives each parameter a plain value under its own name, and returns the list of those names.
std::string standIns(const TemplateParameterList& parameters, std::string& declarations) {
  std::vector<std::string> names;
  for (const NamedDecl* parameter : parameters) {
    if (parameter->getIdentifier() == nullptr) break;
    const std::string name = names.emplace_back(parameter->getName());
    if (const auto* value = dyn_cast<NonTypeTemplateParmDecl>(parameter))
      declarations += "constexpr auto " + name + " = (" + value->getType().getAsString() + ")32;\n";
    else
      declarations += "typedef float " + name + ";\n";
  }
  return "<" + llvm::join(names, ", ") + ">";
}

} // namespace

Signature readSignature(const FunctionDecl& written) {
  const FunctionDecl& function = *concrete(written);
  const Shaper shaper(function.getASTContext());
  Signature signature{.isKernel = function.hasAttr<CUDAGlobalAttr>(),
                      .returnsNumber = function.getReturnType()->isRealType()};
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  const bool hasObject = method != nullptr && method->isInstance();
  llvm::raw_string_ostream callee(signature.callee);
  function.getNameForDiagnostic(callee, shaper.policy, /*Qualified=*/!hasObject);
  if (const FunctionTemplateDecl* pattern = function.getDescribedFunctionTemplate())
    callee << standIns(*pattern->getTemplateParameters(), signature.declarations);
  if (hasObject) {
    const CXXRecordDecl* owner = method->getParent();
    signature.object = shaper.of(shaper.context.getCanonicalTagType(owner), "this");
    if (const ClassTemplateDecl* pattern = owner->getDescribedClassTemplate())
      signature.object->type = pattern->getQualifiedNameAsString() +
                               standIns(*pattern->getTemplateParameters(), signature.declarations);
  }
  for (const auto [index, parameter] : llvm::enumerate(function.parameters())) {
    const bool named = parameter->getIdentifier() != nullptr;
    signature.parameters.push_back(shaper.of(
        parameter->getType(), named ? parameter->getNameAsString() : "unnamed" + std::to_string(index)));
  }
  llvm::SetVector<const VarDecl*> globals;
  std::set<const FunctionDecl*> visited;
  collectGlobals(written.getBody(), globals, visited);
  for (const VarDecl* global : globals) {
    std::string name;
    llvm::raw_string_ostream out(name);
    global->printQualifiedName(out, shaper.policy);
    signature.globals.push_back(shaper.of(global->getType(), name));
    signature.globals.back().isInitialized = global->getAnyInitializer() != nullptr &&
                                             !isa<CXXConstructExpr>(global->getAnyInitializer()) &&
                                             !global->getType()->isPointerType();
  }
  return signature;
}

} // namespace parcheck::outline

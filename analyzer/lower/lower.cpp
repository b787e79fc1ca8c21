// Chooses what to lower: the functions that the unit owns, those that hold a region, and all they use.
#include "lower/lower.h"

#include "ir/program.h"
#include "lower/cuda/cuda.h"
#include "lower/function_lowering.h"
#include "lower/sycl/sycl.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>
#include <clang/AST/StmtOpenACC.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/xxhash.h>

namespace parcheck::lower {

using namespace clang;

namespace {

constexpr std::size_t longestSpelling = 60;

bool holdsRegion(const ASTContext& context, const Stmt* statement) {
  return statement && (isa<OMPExecutableDirective, OpenACCConstructStmt, CUDAKernelCallExpr>(statement) ||
                       sycl::isLaunch(context, statement) ||
                       llvm::any_of(statement->children(),
                                    [&](const Stmt* child) { return holdsRegion(context, child); }));
}

/// The method and all that it overrides.
std::vector<const CXXMethodDecl*> lineageOf(const CXXMethodDecl* method) {
  std::vector<const CXXMethodDecl*> all{method->getCanonicalDecl()};
  for (std::size_t index = 0; index < all.size(); ++index)
    llvm::append_range(all, all[index]->overridden_methods());
  return all;
}

ir::Space spaceOf(const VarDecl* variable) {
  if (variable->hasAttr<CUDASharedAttr>()) return ir::Space::Shared;
  if (variable->hasAttr<CUDADeviceAttr>() || variable->hasAttr<CUDAConstantAttr>()) return ir::Space::Device;
  const bool perThread = llvm::any_of(variable->redecls(), [](const VarDecl* declaration) {
    return declaration->getTLSKind() != VarDecl::TLS_None || declaration->hasAttr<OMPThreadPrivateDeclAttr>();
  });
  return perThread ? ir::Space::ThreadLocal : ir::Space::Static;
}

} // namespace

UnitLowering::UnitLowering(ASTContext& context, Instantiate instantiate)
    : context_(context), instantiate_(instantiate), sources_(context.getSourceManager()),
      mangler_(ItaniumMangleContext::create(context, context.getDiagnostics())) {}

ir::Unit UnitLowering::run() {
  spanOf(sources_.getLocForStartOfFile(sources_.getMainFileID()));
  for (const Decl* declaration : context_.getTraversalScope()) findFunctions(declaration);
  for (std::size_t function = 0, initializer = 0;
       function < functions_.size() || initializer < initializers_.size();) {
    if (function < functions_.size()) {
      const FunctionDecl* definition = functions_[function++];
      unit_.functions.push_back(FunctionLowering(*this).lower(definition));
    } else {
      const VarDecl* variable = initializers_[initializer++];
      unit_.functions.push_back(FunctionLowering(*this).lowerInitializer(variable));
      unit_.functions.back().key = ir::initializerKey(unit_.globals[globalIndex(variable)].key);
    }
  }
  for (ir::Function& function : unit_.functions)
    if (syclKernels_.contains(function.key)) function.kernel = function.sycl = true;
  return std::move(unit_);
}

void UnitLowering::findFunctions(const Decl* declaration) {
  if (!declaration || (!isa<TranslationUnitDecl>(declaration) && isLibrary(declaration))) return;
  if (const auto* friendship = dyn_cast<FriendDecl>(declaration)) {
    findFunctions(friendship->getFriendDecl());
  } else if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
    consider(function);
  } else if (const auto* pattern = dyn_cast<FunctionTemplateDecl>(declaration)) {
    for (const FunctionDecl* instance : pattern->specializations()) consider(instance);
    consider(pattern->getTemplatedDecl());
  } else if (const auto* pattern = dyn_cast<ClassTemplateDecl>(declaration)) {
    for (const auto* instance : pattern->specializations()) findFunctions(instance);
    findFunctions(pattern->getTemplatedDecl());
  } else if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
    // Another unit may ask for its value.
    if (variable->isThisDeclarationADefinition() && variable->isExternallyVisible() &&
        !variable->isTemplated() && variable->getType().isTrivialType(context_) &&
        sources_.isInMainFile(variable->getLocation()))
      globalIndex(variable);
  } else if (isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl, CXXRecordDecl, ExportDecl>(
                 declaration)) {
    for (const Decl* member : cast<DeclContext>(declaration)->decls()) findFunctions(member);
  }
}

void UnitLowering::consider(const FunctionDecl* function) {
  if (!function->doesThisDeclarationHaveABody() || function->isInvalidDecl()) return;
  if (const auto* method = dyn_cast<CXXMethodDecl>(function);
      method && method->isVirtual() && !method->isTemplated())
    for (const CXXMethodDecl* base : lineageOf(method)) overriders_[base].push_back(method);
  const bool region = function->hasAttr<CUDAGlobalAttr>() || holdsRegion(context_, function->getBody());
  // Other units count on this one for a definition that is not inline, whichever file holds its text.
  if (region || (!function->isTemplated() &&
                 (sources_.isInMainFile(sources_.getExpansionLoc(function->getLocation())) ||
                  llvm::is_contained({GVA_StrongExternal, GVA_StrongODR},
                                     context_.GetGVALinkageForFunction(function)))))
    keyOf(function);
}

bool UnitLowering::isLibrary(const Decl* declaration) const {
  const SourceLocation location = declaration->getLocation();
  return location.isInvalid() || sources_.isInSystemHeader(sources_.getExpansionLoc(location));
}

void UnitLowering::define(const Decl* instance) const {
  const auto* record = dyn_cast_if_present<CXXRecordDecl>(instance);
  const auto* function = dyn_cast_if_present<FunctionDecl>(instance);
  const bool waits = record ? !record->hasDefinition() && !record->isDependentContext()
                            : function && !function->hasBody() && function->isImplicitlyInstantiable() &&
                                  !function->isDependentContext();
  if (waits && !isLibrary(instance)) instantiate_(const_cast<Decl&>(*instance));
}

std::string UnitLowering::uniqueName(const NamedDecl* declaration) {
  std::string name;
  llvm::raw_string_ostream out(name);
  const auto* function = dyn_cast<FunctionDecl>(declaration);
  if (!declaration->isExternallyVisible() || declaration->isTemplated() ||
      declaration->getParentFunctionOrMethod())
    out << declaration->getDeclName() << '@' << llvm::xxh3_64bits(unit_.files.front()) % 1000000007 << '#'
        << namesakes_[declaration->getDeclName().getAsString()]++;
  else if (!mangler_->shouldMangleDeclName(declaration))
    out << declaration->getDeclName();
  else if (function && function->hasAttr<CUDAGlobalAttr>())
    mangler_->mangleName(GlobalDecl(function, KernelReferenceKind::Kernel), out);
  else if (const auto* constructor = dyn_cast<CXXConstructorDecl>(declaration))
    mangler_->mangleName(GlobalDecl(constructor, Ctor_Complete), out);
  else if (const auto* destructor = dyn_cast<CXXDestructorDecl>(declaration))
    mangler_->mangleName(GlobalDecl(destructor, Dtor_Complete), out);
  else
    mangler_->mangleName(function ? GlobalDecl(function) : GlobalDecl(cast<VarDecl>(declaration)), out);
  return name;
}

std::string UnitLowering::keyOf(const FunctionDecl* function) {
  function = function->getCanonicalDecl();
  if (const auto known = keys_.find(function); known != keys_.end()) return known->second;
  std::string key = uniqueName(function);
  keys_[function] = key;
  if (const FunctionDecl* definition = nullptr;
      function->hasBody(definition) && definition->getBody() && !isLibrary(definition))
    functions_.push_back(definition);
  return key;
}

std::string UnitLowering::keyOfVirtual(const CXXMethodDecl* method) {
  for (const CXXMethodDecl* overrider : overridersOf(method)) keyOf(overrider);
  return keyOf(method);
}

std::vector<std::string> UnitLowering::overriddenKeys(const CXXMethodDecl* method) {
  std::vector<std::string> keys;
  for (const CXXMethodDecl* base : lineageOf(method)) keys.push_back(keyOf(base));
  return keys;
}

/// `path` leads from the whole object to one of its bases, and has the offset of each.
void UnitLowering::listOverrides(Bases path, std::vector<ir::Override>& table) {
  const auto [record, offset] = path.back();
  if (isLibrary(record)) return;
  for (const CXXMethodDecl* method : record->methods()) {
    if (!method->isVirtual()) continue;
    for (const auto& [derived, start] : path)
      if (const CXXMethodDecl* overrider = method->getCorrespondingMethodDeclaredInClass(derived)) {
        define(overrider);
        table.push_back({keyOf(method), keyOf(overrider), offset, start});
        break;
      }
  }
  for (const CXXBaseSpecifier& base : record->bases()) {
    const CXXRecordDecl* inner = base.getType()->getAsCXXRecordDecl();
    path.emplace_back(inner,
                      offset + context_.getASTRecordLayout(record).getBaseClassOffset(inner).getQuantity());
    listOverrides(path, table);
    path.pop_back();
  }
}

std::int64_t UnitLowering::classIndex(const CXXRecordDecl* record) {
  const auto [entry, isNew] = classes_.try_emplace(record, unit_.classes.size());
  if (isNew) listOverrides({{record, 0}}, unit_.classes.emplace_back());
  return entry->second;
}

std::int64_t UnitLowering::globalIndex(const VarDecl* variable) {
  variable = variable->getCanonicalDecl();
  if (const auto known = globals_.find(variable); known != globals_.end()) return known->second;
  const VarDecl* definition =
      variable->getDefinition() ? variable->getDefinition() : variable->getActingDefinition();
  if (!definition) variable->getAnyInitializer(definition);
  const QualType type = (definition ? definition : variable->getMostRecentDecl())->getType();
  const ir::Space space = spaceOf(variable);
  const auto target = OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable->getMostRecentDecl());
  unit_.globals.push_back(
      {.key = uniqueName(variable),
       .variable = {variable->getNameAsString(), typeOf(type), type->isReferenceType() ? 8 : sizeOf(type),
                    type->isArrayType(), spanOf(variable->getLocation())},
       .space = space,
       .constant =
           type.isConstant(context_) && (space != ir::Space::Device || (definition && definition->hasInit())),
       .internal = !variable->isExternallyVisible(),
       .synchronized = isLibrary(variable) && type->isRecordType(),
       .declaredTarget = target && *target != OMPDeclareTargetDeclAttr::MT_Link,
       .deviceOnly = !type.isConstant(context_) && cuda::isDeviceOnly(variable->getMostRecentDecl())});
  // A local's initializer may use the function's own variables, so only a constant one can stand alone.
  if (definition && space != ir::Space::Shared && !definition->isTemplated() &&
      (!isLibrary(definition) || type.isConstQualified()) &&
      (!definition->isStaticLocal() || !definition->hasInit() ||
       definition->getInit()->isConstantInitializer(context_, false)))
    initializers_.push_back(definition);
  return globals_[variable] = static_cast<std::int64_t>(unit_.globals.size()) - 1;
}

ir::Type UnitLowering::typeOf(QualType type) const {
  using ir::TypeKind;
  if (type.isNull() || type->isVoidType()) return {};
  if (const auto* atomic = type->getAs<AtomicType>()) type = atomic->getValueType();
  if (type->isReferenceType() || type->isPointerType() || type->isNullPtrType() || type->isFunctionType())
    return ir::pointerType;
  if (type->isArrayType() || type->isRecordType()) return {TypeKind::Record, 0};
  const auto size = static_cast<std::uint32_t>(sizeOf(type));
  if (type->isBooleanType()) return ir::boolType;
  if (!type->isDependentType() && type->isIntegralOrEnumerationType())
    return {type->isSignedIntegerOrEnumerationType() ? TypeKind::Signed : TypeKind::Unsigned, size};
  return {TypeKind::Float, size};
}

std::int64_t UnitLowering::sizeOf(QualType type) const {
  type = type.getNonReferenceType();
  if (type->isVoidType() || type->isFunctionType()) return 1;
  // A template that is never instantiated is checked as if its types were eight bytes wide.
  if (type->isDependentType() || type->isUndeducedType() || type->isPlaceholderType())
    return type->isArrayType() ? 0 : 8;
  if (type->isIncompleteType() || !type->isConstantSizeType()) return 0;
  if (const auto* record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
      record && record->isInvalidDecl())
    return 0;
  return context_.getTypeSizeInChars(type).getQuantity();
}

ir::Span UnitLowering::spanOf(SourceRange range) {
  if (range.isInvalid()) return {};
  // Text from a macro's argument is the user's own, where the macro is used.
  CharSourceRange text =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(range), sources_, context_.getLangOpts());
  if (text.isInvalid())
    text = Lexer::getAsCharRange(sources_.getExpansionRange(range).getAsRange(), sources_,
                                 context_.getLangOpts());
  const auto [file, offset] = sources_.getDecomposedLoc(
      text.isValid() ? text.getBegin() : sources_.getExpansionLoc(range.getBegin()));
  const auto [endFile, end] = sources_.getDecomposedLoc(text.getEnd());
  const auto [entry, isNew] = files_.try_emplace(file, 0);
  if (isNew) {
    const auto reference = sources_.getFileEntryRefForID(file);
    if (!reference) return files_.erase(entry), ir::Span{};
    const std::string path = sources_.getFileManager().getCanonicalName(*reference).str();
    entry->second = static_cast<std::uint32_t>(llvm::find(unit_.files, path) - unit_.files.begin());
    if (entry->second == unit_.files.size()) unit_.files.push_back(path);
  }
  return {entry->second,
          sources_.getLineNumber(file, offset),
          sources_.getColumnNumber(file, offset),
          offset,
          endFile == file && end > offset ? end - offset : 0,
          range.getBegin().isMacroID() || range.getEnd().isMacroID()};
}

std::string UnitLowering::spellingOf(const Expr* expression) const {
  expression = expression->IgnoreParenImpCasts();
  if (const auto* name = dyn_cast<DeclRefExpr>(expression)) return name->getDecl()->getNameAsString();
  std::string source = Lexer::getSourceText(CharSourceRange::getTokenRange(expression->getSourceRange()),
                                            sources_, context_.getLangOpts())
                           .str();
  if (source.empty()) {
    llvm::raw_string_ostream out(source);
    expression->printPretty(out, nullptr, context_.getPrintingPolicy());
  }
  std::string text;
  for (const char letter : source) {
    const bool blank = isWhitespace(letter) || letter == '\\';
    if (!blank || !text.ends_with(' ')) text += blank ? ' ' : isASCII(letter) ? letter : '?';
    if (text.size() >= longestSpelling) return text + "...";
  }
  return text;
}

ir::Unit lowerUnit(ASTContext& context, Instantiate instantiate) {
  return UnitLowering(context, instantiate).run();
}

} // namespace parcheck::lower

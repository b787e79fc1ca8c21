// What the functions of one translation unit share while they are lowered: types, locations and names.
#pragma once

#include "lower/build.h"
#include "lower/lower.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Mangle.h>
#include <llvm/ADT/StringSet.h>

namespace parcheck::lower {

class UnitLowering {
public:
  UnitLowering(clang::ASTContext& context, Instantiate instantiate);

  ir::Unit run();

  clang::ASTContext& context() const { return context_; }
  /// A reference is a pointer; arrays and classes are records.
  ir::Type typeOf(clang::QualType type) const;
  /// In bytes; 0 where it is not a constant.
  std::int64_t sizeOf(clang::QualType type) const;
  ir::Span spanOf(clang::SourceRange range);
  /// The source text on one line, cut short if it is long.
  std::string spellingOf(const clang::Expr* expression) const;

  /// Whether the declaration belongs to a library, whose function bodies are never read.
  bool isLibrary(const clang::Decl* declaration) const;
  /// Instantiates the user's class or function, if only the library's bodies would have. It may be null.
  void define(const clang::Decl* instance) const;
  /// Also queues the function's definition, if there is one.
  std::string keyOf(const clang::FunctionDecl* function);
  /// Makes a function object's call operator a SYCL kernel.
  void markKernel(const clang::FunctionDecl* callOperator) { syclKernels_.insert(keyOf(callOperator)); }
  /// Like `keyOf`, and queues the methods that override it too.
  std::string keyOfVirtual(const clang::CXXMethodDecl* method);
  /// The keys of the method and of all that it overrides.
  std::vector<std::string> overriddenKeys(const clang::CXXMethodDecl* method);
  /// The definitions in this unit that a virtual call of the method may reach.
  std::vector<const clang::CXXMethodDecl*> overridersOf(const clang::CXXMethodDecl* method) const {
    return overriders_.lookup(method->getCanonicalDecl());
  }
  std::int64_t globalIndex(const clang::VarDecl* variable);
  /// Into Unit::classes.
  std::int64_t classIndex(const clang::CXXRecordDecl* record);

private:
  void findFunctions(const clang::Decl* declaration);
  void consider(const clang::FunctionDecl* function);
  using Bases = llvm::SmallVector<std::pair<const clang::CXXRecordDecl*, std::int64_t>>;
  void listOverrides(Bases path, std::vector<ir::Override>& table);
  std::string uniqueName(const clang::NamedDecl* declaration);

  clang::ASTContext& context_;
  Instantiate instantiate_;
  const clang::SourceManager& sources_;
  std::unique_ptr<clang::MangleContext> mangler_;
  ir::Unit unit_;
  llvm::DenseMap<clang::FileID, std::uint32_t> files_;
  llvm::DenseMap<const clang::Decl*, std::string> keys_;
  llvm::DenseMap<const clang::Decl*, std::int64_t> globals_;
  llvm::DenseMap<const clang::Decl*, std::int64_t> classes_;
  std::vector<const clang::FunctionDecl*> functions_;
  std::vector<const clang::VarDecl*> initializers_;
  llvm::DenseMap<const clang::Decl*, std::vector<const clang::CXXMethodDecl*>> overriders_;
  llvm::StringMap<unsigned> namesakes_; ///< Counted by name, so that an edit renumbers few keys.
  llvm::StringSet<> syclKernels_;
};

} // namespace parcheck::lower

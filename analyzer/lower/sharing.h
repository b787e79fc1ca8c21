// Clauses that copy or move data, which OpenMP and OpenACC have in common.
#pragma once

#include "lower/function_lowering.h"

namespace parcheck::lower {

/// Makes the clauses of one directive. A private copy stands for its variable until this is destroyed.
class SharingClauses {
public:
  explicit SharingClauses(FunctionLowering& function) : function_(function), outer_(function.variables) {}
  SharingClauses(const SharingClauses&) = delete;
  SharingClauses& operator=(const SharingClauses&) = delete;
  ~SharingClauses();

  /// The variable or member that a list item names, through any subscripts and sections.
  static const clang::ValueDecl* declarationOf(const clang::Expr* item);
  bool isPrivate(const clang::ValueDecl* variable) const { return copies_.contains(variable); }

  /// `setUp` builds an object of class type at its first argument, from the original at its second.
  Node privateCopy(ir::ClauseKind kind, const clang::Expr* item,
                   llvm::function_ref<Node(const Node&, const Node&)> setUp = {});
  /// A clause that names a range of memory.
  Node range(ir::ClauseKind kind, const clang::Expr* item);
  /// From here on the copies replace their variables.
  void apply();

private:
  FunctionLowering& function_;
  llvm::DenseMap<const clang::Decl*, Node> outer_;
  llvm::DenseMap<const clang::Decl*, Node> copies_;
};

} // namespace parcheck::lower

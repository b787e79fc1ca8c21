// What OpenMP and OpenACC have in common: pragmas, divided loops, and clauses that copy or move data.
#pragma once

#include "lower/function_lowering.h"

namespace parcheck::lower {

/// Makes the nodes that stand for one pragma.
class Pragma {
public:
  Pragma(FunctionLowering& function, std::string name, const clang::Stmt* directive, const clang::Stmt* body);

  const std::string& name() const { return name_; }
  Node place(Node node) const;
  Node construct(ir::Construct kind, Nodes clauses, Node body) const;

private:
  std::string name_;
  ir::Span span_;
  std::optional<ir::Span> end_; ///< Of its body.
};

/// The `count` nested loops that a directive divides, with an Iteration around the innermost body.
Node divideLoops(FunctionLowering& function, const clang::Stmt* statement, unsigned count);
/// The variable from outside a loop to which its header gives a first value; null if there is none.
const clang::Expr* counterOf(const clang::Stmt* loop);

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

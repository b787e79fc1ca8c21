// Lowers one function. Scalars become values; arrays and classes live in memory and are built in place.
// Its methods are spread over the files of this folder by subject.
#pragma once

#include "lower/unit_lowering.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

namespace parcheck::lower {

namespace openacc {
struct Nest;
}

/// A call in any of its spellings: of a function, a method, an operator or a constructor.
struct CallSite {
  const clang::Expr* expression = nullptr;
  const clang::FunctionDecl* callee = nullptr;
  const clang::Expr* object = nullptr; ///< Of a method; a pointer or the object itself.
  llvm::ArrayRef<const clang::Expr*> arguments;
  std::optional<Node> result; ///< Where a record is built. It is cheap, and may be used many times.
};

class FunctionLowering {
public:
  explicit FunctionLowering(UnitLowering& unit) : unit(unit), context(unit.context()) {}

  ir::Function lower(const clang::FunctionDecl* definition);
  ir::Function lowerInitializer(const clang::VarDecl* variable);

  // statements.cpp
  Node statement(const clang::Stmt* statement);
  /// The body of a loop or a branch, which is a scope even without braces.
  Node scope(const clang::Stmt* code) {
    return llvm::isa_and_nonnull<clang::DeclStmt>(code) ? statements(code) : statement(code);
  }
  /// `body` gives the lowered body, in which `continue` is already understood.
  Node loop(const clang::Stmt* statement, llvm::function_ref<Node(const clang::Stmt*)> body);

  // expressions.cpp
  /// For a record, the address of the object or of a temporary.
  Node value(const clang::Expr* expression);
  Node address(const clang::Expr* expression);
  Node discard(const clang::Expr* expression);
  Node condition(const clang::Expr* expression) { return convert(value(expression), ir::boolType); }
  Node bytesOf(clang::QualType type);
  Node gap(const clang::Stmt* where, std::string reason, ir::Type type = {}, Nodes evaluated = {});
  /// Gives a node the place, and for an access the spelling, of the source that it stands for.
  Node at(const clang::Stmt* where, Node node);
  Node access(const clang::Expr* where, Node node) {
    return named(unit.spellingOf(where), at(where, std::move(node)));
  }

  // initializers.cpp
  /// `to` must be cheap, since it may be used many times.
  Node initialize(const Node& to, clang::QualType type, const clang::Expr* initializer);
  Node zeroed(const Node& to, clang::QualType type, const clang::Stmt* where);
  Node copy(Node to, Node from, clang::QualType type);
  /// Adds a new variable's declaration to `into`, and gives its address.
  Node declare(Nodes& into, std::string name, clang::QualType type, const clang::Stmt* where = nullptr);
  /// Adds the evaluation of `value` to `into`, and gives a cheap node with its result.
  Node bind(Nodes& into, Node value);
  std::int64_t offsetOf(const clang::FieldDecl* field) const;
  std::int64_t baseOffset(const clang::CXXRecordDecl* derived, const clang::CXXBaseSpecifier& base) const;

  // lifetimes.cpp
  /// Nothing where the end of the object's life does nothing. `place` must be cheap.
  std::optional<Node> destroy(const Node& place, clang::QualType type, const clang::Stmt* where);
  /// The same through a pointer, which may be null or lead to an object of a derived class.
  std::optional<Node> destroyThrough(const Node& pointer, clang::QualType type, const clang::Stmt* where);
  /// Says which class the object has that a constructor has just built.
  Node built(const Node& place, clang::QualType type);

  // calls.cpp
  /// Gives the scalar result, or the address that a reference or a record result has.
  Node call(const clang::Expr* expression, std::optional<Node> result = {});
  Node objectOf(const CallSite& site);
  Node argument(const CallSite& site, unsigned index);
  /// Calls a lambda, function object or function pointer with arguments of the given types.
  Node callBack(const clang::Expr* callable, const Node& address,
                llvm::function_ref<Node(clang::QualType)> argument);
  Node callTo(const clang::FunctionDecl* callee, Nodes arguments, const clang::Stmt* where);
  Node virtualCall(const clang::CXXMethodDecl* method, Nodes arguments, const clang::Stmt* where);
  Node repeat(Node count, llvm::function_ref<Node(const Node&)> body);

  bool isOnDevice() const { return function_.onDevice; }

  UnitLowering& unit;
  clang::ASTContext& context;
  /// The address of each variable, and of each member that a clause has made private.
  llvm::DenseMap<const clang::Decl*, Node> variables;
  bool inTry = false;
  bool inTriedRegion = false;          ///< In a directive around which the function expects exceptions.
  const openacc::Nest* nest = nullptr; ///< The OpenACC constructs around the statement being lowered.

private:
  struct Targets {
    std::int64_t breakLabel = 0;
    std::int64_t continueLabel = 0;
  };

  struct Temporary {
    Node place;
    clang::QualType type;
    std::int64_t flag = 0; ///< The slot of the variable that says whether it was made.
  };

  // function.cpp
  std::int64_t newSlot(std::string name = {}, ir::Type type = ir::pointerType);
  std::int64_t newLabel() { return ++labels_; }
  void bindParameters(const clang::FunctionDecl* definition, Nodes& prologue);
  void bindCaptures(const clang::CXXMethodDecl* callOperator, Nodes& prologue);
  void initializeMembers(const clang::CXXConstructorDecl* constructor, Nodes& prologue);

  // statements.cpp
  Node statements(llvm::ArrayRef<const clang::Stmt*> list);
  Nodes partialTrip(const clang::Stmt* loop);
  Node repeatFrom(const clang::LabelDecl* head, const clang::Stmt* first,
                  llvm::ArrayRef<const clang::Stmt*> rest);
  Node declaration(const clang::VarDecl* variable, const clang::Stmt* where);
  Node ifStatement(const clang::IfStmt* statement);
  Node switchStatement(const clang::SwitchStmt* statement);
  Node returnStatement(const clang::ReturnStmt* statement);
  Node tryStatement(const clang::CXXTryStmt* statement);
  Node assembly(const clang::GCCAsmStmt* statement);
  std::int64_t labelOf(const clang::LabelDecl* label);

  // lifetimes.cpp
  Nodes destroyParts(const Node& place, const clang::CXXRecordDecl* record, const clang::Stmt* where);
  /// What the variables that a statement declares do as they end.
  Nodes destructions(const clang::Stmt* declarations);
  /// Runs `rest`, and then ends those variables.
  Node during(const clang::Stmt* declarations, Node rest);
  /// Ends the temporaries that `lower` makes.
  Node fullExpression(const clang::Expr* expression, llvm::function_ref<Node(const clang::Expr*)> lower);
  /// A temporary ends with the full expression, or else with the reference that `keeper` is.
  Node temporary(const clang::Expr* expression, const clang::ValueDecl* keeper = nullptr);
  Node deleteExpression(const clang::CXXDeleteExpr* expression);

  // expressions.cpp
  Node lengthOf(const clang::ArrayType* array);
  Node scalar(const clang::Expr* expression);
  Node loadFrom(const clang::Expr* expression);
  Node variable(const clang::DeclRefExpr* name);
  Node member(const clang::MemberExpr* member);
  Node cast(const clang::CastExpr* cast);
  Node toBase(Node pointer, const clang::CastExpr* cast);
  Node choice(const clang::AbstractConditionalOperator* choice,
              llvm::function_ref<Node(const clang::Expr*)> side);
  Node throwExpression(const clang::CXXThrowExpr* expression);

  // operators.cpp
  Node unaryOperator(const clang::UnaryOperator* expression);
  Node binaryOperator(const clang::BinaryOperator* expression);
  Node arithmetic(clang::BinaryOperatorKind kind, Node left, clang::QualType leftType, Node right,
                  clang::QualType rightType);
  /// An assignment or increment; with `wantAddress` it yields the location, as in C++.
  Node modification(const clang::Expr* expression, bool wantAddress);
  Node bitField(const clang::FieldDecl* field, Node word);
  std::pair<std::int64_t, ir::Type> bitFieldWord(const clang::FieldDecl* field) const;

  // initializers.cpp
  Node initializeList(const Node& to, clang::QualType type, llvm::ArrayRef<clang::Expr*> items,
                      const clang::Expr* list);
  Node newExpression(const clang::CXXNewExpr* expression);
  bool listScalars(clang::QualType type, std::int64_t offset, const std::string& name, Nodes& scalars) const;

  ir::Function function_;
  std::optional<Node> this_;
  std::optional<Node> result_;
  clang::QualType resultType_;
  std::int64_t labels_ = 0; ///< Label 0 is the function's end.
  Targets targets_;
  llvm::DenseMap<const clang::LabelDecl*, std::int64_t> userLabels_;
  llvm::DenseSet<const clang::LabelDecl*> passedLabels_;
  llvm::DenseMap<const clang::SwitchCase*, std::int64_t> caseLabels_;
  llvm::DenseMap<const clang::Expr*, Node> opaqueValues_;
  std::vector<Temporary>* temporaries_ = nullptr; ///< Of the innermost full expression.
  llvm::DenseMap<const clang::Decl*, Nodes>
      kept_; ///< The ends of the temporaries that a variable keeps alive.
  llvm::SmallVector<const clang::CXXRecordDecl*> destroying_;
};

/// Without the wrappers that change neither value nor address.
const clang::Expr* stripped(const clang::Expr* expression);
/// Whether a template as it is written plainly touches nothing but its own object's members and its
/// parameters' values. That serves where only a library's body, which is never read, would instantiate it.
bool keepsToItself(const clang::FunctionDecl* pattern);

} // namespace parcheck::lower

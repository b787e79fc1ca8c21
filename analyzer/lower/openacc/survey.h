// What a construct's body holds, as far as OpenACC's defaults depend on it.
#pragma once

#include <clang/AST/StmtOpenACC.h>
#include <llvm/ADT/MapVector.h>

namespace parcheck::lower::openacc {

template <class Clause> auto clausesOf(const clang::OpenACCConstructStmt* directive) {
  return llvm::map_range(llvm::make_filter_range(directive->clauses(), llvm::IsaPred<Clause>),
                         [](const clang::OpenACCClause* clause) { return llvm::cast<Clause>(clause); });
}
template <class... Clause> bool has(const clang::OpenACCConstructStmt* directive) {
  return llvm::any_of(directive->clauses(), llvm::IsaPred<Clause...>);
}

/// A scalar variable from outside the body.
struct Scalar {
  enum class Use : std::uint8_t { Read, Assigned, Lent };
  const clang::Expr* name = nullptr;
  Use first = Use::Read;
  bool written = false;
  bool counts = false; ///< The header of a loop starts it.
  bool reducedByGangs = false;
};

struct Survey {
  llvm::MapVector<const clang::ValueDecl*, Scalar> scalars;
  bool plainLoop = false;
  bool loopDirective = false;
  bool parallelLoop = false;  ///< One whose directive does not keep it in order.
  bool gangLoop = false;      ///< One that says `gang`, or the call of such a routine.
  bool freeLoop = false;      ///< An outermost parallel one that leaves its level to the compiler.
  bool inGangRoutine = false; ///< Of the function around it.
};

Survey survey(const clang::Stmt* body);

} // namespace parcheck::lower::openacc

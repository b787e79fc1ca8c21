// A directive becomes one nested Directive for each of its leaf constructs.
#include "lower/openmp/clauses.h"
#include "lower/openmp/openmp.h"

#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

namespace parcheck::lower::openmp {

using namespace clang;
using namespace llvm::omp;
using ir::ClauseKind;
using ir::Construct;

namespace {

std::optional<Construct> constructOf(Directive leaf) {
  switch (leaf) {
  case OMPD_parallel: return Construct::Parallel;
  case OMPD_teams: return Construct::Teams;
  case OMPD_target: return Construct::Target;
  case OMPD_target_data: return Construct::TargetData;
  case OMPD_target_enter_data: return Construct::EnterData;
  case OMPD_target_exit_data: return Construct::ExitData;
  case OMPD_target_update: return Construct::TargetUpdate;
  case OMPD_for:
  case OMPD_loop: return Construct::For;
  case OMPD_distribute: return Construct::Distribute;
  case OMPD_simd: return Construct::Simd;
  case OMPD_sections: return Construct::Sections;
  case OMPD_single: return Construct::Single;
  case OMPD_master:
  case OMPD_masked: return Construct::Masked;
  case OMPD_task: return Construct::Task;
  case OMPD_taskloop: return Construct::TaskLoop;
  case OMPD_taskwait: return Construct::TaskWait;
  case OMPD_taskgroup: return Construct::TaskGroup;
  default: return std::nullopt;
  }
}

class DirectiveLowering {
public:
  DirectiveLowering(FunctionLowering& function, const OMPExecutableDirective* directive)
      : function_(function), directive_(directive),
        body_(directive->hasAssociatedStmt() ? directive->getRawStmt() : nullptr),
        pragma_(function, "omp " + getOpenMPDirectiveName(directive->getDirectiveKind()).str(), directive,
                body_) {}

  Node lower() {
    if (isChoice()) return unmodelled("omp metadirective");
    switch (directive_->getDirectiveKind()) {
    case OMPD_barrier: return placed(make(Op::Barrier, {}, ir::BarrierKind::Group));
    case OMPD_critical:
      return exclusive("critical " +
                       cast<OMPCriticalDirective>(directive_)->getDirectiveName().getAsString());
    case OMPD_ordered: return ordered();
    case OMPD_atomic: return atomic();
    // Cancelling only ends work early, and a transformed loop keeps its accesses.
    case OMPD_flush:
    case OMPD_taskyield:
    case OMPD_scan:
    case OMPD_cancel:
    case OMPD_cancellation_point:
    case OMPD_nothing:
    case OMPD_error:
    case OMPD_assume:
    case OMPD_section:
    case OMPD_tile:
    case OMPD_unroll: return function_.statement(body_);
    default: return constructs();
    }
  }

private:
  Node placed(Node node) { return pragma_.place(std::move(node)); }
  Node construct(Construct kind, Nodes clauses, Node body) {
    return pragma_.construct(kind, std::move(clauses), std::move(body));
  }

  /// Clang puts the choice that suits the host in place of a metadirective, whatever may hold at run time.
  bool isChoice() const {
    const SourceManager& sources = function_.context.getSourceManager();
    const auto [file, offset] = sources.getDecomposedSpellingLoc(directive_->getBeginLoc());
    const StringRef text = sources.getBufferData(file);
    StringRef before = text.take_front(offset).rtrim("\\ \t\r\n");
    if (!llvm::isAlpha(text[offset])) return false;
    if (!before.consume_back("(")) return before.ends_with(":");
    return before.rtrim().ends_with("otherwise") || before.rtrim().ends_with("default");
  }

  /// Nothing is known of who runs the body.
  Node unmodelled(const std::string& name) {
    const Directive kind = directive_->getDirectiveKind();
    const bool waits =
        kind == OMPD_scope || (isOpenMPWorksharingDirective(kind) && !isOpenMPParallelDirective(kind));
    return construct(waits ? Construct::Single : Construct::Masked, {},
                     make(Op::Select, {}, 0,
                          function_.gap(directive_, "'" + name + "' is not modelled", ir::boolType),
                          sequence(function_.statement(body_), Node{}), Node{}));
  }

  Node exclusive(const std::string& lock) {
    const Node address = pure(lock, ir::pointerType, {});
    return make(Op::Cleanup, {}, 0,
                sequence(placed(make(Op::Acquire, {}, 0, address)), function_.statement(body_)),
                placed(make(Op::Release, {}, 0, address)));
  }

  Node ordered() {
    if (!body_) return construct(Construct::Ordered, doacrossClauses(function_, directive_), {});
    // A block waits for those of all earlier iterations, and its end lets the next one in.
    const auto point = [&](ir::ClauseKind kind) {
      return construct(Construct::Ordered, {make(Op::Clause, {}, kind)}, {});
    };
    return sequence(point(ir::ClauseKind::Sink),
                    construct(Construct::Ordered, {}, function_.statement(body_)),
                    point(ir::ClauseKind::Source));
  }

  Node atomic() {
    const Expr* location = cast<OMPAtomicDirective>(directive_)->getX();
    if (!location)
      return function_.gap(
          directive_,
          "this atomic construct depends on a parameter of a template that is never instantiated");
    return atomically(function_.address(location), function_.unit.typeOf(location->getType()),
                      function_.statement(body_));
  }

  Node sections() {
    Nodes parts;
    for (const Stmt* section : body_->children()) {
      parts.push_back(construct(Construct::Section, {}, function_.statement(section)));
      parts.back().span = function_.unit.spanOf(section->getBeginLoc());
      parts.back().text = "omp section";
    }
    return block(std::move(parts));
  }

  std::vector<Construct> leaves() const {
    std::vector<Construct> found;
    for (const Directive leaf : getLeafConstructsOrSelf(directive_->getDirectiveKind())) {
      const auto kind = constructOf(leaf);
      if (!kind) return {};
      const auto* binding = directive_->getSingleClause<OMPBindClause>();
      // The iterations of `loop` go to the teams, and then to the threads of each.
      if (leaf == OMPD_loop && (binding ? binding->getBindKind() == OMPC_BIND_teams
                                        : !found.empty() && found.back() == Construct::Teams))
        found.insert(found.end(), {Construct::Distribute, Construct::Parallel});
      found.push_back(leaf == OMPD_loop && binding && binding->getBindKind() == OMPC_BIND_thread
                          ? Construct::Simd
                          : *kind);
    }
    // Waiting for some tasks is running an empty one that depends on them, at once.
    if (found.front() == Construct::TaskWait && directive_->hasClausesOfKind<OMPDependClause>())
      found = {Construct::Task};
    const bool targetTask =
        found.front() == Construct::Target && directive_->hasClausesOfKind<OMPNowaitClause>();
    if (targetTask || directive_->hasClausesOfKind<OMPNogroupClause>())
      found.insert(found.begin(), Construct::Task);
    return found;
  }

  Node constructs() {
    const std::vector<Construct> kinds = leaves();
    if (kinds.empty()) return unmodelled(pragma_.name());
    SharingClauses sharing(function_);
    std::vector<Nodes> clauses = leafClauses(function_, sharing, directive_, kinds);
    const auto* loop = dyn_cast<OMPLoopDirective>(directive_);
    const auto* collapse = directive_->getSingleClause<OMPCollapseClause>();
    Node body = loop ? divideLoops(function_, body_, dividedLoops(loop, collapse))
                : kinds.back() == Construct::Sections ? sections()
                                                      : function_.statement(body_);
    for (std::size_t index = kinds.size(); index-- > 0;)
      body = construct(kinds[index], std::move(clauses[index]), std::move(body));
    return body;
  }

  /// `ordered(n)` numbers the iterations of n loops, though only the collapsed ones are divided.
  unsigned dividedLoops(const OMPLoopDirective* loop, const OMPCollapseClause* collapse) const {
    if (!directive_->hasClausesOfKind<OMPOrderedClause>()) return loop->getLoopsNumber();
    const auto count = collapse && !collapse->getNumForLoops()->isValueDependent()
                           ? collapse->getNumForLoops()->getIntegerConstantExpr(function_.context)
                           : std::nullopt;
    return count ? static_cast<unsigned>(count->getZExtValue()) : 1;
  }

  FunctionLowering& function_;
  const OMPExecutableDirective* directive_;
  const Stmt* body_;
  Pragma pragma_;
};

} // namespace

Node lower(FunctionLowering& function, const OMPExecutableDirective* directive) {
  const llvm::SaveAndRestore tried(function.inTriedRegion, function.inTry);
  return DirectiveLowering(function, directive).lower();
}

} // namespace parcheck::lower::openmp

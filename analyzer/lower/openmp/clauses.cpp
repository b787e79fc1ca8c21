#include "lower/openmp/clauses.h"

#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/StmtOpenMP.h>

namespace parcheck::lower::openmp {

using namespace clang;
using ir::ClauseKind;
using ir::Construct;

namespace {

Operator reductionOperator(DeclarationName name) {
  switch (name.getCXXOverloadedOperator()) {
  case OO_Plus:
  case OO_Minus: return Operator::Add;
  case OO_Star: return Operator::Multiply;
  case OO_Amp: return Operator::BitAnd;
  case OO_Pipe: return Operator::BitOr;
  case OO_Caret: return Operator::BitXor;
  case OO_AmpAmp: return Operator::LogicalAnd;
  case OO_PipePipe: return Operator::LogicalOr;
  default:
    return name.getAsString() == "min"   ? Operator::Min
           : name.getAsString() == "max" ? Operator::Max
                                         : Operator::Other;
  }
}

const VarDecl* variableOf(const Expr* name) {
  return name ? dyn_cast<VarDecl>(cast<DeclRefExpr>(name)->getDecl()) : nullptr;
}

/// Whether the file asks for unified memory, or has mappers that map more than a clause names.
bool mayShareMemory(const ASTContext& context) {
  return llvm::any_of(context.getTranslationUnitDecl()->noload_decls(),
                      llvm::IsaPred<OMPRequiresDecl, OMPDeclareMapperDecl>);
}

/// The variable in which Clang keeps the runtime's record of a task reduction.
bool isReductionHandle(const ValueDecl* variable) {
  return variable && variable->getDeclName().getAsString() == ".task_red.";
}

class ClauseLowering {
public:
  ClauseLowering(FunctionLowering& function, SharingClauses& sharing, const OMPExecutableDirective* directive,
                 llvm::ArrayRef<Construct> leaves)
      : function_(function), sharing_(sharing), directive_(directive), leaves_(leaves),
        clauses_(leaves.size()) {
    const auto* const target = llvm::find(leaves, Construct::Target);
    const bool addedTask = leaves.size() > 1 && leaves.front() == Construct::Task;
    owner_ = std::min<std::size_t>(target == leaves.end() ? (addedTask ? 1 : 0) : target - leaves.begin() + 1,
                                   leaves.size() - 1);
  }

  std::vector<Nodes> lower() {
    for (const OMPClause* written : directive_->clauses()) control(written);
    if (directive_->getDirectiveKind() == llvm::omp::OMPD_taskwait)
      clauses_.front().push_back(clause(ClauseKind::If, integer(0)));
    if (llvm::is_contained(leaves_, Construct::Target) && mayShareMemory(function_.context))
      add({Construct::Target}, clause(ClauseKind::Unified));
    counters();
    for (const auto* written : directive_->getClausesOfKind<OMPFirstprivateClause>()) firstPrivate(written);
    for (const OMPClause* written : directive_->clauses()) sharing(written);
    sharing_.apply();
    return std::move(clauses_);
  }

private:
  void add(std::initializer_list<Construct> kinds, const Node& lowered) {
    for (const auto [leaf, list] : llvm::zip(leaves_, clauses_))
      if (llvm::is_contained(kinds, leaf)) list.push_back(lowered);
  }

  void ranges(ClauseKind kind, auto items, bool always = false) {
    for (const Expr* item : items) {
      Nodes& list = clauses_[kind <= ClauseKind::MapAlloc && leaves_.front() == Construct::Task ? 1 : 0];
      list.push_back(sharing_.range(kind, item));
      if (always) list.push_back(clause(ClauseKind::Always, list.back()));
    }
  }

  void control(const OMPClause* written) {
    const auto valued = [&](ClauseKind kind, const Expr* expression) {
      return clause(kind, expression ? function_.value(expression) : integer(0));
    };
    if (const auto* test = dyn_cast<OMPIfClause>(written)) {
      const auto only = test->getNameModifier();
      const Node lowered = clause(ClauseKind::If, function_.condition(test->getCondition()));
      if (only == llvm::omp::OMPD_unknown || only == llvm::omp::OMPD_parallel)
        add({Construct::Parallel}, lowered);
      if (only == llvm::omp::OMPD_unknown || only == llvm::omp::OMPD_target)
        add({Construct::Target}, lowered);
      if (only != llvm::omp::OMPD_parallel && only != llvm::omp::OMPD_target && leaves_.size() == 1)
        add({Construct::Task, Construct::TaskLoop, Construct::Simd}, lowered);
    } else if (const auto* last = dyn_cast<OMPFinalClause>(written)) {
      add({Construct::Task, Construct::TaskLoop},
          clause(ClauseKind::Final, function_.condition(last->getCondition())));
    } else if (const auto* threads = dyn_cast<OMPNumThreadsClause>(written)) {
      add({Construct::Parallel}, valued(ClauseKind::Count, threads->getNumThreads()));
    } else if (const auto* teams = dyn_cast<OMPNumTeamsClause>(written)) {
      add({Construct::Teams}, valued(ClauseKind::Count, teams->getNumTeams().back()));
    } else if (const auto* limit = dyn_cast<OMPThreadLimitClause>(written)) {
      add({llvm::is_contained(leaves_, Construct::Teams) ? Construct::Teams : Construct::Target},
          valued(ClauseKind::ThreadLimit, limit->getThreadLimit().front()));
    } else if (const auto* filter = dyn_cast<OMPFilterClause>(written)) {
      add({Construct::Masked}, valued(ClauseKind::Filter, filter->getThreadID()));
    } else if (const auto* length = dyn_cast<OMPSafelenClause>(written)) {
      add({Construct::Simd}, valued(ClauseKind::SafeLength, length->getSafelen()));
    } else if (const auto* schedule = dyn_cast<OMPScheduleClause>(written)) {
      const bool guided = schedule->getScheduleKind() == OMPC_SCHEDULE_guided;
      Node lowered = valued(schedule->getScheduleKind() == OMPC_SCHEDULE_static ? ClauseKind::StaticSchedule
                                                                                : ClauseKind::DynamicSchedule,
                            guided ? nullptr : schedule->getChunkSize());
      if (schedule->getScheduleKind() == OMPC_SCHEDULE_dynamic && !schedule->getChunkSize())
        lowered.kids.front() = integer(1);
      add({Construct::For}, lowered);
    } else if (isa<OMPNowaitClause>(written)) {
      clauses_.back().push_back(clause(ClauseKind::NoWait));
    } else if (const auto* map = dyn_cast<OMPMapClause>(written); map && !map->isImplicit()) {
      const OpenMPMapClauseKind type = map->getMapType();
      ranges(type == OMPC_MAP_to       ? ClauseKind::MapTo
             : type == OMPC_MAP_from   ? ClauseKind::MapFrom
             : type == OMPC_MAP_tofrom ? ClauseKind::MapToFrom
                                       : ClauseKind::MapAlloc,
             map->varlist(), llvm::is_contained(map->getMapTypeModifiers(), OMPC_MAP_MODIFIER_always));
    } else if (const auto* to = dyn_cast<OMPToClause>(written)) {
      ranges(ClauseKind::MapTo, to->varlist());
    } else if (const auto* from = dyn_cast<OMPFromClause>(written)) {
      ranges(ClauseKind::MapFrom, from->varlist());
    } else if (const auto* broadcast = dyn_cast<OMPCopyprivateClause>(written)) {
      ranges(ClauseKind::CopyPrivate, broadcast->varlist());
    } else if (const auto* inherited = dyn_cast<OMPCopyinClause>(written)) {
      for (const Expr* item : inherited->varlist())
        add({Construct::Parallel}, sharing_.range(ClauseKind::CopyIn, item));
    } else if (const auto* depend = dyn_cast<OMPDependClause>(written)) {
      dependences(depend);
    }
  }

  void ordersSomehow(const char* reason) {
    Node unmodelled = function_.gap(directive_, reason, ir::pointerType);
    unmodelled.value = 1;
    clauses_.front().push_back(clause(ClauseKind::DependOut, std::move(unmodelled), integer(0)));
  }

  void dependences(const OMPDependClause* written) {
    const OpenMPDependClauseKind kind = written->getDependencyKind();
    if (written->getModifier() || (kind != OMPC_DEPEND_in && kind != OMPC_DEPEND_out &&
                                   kind != OMPC_DEPEND_inout && kind != OMPC_DEPEND_mutexinoutset)) {
      return ordersSomehow("this form of 'depend' is not modelled");
    }
    ranges(kind == OMPC_DEPEND_in              ? ClauseKind::DependIn
           : kind == OMPC_DEPEND_mutexinoutset ? ClauseKind::DependExclusive
                                               : ClauseKind::DependOut,
           written->varlist());
  }

  /// The variables of the divided loops are private whether or not a clause says so.
  void counters() {
    const auto* loop = dyn_cast<OMPLoopDirective>(directive_);
    if (!loop) return;
    const auto* ordered = directive_->getSingleClause<OMPOrderedClause>();
    const auto count =
        static_cast<unsigned>(ordered && ordered->getNumForLoops() ? ordered->getLoopNumIterations().size()
                                                                   : loop->getLoopsNumber());
    OMPLoopBasedDirective::doForAllLoops(
        directive_->getRawStmt(), true, count, [&](unsigned, const Stmt* nested) {
          if (const Expr* variable = counterOf(nested);
              variable && !sharing_.isPrivate(SharingClauses::declarationOf(variable))) {
            clauses_[owner_].push_back(sharing_.privateCopy(ClauseKind::Counter, variable));
            // Each thread that runs a `simd` loop leaves the last value in the original.
            if (directive_->getDirectiveKind() == llvm::omp::OMPD_simd &&
                !isListed(SharingClauses::declarationOf(variable), false))
              clauses_[owner_].back().kids.push_back(integer(1));
          }
          return false;
        });
  }

  /// `pattern` is the copy as Clang declares it, with an initializer in which `source` is the original.
  Node* copyOf(ClauseKind kind, const Expr* item, const Expr* pattern, const Expr* source, std::size_t leaf) {
    const ValueDecl* variable = SharingClauses::declarationOf(item);
    if (!variable || sharing_.isPrivate(variable)) {
      // A second clause for one variable adds that its last value is kept.
      for (Node& earlier : clauses_[leaf])
        if (kind == ClauseKind::LastPrivate && variable && earlier.text == variable->getNameAsString() &&
            earlier.kids.size() == 4)
          earlier.kids.push_back(integer(1));
      return nullptr;
    }
    const auto setUp = [&](const Node& copy, const Node& original) {
      const VarDecl* declared = variableOf(pattern);
      if (source) function_.variables[variableOf(source)] = original;
      return declared && declared->hasInit()
                 ? function_.initialize(copy, declared->getType(), declared->getInit())
                 : Node{};
    };
    const bool constructed = pattern && function_.context.getLangOpts().CPlusPlus;
    return &clauses_[leaf].emplace_back(constructed ? sharing_.privateCopy(kind, item, setUp)
                                                    : sharing_.privateCopy(kind, item));
  }

  void firstPrivate(const OMPFirstprivateClause* written) {
    // Clang adds copies for a combined taskloop, but the standard shares what its `parallel` shares.
    if (written->isImplicit() && leaves_.front() == Construct::Parallel) return;
    // What Clang adds for a target's scalars makes one copy for the whole device.
    const auto* const target = llvm::find(leaves_, Construct::Target);
    const std::size_t leaf =
        written->isImplicit() && target != leaves_.end() ? target - leaves_.begin() : owner_;
    for (const auto [item, pattern, source] :
         llvm::zip(written->varlist(), written->private_copies(), written->inits()))
      if (const ValueDecl* variable = SharingClauses::declarationOf(item);
          !written->isImplicit() || (!isListed(variable) && !isReductionHandle(variable)))
        copyOf(ClauseKind::FirstPrivate, item, pattern, source, leaf);
  }

  bool isListed(const ValueDecl* variable, bool orKept = true) const {
    return llvm::any_of(directive_->clauses(), [&](const OMPClause* written) {
      return (isa<OMPPrivateClause>(written) ||
              (orKept && isa<OMPLastprivateClause, OMPReductionClause, OMPLinearClause>(written))) &&
             llvm::any_of(written->children(), [&](const Stmt* item) {
               return SharingClauses::declarationOf(cast<Expr>(item)) == variable;
             });
    });
  }

  void reduction(const auto* written, bool scan, std::size_t leaf) {
    for (const auto [item, pattern] : llvm::zip(written->varlist(), written->privates()))
      if (Node* made = copyOf(ClauseKind::Reduction, item, pattern, nullptr, leaf)) {
        const bool builtIn = item->getType()->isDependentType() ||
                             !function_.context.getBaseElementType(item->getType())->isRecordType();
        const Operator op = builtIn ? reductionOperator(written->getNameInfo().getName()) : Operator::Other;
        made->kids.push_back(named(scan ? "inscan" : "", integer(static_cast<std::int64_t>(op))));
      }
  }

  void sharing(const OMPClause* written) {
    if (const auto* plain = dyn_cast<OMPPrivateClause>(written)) {
      for (const auto [item, pattern] : llvm::zip(plain->varlist(), plain->private_copies()))
        copyOf(ClauseKind::Private, item, pattern, nullptr, owner_);
    } else if (const auto* last = dyn_cast<OMPLastprivateClause>(written)) {
      for (const auto [item, pattern] : llvm::zip(last->varlist(), last->private_copies()))
        if (Node* made = copyOf(ClauseKind::LastPrivate, item, pattern, nullptr, owner_);
            made && made->as<ClauseKind>() == ClauseKind::LastPrivate &&
            last->getKind() == OMPC_LASTPRIVATE_conditional)
          made->kids.push_back(integer(0));
    } else if (const auto* linear = dyn_cast<OMPLinearClause>(written)) {
      for (const Expr* item : linear->varlist())
        if (Node* made = copyOf(ClauseKind::Linear, item, nullptr, nullptr, owner_)) {
          Node step =
              linear->getStep() ? convert(function_.value(linear->getStep()), ir::longType) : integer(1);
          const QualType type = item->getType();
          made->kids.push_back(type->isPointerType() ? binary(Operator::Multiply, std::move(step),
                                                              function_.bytesOf(type->getPointeeType()))
                                                     : std::move(step));
        }
    } else if (const auto* reduced = dyn_cast<OMPReductionClause>(written)) {
      reduction(reduced, reduced->getModifier() == OMPC_REDUCTION_inscan, owner_);
    } else if (const auto* joined = dyn_cast<OMPInReductionClause>(written)) {
      reduction(joined, false, leaves_.size() == 2 && leaves_.back() == Construct::Target ? 0 : owner_);
    }
  }

  FunctionLowering& function_;
  SharingClauses& sharing_;
  const OMPExecutableDirective* directive_;
  llvm::ArrayRef<Construct> leaves_;
  std::vector<Nodes> clauses_;
  std::size_t owner_ = 0; ///< The outermost leaf that shares data: its copies are private to all the others.
};

} // namespace

std::vector<Nodes> leafClauses(FunctionLowering& function, SharingClauses& sharing,
                               const OMPExecutableDirective* directive, llvm::ArrayRef<Construct> leaves) {
  return ClauseLowering(function, sharing, directive, leaves).lower();
}

Nodes doacrossClauses(FunctionLowering& function, const OMPExecutableDirective* directive) {
  Nodes clauses;
  const auto add = [&](const auto* written, bool source) {
    Node& made = clauses.emplace_back(clause(source ? ClauseKind::Source : ClauseKind::Sink));
    for (const Expr* item : written->varlist()) {
      const auto* shifted = dyn_cast<BinaryOperator>(item->IgnoreParenImpCasts());
      Node distance = shifted ? convert(function.value(shifted->getRHS()), ir::longType) : integer(0);
      made.kids.push_back(shifted && shifted->getOpcode() == BO_Add
                              ? binary(Operator::Subtract, integer(0), std::move(distance))
                              : std::move(distance));
    }
  };
  for (const auto* written : directive->getClausesOfKind<OMPDependClause>())
    add(written, written->getDependencyKind() == OMPC_DEPEND_source);
  for (const auto* written : directive->getClausesOfKind<OMPDoacrossClause>())
    add(written, written->getDependenceType() == OMPC_DOACROSS_source ||
                     written->getDependenceType() == OMPC_DOACROSS_source_omp_cur_iteration);
  return clauses;
}

} // namespace parcheck::lower::openmp

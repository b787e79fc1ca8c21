// OpenACC in the terms that OpenMP gave the model. A compute construct is a target, gangs are its teams, and
// a worker or vector loop is shared out by a team of threads that ends with the loop.
#include "lower/openacc/openacc.h"
#include "lower/openacc/survey.h"
#include "lower/sharing.h"

#include <clang/AST/DeclOpenACC.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

namespace parcheck::lower::openacc {

using namespace clang;
using ir::ClauseKind;
using ir::Construct;

enum class Compute : std::uint8_t { None, Parallel, Serial, Kernels };

struct Nest {
  Compute compute = Compute::None;
  bool inLoop = false;                                         ///< In one that runs in parallel.
  llvm::DenseSet<const ValueDecl*> mapped;                     ///< By a data clause that is visible here.
  llvm::DenseSet<const ValueDecl*> defaulted;                  ///< Scalars of which no clause speaks.
  llvm::SmallVector<const OpenACCReductionClause*> reductions; ///< Of the compute construct itself.
};

namespace {

/// Stands for a number of gangs or threads that the implementation chooses.
constexpr std::int64_t many = 1024;

Compute computeOf(OpenACCDirectiveKind kind) {
  switch (kind) {
  case OpenACCDirectiveKind::Parallel:
  case OpenACCDirectiveKind::ParallelLoop: return Compute::Parallel;
  case OpenACCDirectiveKind::Serial:
  case OpenACCDirectiveKind::SerialLoop: return Compute::Serial;
  default: return Compute::Kernels;
  }
}

Operator operatorOf(const OpenACCReductionClause* written) {
  static constexpr std::array operators{
      Operator::Add,   Operator::Multiply, Operator::Max,        Operator::Min,       Operator::BitAnd,
      Operator::BitOr, Operator::BitXor,   Operator::LogicalAnd, Operator::LogicalOr, Operator::Other};
  return operators[static_cast<std::size_t>(written->getReductionOp())];
}

/// Nothing for a clause that moves no data. Data that is said to be present is taken to be up to date.
std::optional<ClauseKind> directionOf(const OpenACCClause* written) {
  const auto zeroed = [](const auto* made) {
    return isOpenACCModifierBitSet(made->getModifierList(), OpenACCModifierKind::Zero);
  };
  if (const auto* out = dyn_cast<OpenACCCopyOutClause>(written))
    return zeroed(out) ? ClauseKind::MapToFrom : ClauseKind::MapFrom;
  if (const auto* made = dyn_cast<OpenACCCreateClause>(written))
    return zeroed(made) ? ClauseKind::MapTo : ClauseKind::MapAlloc;
  if (isa<OpenACCCopyClause, OpenACCPresentClause, OpenACCUseDeviceClause>(written))
    return ClauseKind::MapToFrom;
  if (isa<OpenACCCopyInClause, OpenACCDeviceClause>(written)) return ClauseKind::MapTo;
  if (isa<OpenACCHostClause, OpenACCSelfClause>(written)) return ClauseKind::MapFrom;
  return isa<OpenACCDeleteClause>(written) ? std::optional(ClauseKind::MapAlloc) : std::nullopt;
}

llvm::ArrayRef<Expr*> itemsOf(const OpenACCClause* written) {
  if (const auto* self = dyn_cast<OpenACCSelfClause>(written))
    return self->isVarListClause() ? self->getVarList() : llvm::ArrayRef<Expr*>();
  const auto* list = dyn_cast<OpenACCClauseWithVarList>(written);
  return list ? list->getVarList() : llvm::ArrayRef<Expr*>();
}

/// Whether a section such as `rows[0:n][0:m]` goes through pointers, which always reach the device.
bool followsPointers(const Expr* item) {
  const auto* section = dyn_cast<ArraySectionExpr>(item->IgnoreParenImpCasts());
  const Expr* base = section ? section->getBase()->IgnoreParenImpCasts() : nullptr;
  return base && isa<ArraySectionExpr>(base) &&
         (ArraySectionExpr::getBaseOriginalType(base)->isPointerType() || followsPointers(base));
}

bool isDeclared(const ValueDecl* variable) {
  return llvm::any_of(variable->getDeclContext()->noload_decls(), [&](const Decl* sibling) {
    const auto* declare = dyn_cast<OpenACCDeclareDecl>(sibling);
    return declare && llvm::any_of(declare->clauses(), [&](const OpenACCClause* written) {
             return llvm::is_contained(llvm::map_range(itemsOf(written), SharingClauses::declarationOf),
                                       variable);
           });
  });
}

/// What an assignment or an increment changes.
const Expr* targetOf(const Stmt* statement) {
  const auto* expression = dyn_cast_or_null<Expr>(statement);
  const Expr* inner = expression ? stripped(expression)->IgnoreParenImpCasts() : nullptr;
  if (const auto* binary = dyn_cast_or_null<BinaryOperator>(inner)) return binary->getLHS()->IgnoreParens();
  const auto* unary = dyn_cast_or_null<UnaryOperator>(inner);
  return unary ? unary->getSubExpr()->IgnoreParens() : nullptr;
}

/// Clang's own account of this is wrong for some captures.
const Expr* atomicLocation(const ASTContext& context, const Stmt* body, OpenACCAtomicKind kind) {
  const auto* pair = dyn_cast<CompoundStmt>(body);
  const auto* first = dyn_cast<Expr>(pair ? pair->body_front() : body);
  const auto* assignment = dyn_cast_or_null<BinaryOperator>(first ? stripped(first) : nullptr);
  const Expr* source = assignment && assignment->getOpcode() == BO_Assign
                           ? assignment->getRHS()->IgnoreParenImpCasts()
                           : nullptr;
  if (!pair)
    return kind == OpenACCAtomicKind::Read ? source
                                           : targetOf(kind == OpenACCAtomicKind::Capture ? source : first);
  const auto shapeOf = [&](const Expr* expression) {
    llvm::FoldingSetNodeID shape;
    if (expression) expression->Profile(shape, context, true);
    return shape;
  };
  return source && shapeOf(source) == shapeOf(targetOf(pair->body_back())) ? source : targetOf(first);
}

std::string nameOf(const OpenACCConstructStmt* directive) {
  std::string name = "acc ";
  llvm::raw_string_ostream out(name);
  out << directive->getDirectiveKind();
  return name;
}

const Stmt* bodyOf(const OpenACCConstructStmt* directive) {
  const bool standsAlone = isa<OpenACCWaitConstruct, OpenACCCacheConstruct>(directive);
  const auto children = static_cast<const Stmt*>(directive)->children();
  return standsAlone || children.empty() ? nullptr : *children.begin();
}

class DirectiveLowering {
public:
  DirectiveLowering(FunctionLowering& function, const OpenACCConstructStmt* directive)
      : function_(function), directive_(directive), body_(bodyOf(directive)),
        pragma_(function, nameOf(directive), directive, body_), sharing_(function),
        nest_(function.nest ? *function.nest : Nest{}), inside_(function.nest, &nest_) {}

  Node lower() {
    if (isa<OpenACCComputeConstruct, OpenACCCombinedConstruct>(directive_)) return compute();
    switch (directive_->getDirectiveKind()) {
    case OpenACCDirectiveKind::Loop: return loop();
    case OpenACCDirectiveKind::Atomic: return atomic();
    case OpenACCDirectiveKind::Data: return movesData(Construct::TargetData);
    case OpenACCDirectiveKind::EnterData: return movesData(Construct::EnterData);
    case OpenACCDirectiveKind::ExitData: return movesData(Construct::ExitData);
    case OpenACCDirectiveKind::Update: return movesData(Construct::TargetUpdate);
    case OpenACCDirectiveKind::HostData: {
      // The block may do anything to the device's copies.
      const Node doubt = pragma_.construct(Construct::TargetUpdate, dataClauses(), {});
      return sequence(doubt, function_.statement(body_), doubt);
    }
    default: return {};
    }
  }

private:
  struct Leaf {
    Construct kind;
    Nodes clauses;
  };

  Node movesData(Construct kind) {
    Nodes clauses = dataClauses();
    Node moved = pragma_.construct(kind, std::move(clauses), function_.statement(body_));
    const auto tests = clausesOf<OpenACCIfClause>(directive_);
    return body_ || tests.empty()
               ? moved
               : select(function_.condition((*tests.begin())->getConditionExpr()), std::move(moved));
  }

  Nodes dataClauses() {
    Nodes clauses;
    for (const OpenACCClause* written : directive_->clauses())
      for (const Expr* item : itemsOf(written)) {
        const auto direction = directionOf(written);
        const bool whole = !isa<ArraySectionExpr, ArraySubscriptExpr>(item->IgnoreParenImpCasts());
        if (direction && whole) nest_.mapped.insert(SharingClauses::declarationOf(item));
        if (!direction || item->isTypeDependent()) continue;
        const bool enters =
            body_ ? !isa<OpenACCHostDataConstruct>(directive_) : isa<OpenACCEnterDataConstruct>(directive_);
        // Data that may not be moved at all is not blamed for the direction.
        const bool doubtful = followsPointers(item) || has<OpenACCIfClause>(directive_);
        Node made = sharing_.range(enters && doubtful ? ClauseKind::MapToFrom : *direction, item);
        const bool bare = whole && item->IgnoreParenImpCasts()->getType()->isPointerType();
        // A bare pointer says nothing of how much lies behind it, and some compilers take a[n] for a[0:n].
        if (enters && (bare || isa<ArraySubscriptExpr>(item->IgnoreParenImpCasts()))) continue;
        if (bare) made.kids.front() = function_.value(item);
        clauses.push_back(std::move(made));
      }
    return clauses;
  }

  Node atomic() {
    const Expr* location =
        atomicLocation(function_.context, body_, cast<OpenACCAtomicConstruct>(directive_)->getAtomicKind());
    if (!location || location->isTypeDependent())
      return function_.gap(
          directive_,
          "this atomic construct depends on a parameter of a template that is never instantiated");
    return atomically(function_.address(location), function_.unit.typeOf(location->getType()),
                      function_.statement(body_));
  }

  Node compute() {
    const bool combined = isa<OpenACCCombinedConstruct>(directive_);
    const Survey found = survey(body_);
    nest_.compute = computeOf(directive_->getDirectiveKind());
    leaves_.push_back({Construct::Target, dataClauses()});
    if (has<OpenACCIfClause, OpenACCSelfClause>(directive_))
      leaves_.back().clauses.push_back(clause(ClauseKind::If, unknown(ir::boolType)));
    if (nest_.compute == Compute::Kernels) return combined ? loop() : wrap(function_.statement(body_));

    leaves_.push_back({Construct::Teams, nodes(clause(ClauseKind::Count, gangs(found)))});
    if (combined) addCounters(leaves_.back());
    addWrittenClauses(leaves_.back());
    for (const auto& [variable, scalar] : found.scalars) {
      if (!scalar.written || sharing_.isPrivate(variable) || nest_.mapped.contains(variable) ||
          scalar.reducedByGangs || isDeclared(variable))
        continue;
      nest_.defaulted.insert(variable);
      // A value that goes from one iteration to the next is left to the check for races.
      if (!combined || !isParallel())
        addDefault(leaves_.back(), ClauseKind::FirstPrivate, scalar);
      else if (scalar.first == Scalar::Use::Read)
        addDefault(leaves_.front(), ClauseKind::FirstPrivate, scalar);
    }
    if (combined) return loop();
    llvm::append_range(nest_.reductions, clausesOf<OpenACCReductionClause>(directive_));
    sharing_.apply();
    return wrap(function_.statement(body_));
  }

  /// Compilers start one gang where nothing is divided among gangs. Loops with no directive at all are more
  /// likely a mistake than meant for that one.
  Node gangs(const Survey& found) {
    if (nest_.compute == Compute::Serial) return integer(1);
    for (const auto* stated : clausesOf<OpenACCNumGangsClause>(directive_))
      return stated->getIntExprs().size() == 1 ? function_.value(stated->getIntExprs().front())
                                               : integer(many);
    const bool divides =
        isa<OpenACCCombinedConstruct>(directive_)
            ? (isParallel() ? has<OpenACCGangClause>(directive_) || !namesLevel() : found.freeLoop)
            : found.freeLoop || (found.plainLoop && !found.loopDirective);
    return integer(divides || found.gangLoop ? many : 1);
  }

  bool namesLevel() const {
    return has<OpenACCGangClause, OpenACCWorkerClause, OpenACCVectorClause>(directive_);
  }

  /// Whether the programmer vouches for the loop. Elsewhere the compiler must prove it, or keep its order.
  bool isParallel() const {
    return nest_.compute != Compute::Serial && !has<OpenACCSeqClause, OpenACCAutoClause>(directive_) &&
           (nest_.compute != Compute::Kernels || has<OpenACCIndependentClause>(directive_));
  }

  Node loop() {
    // On a combined directive the gangs own the copies.
    const bool owned = leaves_.size() == 2;
    const std::size_t owner = owned ? 1 : leaves_.size();
    const bool mayReduce = has<OpenACCReductionClause>(directive_) && !has<OpenACCSeqClause>(directive_) &&
                           nest_.compute != Compute::Serial;
    if (!isParallel() && !mayReduce) return sequential(owned);
    const Survey found = survey(body_);
    const bool amongGangs =
        nest_.compute == Compute::Parallel || (nest_.compute == Compute::None && found.inGangRoutine);
    const bool gang = isParallel() && amongGangs &&
                      (namesLevel() ? has<OpenACCGangClause>(directive_) : !nest_.inLoop && !found.gangLoop);
    const bool lanes = has<OpenACCWorkerClause, OpenACCVectorClause>(directive_);
    if (gang) leaves_.push_back({Construct::Distribute, staticSchedule()});
    // A routine that is checked on its own has no gangs, so threads stand in for them.
    if (!gang || lanes || nest_.compute == Compute::None || (!namesLevel() && !found.parallelLoop)) {
      leaves_.push_back(
          {Construct::Parallel, nodes(clause(ClauseKind::Count, integer(isParallel() ? many : 1)))});
      leaves_.push_back({Construct::For});
    }
    if (!owned) {
      addCounters(leaves_[owner]);
      addWrittenClauses(leaves_[owner]);
    }
    if (isParallel()) addTemporaries(leaves_[owner], found, lanes);
    nest_.inLoop |= isParallel();
    sharing_.apply();
    return wrap(divideLoops(function_, body_, loopCount()));
  }

  /// A team of one owns its private variables, and its reductions are plain updates.
  Node sequential(bool owned) {
    if (!owned && has<OpenACCPrivateClause>(directive_)) {
      Leaf& team =
          leaves_.emplace_back(Leaf{Construct::Parallel, nodes(clause(ClauseKind::Count, integer(1)))});
      for (const auto* written : clausesOf<OpenACCPrivateClause>(directive_))
        for (const Expr* item : written->getVarList()) addCopy(team, ClauseKind::Private, item);
    }
    sharing_.apply();
    return wrap(function_.statement(body_));
  }

  Nodes staticSchedule() {
    for (const auto* gang : clausesOf<OpenACCGangClause>(directive_))
      for (unsigned index = 0; index < gang->getNumExprs(); ++index)
        if (const auto [kind, size] = gang->getExpr(index); kind == OpenACCGangKind::Static)
          return nodes(clause(ClauseKind::StaticSchedule,
                              isa<OpenACCAsteriskSizeExpr>(size) ? integer(0) : function_.value(size)));
    return {};
  }

  unsigned loopCount() const {
    for (const auto* tile : clausesOf<OpenACCTileClause>(directive_)) return tile->getSizeExprs().size();
    for (const auto* collapse : clausesOf<OpenACCCollapseClause>(directive_))
      if (const Expr* count = collapse->getLoopCount(); !count->isValueDependent())
        return count->EvaluateKnownConstInt(function_.context).getZExtValue();
    return 1;
  }

  Node* addCopy(Leaf& leaf, ClauseKind kind, const Expr* item) {
    const ValueDecl* variable = SharingClauses::declarationOf(item);
    if (!variable || sharing_.isPrivate(variable)) return nullptr;
    return &leaf.clauses.emplace_back(sharing_.privateCopy(kind, item));
  }

  void addDefault(Leaf& leaf, ClauseKind kind, const Scalar& scalar) {
    if (Node* made = addCopy(leaf, kind, scalar.name)) made->kids[3].text = "default";
  }

  void addCounters(Leaf& leaf) {
    OMPLoopBasedDirective::doForAllLoops(body_, true, loopCount(), [&](unsigned, const Stmt* nested) {
      if (const Expr* counter = counterOf(nested)) addCopy(leaf, ClauseKind::Counter, counter);
      return !isa<ForStmt, CXXForRangeStmt>(nested);
    });
  }

  void addReduction(Leaf& leaf, const OpenACCReductionClause* written, const Expr* item) {
    if (Node* made = addCopy(leaf, ClauseKind::Reduction, item))
      made->kids.push_back(integer(static_cast<std::int64_t>(operatorOf(written))));
  }

  void addWrittenClauses(Leaf& leaf) {
    for (const OpenACCClause* written : directive_->clauses())
      for (const Expr* item : itemsOf(written)) {
        if (const auto* reduction = dyn_cast<OpenACCReductionClause>(written))
          addReduction(leaf, reduction, item);
        else if (isa<OpenACCPrivateClause, OpenACCFirstPrivateClause>(written))
          addCopy(leaf, isa<OpenACCPrivateClause>(written) ? ClauseKind::Private : ClauseKind::FirstPrivate,
                  item);
      }
  }

  /// Compilers give each thread its own copy of a scalar that an iteration sets before it uses it. That is
  /// relied on unless the program says that the scalar is shared, as `kernels` and a data clause do, or gives
  /// a gang's own variable to a loop that it calls worker or vector.
  void addTemporaries(Leaf& leaf, const Survey& found, bool lanes) {
    for (const auto* written : std::exchange(nest_.reductions, {}))
      for (const Expr* item : written->getVarList()) addReduction(leaf, written, item);
    for (const auto& [variable, scalar] : found.scalars) {
      const bool stated = nest_.compute == Compute::Kernels || nest_.mapped.contains(variable) ||
                          (lanes && nest_.compute != Compute::None);
      if (scalar.first == Scalar::Use::Read ||
          (stated && !scalar.counts && !nest_.defaulted.contains(variable)))
        continue;
      if (nest_.compute != Compute::None || cast<VarDecl>(variable)->hasLocalStorage())
        addDefault(leaf,
                   scalar.first == Scalar::Use::Assigned ? ClauseKind::Private : ClauseKind::FirstPrivate,
                   scalar);
    }
  }

  Node wrap(Node body) {
    for (Leaf& leaf : llvm::reverse(leaves_))
      body = pragma_.construct(leaf.kind, std::move(leaf.clauses), std::move(body));
    return body;
  }

  FunctionLowering& function_;
  const OpenACCConstructStmt* directive_;
  const Stmt* body_;
  Pragma pragma_;
  SharingClauses sharing_;
  Nest nest_;
  llvm::SaveAndRestore<const Nest*> inside_;
  std::vector<Leaf> leaves_; ///< Outermost first.
};

} // namespace

Node lower(FunctionLowering& function, const OpenACCConstructStmt* directive) {
  return DirectiveLowering(function, directive).lower();
}

} // namespace parcheck::lower::openacc

#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

constexpr std::size_t maxInputsShown = 6;

/// "3", or "(3, 1)" where the launch has more axes.
std::string position(const InstanceView& view, const std::array<Term, 3>& ids, const char* name,
                     std::vector<Binding>& bindings) {
  std::vector<std::string> parts;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0 && llvm::all_of(llvm::drop_begin(ids, axis), [](Term id) { return id.isFalse(); })) break;
    parts.push_back(toString(view(ids[axis])));
    bindings.push_back({std::string(name) + '.' + "xyz"[axis], narrow(view(ids[axis]))});
  }
  return parts.size() == 1 ? parts.front() : "(" + llvm::join(parts, ", ") + ")";
}

/// What must hold of the inputs for the region to run at all, as far as it is plain.
TermList wayIn(const RegionCheck& check) {
  TermList facts = conjuncts(check.region.context);
  if (const std::optional<Launch>& launch = check.region.launch; launch && launch->site)
    for (int axis = 0; axis < 3; ++axis)
      facts.append({eq(launch->grid[axis], launch->askedGrid[axis]),
                    eq(launch->block[axis], launch->askedBlock[axis])});
  llvm::erase_if(facts, [](Term fact) {
    return llvm::any_of(leaves(fact), [](Term leaf) { return !leaf.is(Role::Input); });
  });
  return facts;
}

/// Values for the inputs that the question leaves free, chosen so that the facts hold. The rest stay.
solve::Values enter(const RegionCheck& check, TermList facts, const Question& question,
                    const solve::Valuation& values) {
  solve::Values chosen;
  if (llvm::all_of(facts, [&](Term fact) { return values.holds(fact); })) return chosen;
  const TermList asked = check.inputs(question.conditions);
  TermList free;
  for (const Term input : check.inputs(facts))
    if (llvm::is_contained(asked, input))
      facts.push_back(eq(input, values(input)));
    else
      free.push_back(input);
  if (const std::optional<Launch>& launch = check.region.launch)
    for (const auto [grid, block] : llvm::zip(launch->grid, launch->block))
      facts.append({ge(grid, values(grid)), ge(block, values(block))});
  solve::Solver solver;
  const solve::Solution solution = solver.solve(facts);
  if (!solution.possible()) return chosen;
  const solve::Valuation least = solver.smallest(facts, free, solution.values);
  for (const Term input : free) chosen[input] = least(input);
  return chosen;
}

/// The same in SYCL's order, in which x is the last dimension.
std::string idOf(const InstanceView& view, const std::array<Term, 3>& ids, unsigned dimensions,
                 const char* name, std::vector<Binding>& bindings) {
  std::vector<std::string> parts;
  for (unsigned dimension = 0; dimension < dimensions; ++dimension) {
    bindings.push_back({words("{0}[{1}]", name, dimension), narrow(view(ids[dimensions - 1 - dimension]))});
    parts.push_back(std::to_string(bindings.back().value));
  }
  return parts.size() == 1 ? parts.front() : "(" + llvm::join(parts, ", ") + ")";
}

} // namespace

std::string listed(llvm::ArrayRef<std::string> items, const char* conjunction) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return llvm::join(items.drop_back(), ", ") + " " + conjunction + " " + items.back();
}

std::string counted(Int count, const std::string& noun) {
  return toString(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string bufferName(const RegionCheck& check, const Access& access) {
  const llvm::StringRef text = access.site.text();
  const Object* object = access.object ? check.run.owner(access.object) : nullptr;
  const llvm::StringRef name =
      text.take_until([](char letter) { return letter == '['; }).ltrim("*( ").rtrim();
  const bool plain = !name.empty() && name.find_first_of("()+ ") == llvm::StringRef::npos;
  return plain || !object || object->name.empty() ? (plain ? name : text).str() : object->name;
}

const char* verbFor(const Access& access) {
  return access.mode == Mode::Read ? "reads" : access.mode == Mode::Write ? "writes" : "updates";
}

Touch InstanceView::who(const Scope* scope) const {
  Touch touch;
  if (const std::optional<Launch>& launch = check_.region.launch; launch && launch->dimensions != 0) {
    if (launch->grouped)
      touch.instance =
          idOf(*this, launch->threadIndex, launch->dimensions, "local_id", touch.ids) + " of work-group ";
    touch.instance =
        "work-item " + touch.instance +
        idOf(*this, launch->blockIndex, launch->dimensions, launch->grouped ? "group_id" : "id", touch.ids);
    return touch;
  }
  if (const std::optional<Launch>& launch = check_.region.launch) {
    const std::string thread = position(*this, launch->threadIndex, "threadIdx", touch.ids);
    touch.instance =
        "thread " + thread + " of block " + position(*this, launch->blockIndex, "blockIdx", touch.ids);
    return touch;
  }
  std::vector<std::string> iterations;
  std::string runner;
  const auto scopes = scopesBetween(scope, check_.region.outside);
  for (const Scope* around : llvm::reverse(scopes)) {
    if (around->divided) {
      touch.ids.push_back({around->index ? around->indexName : "#",
                           narrow((*this)(around->index ? around->index : around->ids.front()))});
      iterations.push_back(around->index ? words("{0} = {1}", touch.ids.back().name, touch.ids.back().value)
                                         : std::to_string(touch.ids.back().value));
    } else if (around->kind == ScopeKind::Task) {
      runner = words("the task created at line {0}", around->site.node->span.line);
      iterations.clear();
    } else if (around->once) {
      runner = words("the thread that runs '{0}' at line {1}",
                     llvm::StringRef(around->site.text()).rsplit(' ').second, around->site.node->span.line);
    } else if (around->kind == ScopeKind::Team || around->kind == ScopeKind::League) {
      const char* noun = around->kind == ScopeKind::Team ? "thread" : check_.dialect.group;
      touch.ids.push_back({noun, narrow((*this)(around->ids.front()))});
      runner = words("{0} {1}", noun, touch.ids.back().value);
    }
  }
  touch.instance = !iterations.empty() ? "iteration " + llvm::join(iterations, ", ")
                   : runner.empty()    ? "the device's thread"
                                       : runner;
  return touch;
}

Touch InstanceView::touch(const Access& access) const {
  Touch touch = who(access.scope);
  touch.location = access.site.location();
  touch.object = bufferName(check_, access);
  touch.writes = access.writes();
  const Object* object = check_.run.find(access.object);
  const bool indexed = !access.offset.constant() ||
                       (object && object->array && llvm::StringRef(access.site.text()).contains('['));
  // A field of an element counts by elements, not by fields.
  const llvm::StringRef text = access.site.text();
  const bool inRecord =
      !text.ends_with("]") && !text.ends_with("...") && !text.starts_with("*") && !access.offset.constant();
  const Int unit = inRecord || !access.size.constant() ? stride(access.offset) : *access.size.constant();
  // An address has 64 bits, so that an index just below 2^64 is a negative one.
  if (indexed && unit > 0)
    touch.element = narrow(floorDiv(static_cast<std::int64_t>((*this)(access.offset)), unit));
  return touch;
}

std::string InstanceView::element(const Access& access) const {
  const Touch made = touch(access);
  if (!made.element) return access.site.text().empty() ? made.object : access.site.text();
  return llvm::StringRef(access.site.text()).count('[') > 1 && !access.object.is(Kind::Symbol)
             ? access.site.text()
         : llvm::StringRef(access.site.text()).contains("][")
             ? words("element {0} of {1}", *made.element, made.object)
             : words("{0}[{1}]", made.object, *made.element);
}

TermList idsAround(const Scope* scope) {
  TermList ids;
  for (; scope; scope = scope->parent) ids.insert(ids.begin(), scope->ids.begin(), scope->ids.end());
  return ids;
}

std::string recordInputs(const RegionCheck& check, Finding& finding, const Question& question,
                         const solve::Valuation& values) {
  const TermList facts = wayIn(check);
  const solve::Values chosen = enter(check, facts, question, values);
  const auto valueOf = [&](Term term) { return chosen.lookup_or(term, values(term)); };
  TermList sources = question.conditions;
  TermList dimensions;
  if (const std::optional<Launch>& launch = check.region.launch) {
    LaunchShape& shape = finding.witness.launch.emplace();
    for (int axis = 0; axis < 3; ++axis) {
      shape.grid[axis] = narrow(std::max(valueOf(launch->grid[axis]), valueOf(launch->blockIndex[axis]) + 1));
      shape.block[axis] =
          narrow(std::max(valueOf(launch->block[axis]), valueOf(launch->threadIndex[axis]) + 1));
      dimensions.append({launch->grid[axis], launch->block[axis]});
      if (launch->site) sources.append({launch->askedGrid[axis], launch->askedBlock[axis]});
    }
  }
  std::vector<std::string> shown;
  TermList telling = check.inputs(sources);
  // What a call gave means little to a reader, unless an index or a bound is made of it.
  TermList placing(llvm::drop_begin(sources, question.conditions.size()));
  for (const Term condition : question.conditions)
    llvm::copy_if(conjuncts(condition), std::back_inserter(placing),
                  [&](Term one) { return check.varies(one); });
  TermList direct;
  visit(placing, [&](Term part) {
    direct.push_back(part);
    return !part.isCondition() || check.varies(part);
  });
  llvm::erase_if(telling, [&](Term input) {
    return llvm::StringRef(check.nameOf(input)).contains("()") && !llvm::is_contained(direct, input);
  });
  sources.append(facts);
  for (const Term input : check.inputs(sources)) {
    const std::string name = check.nameOf(input);
    if (llvm::is_contained(dimensions, input) ||
        (input.is(Kind::Apply) && !check.run.spellings.contains(input)) || name == "?")
      continue;
    finding.witness.values.push_back({name, narrow(valueOf(input))});
    if (shown.size() < maxInputsShown && llvm::is_contained(telling, input))
      shown.push_back(name + " = " + toString(valueOf(input)));
  }
  return shown.empty() ? "" : "with " + listed(shown) + ", ";
}

void noteCalls(const RegionCheck& check, Finding& finding, const Scope* scope) {
  for (const Scope* around : scopesBetween(scope, check.region.outside)) {
    if (around->kind != ScopeKind::Call || around->parent->kind == ScopeKind::Block ||
        around->parent->implied)
      continue;
    const Note note{around->site.location(), "in this call of '" + around->site.text() + "'"};
    if (!llvm::is_contained(finding.related, note)) finding.related.push_back(note);
  }
}

bool isApproximation(Term leaf) { return leaf.has(Approximate); }

bool isData(const RegionCheck& check, Term leaf) {
  return check.varies(leaf) && leaf.is(Kind::Apply) && (leaf.is(Meaning::Load) || leaf.is(Meaning::Pure));
}

Term exactWhen(const RegionCheck& check, Term term, bool lenient) {
  llvm::DenseMap<Term, Term> known;
  const std::function<Term(Term)> exact = [&](Term part) -> Term {
    if (!check.varies(part) || !part.has(Approximate | Data)) return part.of(1);
    if (const Term found = known.lookup(part)) return found;
    Term result = part.of(1);
    if (part.is(Kind::Ite)) {
      result = (lenient ? result : exact(part[0])) & ite(part[0], exact(part[1]), exact(part[2]));
    } else if (part.is(Meaning::Load)) {
      // Memory that the region has changed holds what the code put there, which is not just any data.
      result = check.varies(part[2]) && !lenient ? part.of(0) : result;
    } else if (part.is(Kind::Symbol) || part.is(Meaning::Approximate) || part.is(Meaning::Monotone)) {
      result = part.of(0);
    } else {
      for (const Term inner : part->args) result &= exact(inner);
    }
    return known[part] = result;
  };
  return exact(term);
}

TermList decidingLeaves(llvm::ArrayRef<Term> terms, const solve::Valuation& values) {
  llvm::SmallSetVector<Term, 16> work(terms.begin(), terms.end());
  TermList found;
  for (std::size_t index = 0; index < work.size(); ++index) {
    const Term term = work[index];
    if (term.is(Kind::Ite)) {
      work.insert(term[0]);
      work.insert(term[values.holds(term[0]) ? 1 : 2]);
    } else if (term.is(Kind::Or) && values.holds(term)) {
      // One true alternative is enough, and the plainest counts.
      const auto doubt = [&](Term part) {
        return !values.holds(part) ? 3 : part.has(Approximate) ? 2 : part.has(Data) ? 1 : 0;
      };
      work.insert(*llvm::min_element(term->args, [&](Term a, Term b) { return doubt(a) < doubt(b); }));
    } else if (const TermList own = term.is(Kind::Symbol) || term.is(Kind::Apply) ? leaves(term) : TermList();
               own == TermList{term}) {
      found.push_back(term);
    } else {
      work.insert(term->args.begin(), term->args.end());
    }
  }
  return found;
}

Severity severityOf(const RegionCheck& check, llvm::ArrayRef<Term> guards, const solve::Valuation& values) {
  const auto doubtful = [&](Term leaf) {
    return !leaf.is(Meaning::Owner) &&
           (isApproximation(leaf) || isData(check, leaf) || leaf.is(Role::Object));
  };
  const auto flag = [&](Term condition) { return !check.varies(condition) && condition.has(Input | Data); };
  const bool flagged = llvm::any_of(guards, [&](Term guard) { return llvm::any_of(conjuncts(guard), flag); });
  return flagged || llvm::any_of(decidingLeaves(guards, values), doubtful) ? Severity::Warning
                                                                           : Severity::Error;
}

} // namespace parcheck::checks

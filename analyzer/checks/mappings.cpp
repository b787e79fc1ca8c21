// Map clauses with the wrong direction or too short a section, and copies that are not updated.
#include "checks/race_report.h"
#include "checks/trials.h"
#include "checks/unmapped.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;
using ir::ClauseKind;

namespace {

bool isReduced(const Mapping& mapping) {
  return mapping.clause.node->as<ClauseKind>() == ClauseKind::Reduction;
}

Finding& report(RegionCheck& check, Severity severity, const Mapping& mapping, Site site, std::string message,
                const std::string& advice) {
  Finding& finding = check.report(isReduced(mapping) ? "reduction-misuse" : "target-mapping", severity, site,
                                  std::move(message));
  finding.subject = mapping.clause.text();
  finding.related.push_back({mapping.clause.location(), "fix: " + advice});
  return finding;
}

/// Copying both ways keeps the elements that the device does not write.
void suggestCopying(Finding& finding, const Mapping& mapping) {
  if (finding.rule.starts_with("omp"))
    finding.remedies.push_back({Remedy::Kind::Clause,
                                mapping.clause.location(),
                                {},
                                finding.subject,
                                "map(tofrom:" + finding.subject + ")"});
}

/// Whether the fault takes sizes so small or odd that the code plainly does not expect them, such as one
/// colour channel where it reads three.
bool needsOddSizes(RegionCheck& check, const Question& fault, llvm::ArrayRef<Term> sizes) {
  const auto rulesOut = [&](const Question& question) {
    return llvm::all_of(usualSizes, [&](Trial trial) {
      return check.ask(question.with(valuesOf(check, sizes, trial))).impossible();
    });
  };
  // The code around may allow none of the usual sizes.
  return !sizes.empty() && rulesOut(fault) && !rulesOut({});
}

/// Whether the offset has a small range of its own, so that the inputs say only how often it is used.
bool isBounded(const RegionCheck& check, const Access& access) {
  return check.inputs(access.offset).empty() && access.offset->range.high < Int{1} << 24;
}

/// Whether the code itself gives an index from the data its range, as a remainder or a mask does, or whether
/// a section stops one short of all that the index's type allows.
bool hasOwnRange(const Access& access, Term end) {
  const Monomials parts = monomials(access.offset);
  if (parts.size() != 1 || !end.constant()) return false;
  bool limited = false;
  visit(parts.front().part, [&](Term part) {
    limited |= part.is(Kind::Mod) && part[1].constant();
    return part.is(Kind::Sum) || part.is(Kind::Ite) || part.is(Kind::Wrap);
  });
  return access.offset->range.high == *end.constant() ||
         (limited && access.offset->range.high > *end.constant());
}

/// Whether the data gives the index, or says how far the loop goes that does.
bool followsData(const RegionCheck& check, const Access& access) {
  const auto isRead = [&](Term term) {
    return llvm::any_of(leaves(term), [&](Term leaf) { return isData(check, leaf); });
  };
  const TermList moving = leaves(access.offset);
  return (access.offset.has(Data | Approximate) && isRead(access.offset)) ||
         llvm::any_of(conjuncts(access.guard), [&](Term test) {
           return test.has(Data) && isRead(test) && llvm::any_of(leaves(test), [&](Term leaf) {
                    return leaf.is(Role::Counter) && llvm::is_contained(moving, leaf);
                  });
         });
}

/// The inputs that may say where an access goes, without the bounds of the loops that only repeat it.
TermList placingInputs(const RegionCheck& check, const Access& access, llvm::ArrayRef<Term> lengths) {
  TermList sources{access.offset};
  const TermList moving = symbolsSince(access.offset, check.region.age);
  for (const Term test : conjuncts(access.guard)) {
    const TermList own = symbolsSince(test, check.region.age);
    const bool repeats = own.size() == 1 && own.front().is(Role::Counter) &&
                         !llvm::is_contained(moving, own.front()) &&
                         llvm::none_of(lengths, [&](Term length) { return mentions(test, length); });
    if (!repeats) sources.push_back(test);
  }
  return check.inputs(sources);
}

/// Whether the section is as long as the number of rows, each of which has a length of its own.
bool spansRows(const Access& access, llvm::ArrayRef<Term> lengths) {
  return lengths.size() == 1 && llvm::any_of(conjuncts(access.guard), [&](Term test) {
           return test.is(Kind::Ge) && mentions(test, lengths.front()) &&
                  llvm::any_of(leaves(test), [&](Term counter) {
                    return counter.is(Role::Counter) && cofactor(test[0], counter).constant() &&
                           !cofactor(access.offset, counter).constant();
                  });
         });
}

bool checkSection(RegionCheck& check, const Mapping& mapping, Term start, const Access& access) {
  if (mapping.bytes.isFalse() || access.vague) return false;
  const bool ranged = access.offset.has(Data) && hasOwnRange(access, start + mapping.bytes);
  const Term beyond = gt(access.offset + access.size, start + mapping.bytes);
  const Term outside = ranged ? beyond : beyond | lt(access.offset, start);
  const Question question{{outside, access.guard, ge(mapping.bytes, 1)}, {access.given}};
  const solve::Solution solution = check.ask(question);
  if (solution.impossible()) return false;
  const std::string& name = mapping.clause.text();
  const TermList lengths = check.inputs({mapping.bytes, start});
  const TermList used = placingInputs(check, access, lengths);
  const std::string section = isReduced(mapping) ? "the reduced section" : "the mapped section";
  if (!ranged && followsData(check, access)) {
    check.assume(Convention::IndicesInRange, "indices that are read from memory stay inside '" + name + "'");
  } else if (!llvm::all_of(lengths, [&](Term length) { return llvm::is_contained(used, length); }) ||
             (used.size() > lengths.size() && !isBounded(check, access) && !spansRows(access, lengths)) ||
             needsOddSizes(check, question, used)) {
    check.assume(Convention::BufferCovers,
                 section + " of '" + name + "' covers what the loop's bounds allow");
  } else if (!solution.possible() || !solution.values.holds(exactWhen(check, outside))) {
    check.undecided(access.site,
                    "whether '" + access.site.text() + "' stays in " + section + " was not decided");
  } else {
    const solve::Valuation values = check.smallest(question, idsAround(access.scope), solution.values);
    const InstanceView view(check, values);
    Finding& finding =
        report(check,
               !ranged && holdsInGeneral(check, question, used) ? severityOf(check, access.guard, values)
                                                                : Severity::Warning,
               mapping, access.site,
               "'" + access.site.text() + "' is outside the section that is " +
                   (isReduced(mapping) ? "reduced" : "mapped to the device"),
               (isReduced(mapping) ? "reduce" : "map") + (" a longer section of '" + name + "'"));
    finding.witness.touches = {view.touch(access)};
    finding.related.push_back(
        {access.site.location(), recordInputs(check, finding, question, values) +
                                     words("{0} {1} {2}", finding.witness.touches[0].instance,
                                           verbFor(access), view.element(access))});
    return true;
  }
  return false;
}

void checkDirection(RegionCheck& check, const Mapping& mapping, llvm::ArrayRef<const Access*> uses) {
  const std::string& name = mapping.clause.text();
  const auto kind = mapping.clause.node->as<ClauseKind>();
  const auto* const firstWrite = llvm::find_if(uses, [](const Access* use) { return use->writes(); });
  if (!mapping.filled && uses.front()->reads() && !uses.front()->vague) {
    const solve::Solution solution = check.ask({{uses.front()->guard}, {uses.front()->given}});
    // A later trip of a serial loop may read what an earlier one wrote.
    const bool looped = firstWrite != uses.end() && uses.front()->offset != (*firstWrite)->offset;
    if (solution.possible() && !looped)
      suggestCopying(
          report(check, severityOf(check, uses.front()->guard, solution.values), mapping, uses.front()->site,
                 "'" + name + "' is read on the device, but its values were never copied there",
                 "map '" + name + "' with '" +
                     (firstWrite == uses.end() ? check.dialect.mapIn : check.dialect.mapBoth) + "'"),
          mapping);
    else if (!solution.impossible())
      check.undecided(uses.front()->site,
                      "whether '" + name + "' has values on the device before it is read is not known");
    return;
  }
  if (firstWrite == uses.end() || (kind != ClauseKind::MapTo && kind != ClauseKind::MapAlloc)) return;
  const auto lost = llvm::find_if(check.region.hazards, [&](const Hazard& hazard) {
    return hazard.kind == Hazard::Kind::LostValue && hazard.other.node == mapping.clause.node;
  });
  const bool scratch =
      std::any_of(firstWrite, uses.end(), [](const Access* use) { return use->mode == Mode::Read; });
  if (lost == check.region.hazards.end() && (scratch || mapping.inherited)) return;
  Finding& finding = report(check, Severity::Warning, mapping, (*firstWrite)->site,
                            "'" + name + "' is written on the device, but never copied back",
                            "map '" + name + "' with '" +
                                (uses.front()->reads() ? check.dialect.mapBoth : check.dialect.mapOut) + "'");
  suggestCopying(finding, mapping);
  if (lost != check.region.hazards.end())
    finding.related.push_back({lost->site.location(), "the host reads its old values here"});
}

/// A section that is only copied back replaces all the host's values, even where the device made none.
void checkFilled(RegionCheck& check, const Mapping& mapping, Term start, llvm::ArrayRef<const Access*> uses) {
  if (mapping.clause.node->as<ClauseKind>() != ClauseKind::MapFrom || mapping.filled || mapping.inherited ||
      mapping.clause.node->kids.size() > 2 || check.hasFindings() || !check.region.gaps.empty() ||
      mapping.bytes.has(Approximate))
    return;
  // A whole element, since a record may end in padding.
  const Term element = max(uses.front()->size, start.of(stride(uses.front()->offset)));
  for (const Term edge : {start, start + mapping.bytes - element}) {
    const auto misses = [&](const Access* use) {
      return !use->writes() ||
             check
                 .glance({{lt(use->offset, edge + element), lt(edge, use->offset + use->size), use->guard},
                          {use->given}})
                 .impossible();
    };
    if (!llvm::all_of(uses, misses) ||
        !check.glance({{uses.front()->guard, ge(mapping.bytes, 1)}, {uses.front()->given}}).possible())
      continue;
    const std::string& name = mapping.clause.text();
    const std::string what = words("the {0} element of '{1}' is copied back, but the device never writes it",
                                   edge == start ? "first" : "last", name);
    // What the host does with memory of its own afterwards is not followed.
    if (const Object* object = check.run.find(uses.front()->object);
        object && object->space != ir::Space::Unknown)
      return check.undecided(mapping.clause, what);
    return suggestCopying(report(check, Severity::Warning, mapping, uses.front()->site, what,
                                 "map '" + name + "' with '" + check.dialect.mapBoth + "'"),
                          mapping);
  }
}

/// While data is mapped the host and the device each have a copy, and only an update joins the two.
bool checkUpdates(RegionCheck& check, const Mapping& mapping, llvm::ArrayRef<const Access*> uses) {
  const std::string& name = mapping.clause.text();
  for (const Hazard& host : check.region.hazards) {
    const bool hostReads = host.kind == Hazard::Kind::HostReadsOld;
    if ((!hostReads && host.kind != Hazard::Kind::DeviceReadsOld) || host.other.node != mapping.clause.node)
      continue;
    for (const Access* use : uses) {
      if (!hostReads && !use->reads()) break; // The device makes values of its own.
      const Term same = le(use->offset, host.value) & lt(host.value, use->offset + use->size);
      if (use->vague || (hostReads && !use->writes()) ||
          !check.ask({{same, use->guard, host.guard}, {use->given}}).possible())
        continue;
      Finding& finding = check.report(
          "target-mapping", Severity::Warning, hostReads ? host.site : use->site,
          hostReads ? "the host reads '" + name + "', but only the device's copy has the new values"
                    : "the device reads '" + name + "', but only the host's copy has the new values");
      finding.subject = name;
      finding.related = {
          {(hostReads ? use->site : host.site).location(), "they are written here"},
          {mapping.clause.location(), "the two copies are apart from here on"},
          {finding.location, words("fix: put '#pragma {0}({1})' between the two",
                                   hostReads ? check.dialect.updateHost : check.dialect.updateDevice, name)}};
      return true;
    }
  }
  return false;
}

/// Mapping a container copies its pointer and its size, and none of its elements.
bool checkContainer(RegionCheck& check, const Mapping& mapping, Term container) {
  const auto isMapped = [&](Term object) {
    return llvm::any_of(check.region.mappings,
                        [&](const Mapping& other) { return mentions(other.address, object); });
  };
  const Object* holder = check.run.find(container);
  for (const Access& access : check.region.accesses) {
    const Term storage = access.object;
    if (!holder || holder->array || !storage || !storage.is(Meaning::Load) || storage[0] != container ||
        !check.terms.functionInfo(storage).owned || isMapped(storage) || mapping.inherited ||
        llvm::none_of(scopesBetween(access.scope), needsMaps) || !check.isReached(access))
      continue;
    report(check, Severity::Warning, mapping, access.site,
           "the clause maps the container '" + mapping.clause.text() + "', but not its elements",
           "map a section of a pointer to its data");
    return true;
  }
  return false;
}

/// A section that is longer than its allocation, whatever the sizes.
bool checkLength(RegionCheck& check, const Mapping& mapping, const Object& object, Term start) {
  if (!object.extent) return false;
  const Term excess = start + mapping.bytes - object.extent;
  Question fits{{le(excess, 0), ge(object.extent, 1)}};
  if (excess->range.high <= 0 || excess.has(Approximate) || !check.ask({{ge(excess, 1)}}).possible() ||
      !check.ask(fits).impossible())
    return false;
  Finding& finding = report(check, Severity::Error, mapping, mapping.clause,
                            "this section goes past the end of '" + mapping.clause.text() + "'",
                            "give its length in elements, and no more than were allocated");
  finding.related.push_back({object.site ? object.site.location() : object.declared, "it is allocated here"});
  return true;
}

} // namespace

void checkMappings(RegionCheck& check) {
  if (!check.dialect.isOpenAcc() && check.wants("target-mapping")) {
    checkUnmapped(check);
    checkDeclared(check);
  }
  llvm::DenseSet<Term> overrun;
  for (const Access& access : check.region.accesses)
    if (const Object* copy = check.run.find(access.object);
        copy && copy->sectionBytes && !access.implicit && !overrun.contains(access.object) &&
        copy->clause.node->as<ClauseKind>() == ClauseKind::Reduction && check.wants("reduction-misuse") &&
        checkSection(check, {.clause = copy->clause, .bytes = copy->sectionBytes}, copy->sectionStart,
                     access))
      overrun.insert(access.object);
  for (const Mapping& mapping : check.region.mappings) {
    const auto places = targets(mapping.address);
    if (places.size() != 1 || !places.front().object) continue;
    if (!check.dialect.isOpenAcc() && checkContainer(check, mapping, places.front().object)) continue;
    std::vector<const Access*> uses;
    for (const Access& access : check.region.accesses)
      if (access.object == places.front().object &&
          (access.implicit || !mapping.device || mapping.device->contains(access.scope)))
        uses.push_back(&access);
    // Several sections of one object, or several of its fields, are not told apart.
    const auto sections = llvm::count_if(check.region.mappings, [&](const Mapping& other) {
      return mentions(other.address, places.front().object) &&
             targets(other.address).front().object == places.front().object;
    });
    const Object* object = check.run.find(places.front().object);
    if (uses.empty() || sections > 1 || (object && !object->array && mapping.bytes != object->extent))
      continue;
    if (object && checkLength(check, mapping, *object, places.front().offset)) continue;
    if (llvm::none_of(
            uses,
            [&](const Access* use) { return checkSection(check, mapping, places.front().offset, *use); }) &&
        !checkUpdates(check, mapping, uses)) {
      checkDirection(check, mapping, uses);
      checkFilled(check, mapping, places.front().offset, uses);
    }
  }
}

} // namespace parcheck::checks

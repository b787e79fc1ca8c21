// Is the memory that a kernel uses the device's, do the host's copies fit it, and does the host keep off it?
#include "checks/launch.h"
#include "checks/unset_shared.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

const Object* allocationOf(const RegionCheck& check, const Access& access) {
  return check.run.find(check.run.hostRows.lookup_or(access.object, access.object));
}

bool isHostMemory(const RegionCheck& check, const Access& access) {
  const Object* object = allocationOf(check, access);
  if (!isGlobal(check, access)) return false;
  if (const auto storage = check.run.hostStorage.find(access.object); !object)
    return storage != check.run.hostStorage.end() && !storage->second;
  // Device code may name a constant of the host's, but not be given its address.
  const auto passed = [&](Term argument) {
    return llvm::any_of(targets(argument),
                        [&](const Target& target) { return target.object == access.object; });
  };
  // A program that chooses between the two kinds of memory has asked what its device can reach.
  const auto isChoice = [&](Term argument) {
    return passed(argument) && llvm::any_of(targets(argument), [&](const Target& target) {
             const Object* other = check.run.find(target.object);
             return other && other->space == ir::Space::Device;
           });
  };
  if (llvm::any_of(check.region.launch->arguments, isChoice)) return false;
  return object->space == ir::Space::Stack || object->space == ir::Space::Heap ||
         (object->space == ir::Space::Static && llvm::any_of(check.region.launch->arguments, passed));
}

void checkTransfer(RegionCheck& check, const Transfer& transfer, const Access& use, Term offset) {
  const Object& object = *check.run.find(use.object);
  const std::string name = object.name.empty() ? bufferName(check, use) : object.name;
  const Term extent = object.extent;
  const auto unit = use.size.constant();
  const bool tooShort = unit > 1 && offset.isFalse() && transfer.bytes * *unit == extent &&
                        transfer.bytes.constant() != unit && !check.run.byteCounts.contains(transfer.bytes) &&
                        llvm::none_of(check.run.transfers, [&](const Transfer& other) {
                          return &other != &transfer && other.address != transfer.address &&
                                 mentions(other.address, use.object);
                        });
  const Term excess = offset + transfer.bytes - extent;
  Question question{{tooShort ? ge(transfer.bytes, 1) : ge(excess, 1)}, {transfer.context}};
  for (const Term size : check.inputs({extent, transfer.bytes})) question.conditions.push_back(ge(size, 1));
  question.conditions.push_back(ge(extent, 1));
  const TermList sizes = check.inputs(extent);
  if (excess.has(Approximate) ||
      !llvm::all_of(leaves(excess), [&](Term input) { return llvm::is_contained(sizes, input); }))
    return;
  const solve::Solution solution = check.ask(question);
  if (!solution.possible()) return;
  const solve::Valuation values = check.smallest(question, {}, solution.values);
  Finding& finding = check.report(
      "out-of-bounds", tooShort || !excess.constant() ? Severity::Warning : Severity::Error, transfer.site,
      tooShort ? "this size counts the elements of '" + name + "', but should count its bytes"
               : "this call goes past the end of '" + name + "'");
  finding.subject = name;
  finding.related.push_back(
      {object.site ? object.site.location() : object.declared,
       words("{0}it covers {1}, and '{2}' holds {3}", recordInputs(check, finding, question, values),
             counted(values(transfer.bytes), "byte"), name, toString(values(extent)))});
}

void checkUnset(RegionCheck& check, const Access& access) {
  if (!access.object || !isUnset(check.run, access.object) || access.guard.has(Approximate | Data)) return;
  const solve::Solution solution = check.ask({{access.guard}, {access.given}});
  if (!solution.possible()) return;
  const Object& variable = *check.run.find(access.object[0]);
  Finding& finding = check.report(
      "host-pointer", severityOf(check, access.guard, solution.values), check.region.launch->site,
      "'" + variable.name + "' is given to a kernel, but no memory was allocated for it");
  finding.subject = variable.name;
  recordInputs(check, finding, {}, {});
  finding.related = {{access.site.location(), words("the kernel {0} through it here", verbFor(access))},
                     {variable.site.location(), "it is declared here"}};
}

/// The host reads the kernel's results while they are still being copied.
bool checkEarlyRead(RegionCheck& check, const HostUse& use, std::size_t position) {
  const auto writes = [&](const Access& access) {
    return access.writes() && access.object == targets(use.what.address).front().object;
  };
  const Question question{{without(use.what.context, check.region.context)}};
  if (position >= use.launched || question.conditions.front().has(Approximate | Pending) ||
      llvm::none_of(check.region.accesses, writes))
    return false;
  const solve::Solution solution = check.ask(question);
  if (!solution.possible()) return false;
  Finding& finding = check.report("data-race", Severity::Warning, use.what.site,
                                  "the host reads '" + use.what.site.text() +
                                      "' while 'cudaMemcpyAsync' may still be writing it");
  finding.subject = use.what.site.text();
  recordInputs(check, finding, question, solution.values);
  finding.related = {{finding.location, "fix: call 'cudaStreamSynchronize' after the copy"}};
  return true;
}

/// The host's own use of a buffer that the kernel uses. `position` is the kernel's among the regions.
bool checkHostUse(RegionCheck& check, const HostUse& use, std::size_t position) {
  const Target place = targets(use.what.address).front();
  const Object* object = check.run.find(place.object);
  const bool freed = use.kind == HostUse::Kind::Free;
  const bool managed = object && object->site && object->site.node->as<ir::Space>() == ir::Space::Managed;
  if (!object || (freed     ? use.launched > position
                  : managed ? position >= use.launched || position < use.awaited
                            : check.run.hostStorage.lookup(place.object)))
    return false;
  for (const Access& access : check.region.accesses) {
    const bool races = managed && !freed;
    if (access.object != place.object || (races && use.kind == HostUse::Kind::Read && !access.writes()))
      continue;
    const Term meet = races ? le(access.offset, place.offset) & lt(place.offset, access.offset + access.size)
                            : check.terms.truth(true);
    // The kernel and the host's code must both be reached.
    const Term apart = without(use.what.context, check.region.context);
    if (apart.has(Approximate) && (races || freed)) continue;
    const Question question{{meet, access.guard, apart, without(check.region.context, use.what.context)},
                            {access.given}};
    const solve::Solution solution = check.ask(question);
    if (!solution.possible()) continue;
    const std::string name = object->name.empty() ? bufferName(check, access) : object->name;
    const char* verb = use.kind == HostUse::Kind::Read ? "reads" : "writes";
    const bool copies = use.what.site.node->op == ir::Op::Copy &&
                        use.what.site.node->as<ir::CopyKind>() != ir::CopyKind::Plain;
    Finding& finding = check.report(
        races ? "data-race" : "host-pointer",
        races || copies || !object->site ? Severity::Warning : severityOf(check, apart, solution.values),
        freed ? check.region.launch->site : use.what.site,
        freed   ? words("'{0}' has been freed when this kernel uses it", name)
        : races ? words("the host {0} '{1}' while the kernel may still be running", verb, name)
        : copies
            ? words("the direction of this copy takes '{0}' for the host's memory, but it is the device's",
                    name)
            : words("the host {0} '{1}', which is in the device's memory", verb, name));
    finding.subject = name;
    recordInputs(check, finding, question, solution.values);
    finding.related = {freed   ? Note{use.what.site.location(), "it is freed here"}
                       : races ? Note{check.region.launch->site.location(),
                                      "fix: call 'cudaDeviceSynchronize' after this launch"}
                       : object->site
                           ? Note{object->site.location(), "it is allocated here"}
                           : Note{object->declared, words("fix: use '{0}'", use.kind == HostUse::Kind::Read
                                                                                ? "cudaMemcpyFromSymbol"
                                                                                : "cudaMemcpyToSymbol")}};
    return true;
  }
  return false;
}

} // namespace

void checkDeviceMemory(RegionCheck& check) {
  checkUnsetShared(check);
  llvm::DenseSet<Term> seen;
  for (const Access* access : distinctAccesses(check.region)) {
    if (!check.region.launch->site || !seen.insert(access->object).second) continue;
    const Object* object = allocationOf(check, *access);
    checkUnset(check, *access);
    if (isHostMemory(check, *access) && check.isReached(*access)) {
      const std::string name = bufferName(check, *access);
      Finding& finding = check.report(
          "host-pointer", object ? Severity::Error : Severity::Warning, check.region.launch->site,
          "'" + name + "' points to the host's memory, which a kernel cannot reach");
      finding.subject = name;
      recordInputs(check, finding, {}, {});
      finding.related = {{access->site.location(), words("the kernel {0} it here", verbFor(*access))}};
      finding.related.push_back(
          object ? Note{object->site ? object->site.location() : object->declared, "it is allocated here"}
                 : Note{finding.location, "it is the storage of a container, which nothing in view pins"});
    }
    // One wrong allocation is one mistake, however many things then overrun it.
    if (!object || !object->extent || object->space != ir::Space::Device || check.hasFindings()) continue;
    for (const Transfer& transfer : check.run.transfers)
      if (const auto places = targets(transfer.address);
          places.size() == 1 && places[0].object == access->object && !check.hasFindings())
        checkTransfer(check, transfer, *access, places[0].offset);
  }
  if (check.run.hostUses.empty() || check.dialect.isSycl()) return;
  const auto own =
      llvm::find_if(check.run.regions, [&](const Region& region) { return &region == &check.region; });
  for (const HostUse& use : check.run.hostUses)
    if ((use.kind == HostUse::Kind::EarlyRead ? checkEarlyRead
                                              : checkHostUse)(check, use, own - check.run.regions.begin()))
      break;
}

} // namespace parcheck::checks

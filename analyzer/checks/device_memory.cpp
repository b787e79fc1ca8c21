// Is the memory that a kernel uses the device's, and do the host's copies fit it?
#include "checks/launch.h"
#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

bool isHostMemory(const RegionCheck& check, const Access& access) {
  const Object* object = check.run.find(access.object);
  if (!object || !isGlobal(check, access)) return false;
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
                        transfer.bytes.constant() != unit &&
                        llvm::none_of(check.run.transfers, [&](const Transfer& other) {
                          return &other != &transfer && other.address != transfer.address &&
                                 mentions(other.address, use.object);
                        });
  const Term excess = offset + transfer.bytes - extent;
  Question question{{tooShort ? ge(transfer.bytes, 1) : ge(excess, 1)}, {transfer.context}};
  for (const Term size : check.inputs({extent, transfer.bytes})) question.conditions.push_back(ge(size, 1));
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

} // namespace

void checkDeviceMemory(RegionCheck& check) {
  llvm::DenseSet<Term> seen;
  for (const Access* access : distinctAccesses(check.region)) {
    if (!check.region.launch->site || !seen.insert(access->object).second) continue;
    const Object* object = check.run.find(access->object);
    if (isHostMemory(check, *access) && check.ask({{access->guard}, {access->given}}).possible()) {
      const std::string name = bufferName(check, *access);
      Finding& finding =
          check.report("host-pointer", Severity::Error, check.region.launch->site,
                       "'" + name + "' points to the host's memory, which a kernel cannot reach");
      finding.subject = name;
      recordInputs(check, finding, {}, {});
      finding.related = {{access->site.location(), words("the kernel {0} it here", verbFor(*access))},
                         {object->site ? object->site.location() : object->declared, "it is allocated here"}};
    }
    // One wrong allocation is one mistake, however many things then overrun it.
    if (!object || !object->extent || object->space != ir::Space::Device || check.hasFindings()) continue;
    for (const Transfer& transfer : check.run.transfers)
      if (const auto places = targets(transfer.address);
          places.size() == 1 && places[0].object == access->object && !check.hasFindings())
        checkTransfer(check, transfer, *access, places[0].offset);
  }
}

} // namespace parcheck::checks

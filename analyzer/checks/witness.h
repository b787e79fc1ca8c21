// Turns a solver's values into words and witnesses.
#pragma once

#include "checks/region_check.h"

#include <llvm/Support/FormatVariadic.h>

namespace parcheck::checks {

using model::toString;

/// `{0}`, `{1}` and so on stand for the arguments.
template <class... Arguments> std::string words(const char* pattern, Arguments&&... arguments) {
  return llvm::formatv(false, pattern, std::forward<Arguments>(arguments)...).str();
}
/// "a", "a and b", "a, b and c".
std::string listed(llvm::ArrayRef<std::string> items, const char* conjunction = "and");
/// "1 thread", "2 threads".
std::string counted(Int count, const std::string& noun);
inline std::int64_t narrow(Int value) {
  return static_cast<std::int64_t>(std::clamp<Int>(value, INT64_MIN, INT64_MAX));
}

/// The buffer or variable that an access names, as the user spells it there.
std::string bufferName(const RegionCheck& check, const Access& access);
const char* verbFor(const Access& access);

/// One instance under a solver's values; `rename` gives its terms if it is the second of a pair.
class InstanceView {
public:
  InstanceView(const RegionCheck& check, const solve::Valuation& values,
               model::Substitution* rename = nullptr)
      : check_(check), values_(values), rename_(rename) {}

  Int operator()(Term term) const { return values_(rename_ ? (*rename_)(term) : term); }
  /// Says who runs code in `scope`.
  model::Touch who(const Scope* scope) const;
  model::Touch touch(const Access& access) const;
  /// "wave[2]", or "sum".
  std::string element(const Access& access) const;

private:
  const RegionCheck& check_;
  const solve::Valuation& values_;
  model::Substitution* rename_;
};

/// The ids and trip counts of the scopes around an event, outermost first.
TermList idsAround(const Scope* scope);
/// Fills in the inputs and the launch, and gives "with n = 4, " or nothing.
std::string recordInputs(const RegionCheck& check, Finding& finding, const Question& question,
                         const solve::Valuation& values);
/// Notes the calls that lead from the region to `scope`.
void noteCalls(const RegionCheck& check, Finding& finding, const Scope* scope);

/// The condition under which `term` has no approximation in it that varies within the region. With
/// `lenient`, one that only chooses between exact values is allowed.
Term exactWhen(const RegionCheck& check, Term term, bool lenient = false);
/// The unknown values that decide the terms under these values.
TermList decidingLeaves(llvm::ArrayRef<Term> terms, const solve::Valuation& values);
/// An error if the guards hold by the code alone; a warning if they need data or a flag to cooperate.
Severity severityOf(const RegionCheck& check, llvm::ArrayRef<Term> guards, const solve::Valuation& values);
/// Whether the value is read or computed from memory, differently for different instances.
bool isData(const RegionCheck& check, Term leaf);
bool isApproximation(Term leaf);

} // namespace parcheck::checks

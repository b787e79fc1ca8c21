#include "checks/provisos.h"

#include "checks/witness.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace parcheck::checks {

using namespace model;

namespace {

constexpr Int largestStrideTried = 64;
constexpr std::size_t maxInputsTried = 4;

} // namespace

std::optional<Proviso> provisoFor(RegionCheck& check, const Question& conflict, const Question& bothHappen,
                                  llvm::ArrayRef<Term> inputs) {
  const auto suffices = [&](Term condition) {
    return check.glance(conflict.with(condition)).impossible() &&
           check.glance(bothHappen.with(condition)).possible();
  };
  const TermList everything = check.inputs(conflict.conditions);
  for (const Term input : inputs.take_front(maxInputsTried)) {
    const std::string name = check.nameOf(input);
    if (suffices(ge(input, largestStrideTried))) {
      Int least = largestStrideTried;
      for (Int step = least / 2; step > 0; step /= 2)
        if (check.glance(conflict.with(ge(input, least - step))).impossible()) least -= step;
      std::vector<std::string> values;
      for (Int value = 0; value < least && least <= 8; ++value)
        if (check.glance(conflict.with(eq(input, value))).possible()) values.push_back(toString(value));
      return Proviso{words("{0} >= {1}", name, toString(least)),
                     values.empty() ? words("'{0}' is below {1}", name, toString(least))
                                    : words("'{0}' is {1}", name, listed(values, "or"))};
    }
    std::vector<std::string> ways;
    if (suffices(eq(input, 0))) ways.push_back(name + " == 0");
    for (const Term other : llvm::ArrayRef(everything).take_front(maxInputsTried))
      if (other != input && suffices(ge(input, other) & ge(other, 1)))
        ways.push_back(name + " >= " + check.nameOf(other));
    if (!ways.empty()) return Proviso{llvm::join(ways, " || "), ""};
  }
  return std::nullopt;
}

} // namespace parcheck::checks

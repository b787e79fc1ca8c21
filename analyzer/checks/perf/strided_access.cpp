// Does an innermost loop jump through memory that a loop around it would walk in order?
#include "checks/perf/loops.h"

#include <llvm/ADT/MapVector.h>

namespace parcheck::checks::perf {

using namespace model;

namespace {

/// The lines of a shorter walk are still in the first-level cache when the outer loop comes back for them.
constexpr Int manyTrips = 256;
/// With fewer trips of the outer loop, most of a line is not used in either order.
constexpr Int fewTrips = 8;

enum class Walk : std::uint8_t { Other, InOrder, Jumps };

Walk walkOf(const Access& access, const Scope& loop) {
  const Term counter = loop.ids.front();
  if (!counter.is(Kind::Symbol)) return Walk::Other;
  // Each trip takes another row from an array of pointers.
  if (mentions(access.object, counter)) return Walk::Jumps;
  const Term step = stepOf(access.offset, counter);
  if (!step || step.isFalse()) return Walk::Other;
  return isWithin(step, *access.size.constant()) ? Walk::InOrder
         : isWithin(step, cacheLineBytes - 1)    ? Walk::Other
                                                 : Walk::Jumps;
}

std::string jumpOf(const Access& access, const Scope& loop) {
  const Term step =
      mentions(access.object, loop.ids.front()) ? Term() : stepOf(access.offset, loop.ids.front());
  return step && step.constant() ? counted(std::max(*step.constant(), -*step.constant()), "byte")
                                 : "a whole row";
}

/// Whether the array's shape, or the size of the team, leaves the loop few trips.
bool isShort(const Advisor& advisor, const Access& access, const Scope& inner) {
  const Scope* team = teamOf(advisor.region, access);
  if (team && inner.size && !inner.size.has(Input | Data) &&
      (mentions(inner.size, team->ids.front()) ||
       (!team->size.constant() && mentions(inner.size, team->size))))
    return true;
  const Term step = stepOf(access.offset, inner.ids.front());
  if (!step || !step.constant() || *step.constant() <= 0) return false;
  const Object* object = advisor.check.run.find(access.object);
  TermList spans{object ? object->extent : Term()};
  for (const Scope* outer : loopsBetween(inner.parent, advisor.region.outside))
    spans.push_back(stepOf(access.offset, outer->ids.front()));
  return llvm::any_of(spans, [&](Term span) {
    return span && span.constant() > *step.constant() && span.constant() < manyTrips * *step.constant();
  });
}

/// False if the exchange would gain nothing.
bool checkExchange(Advisor& advisor, llvm::ArrayRef<const Access*> accesses, const Scope& inner,
                   const Scope& outer) {
  const auto jumping = [&](const Scope& loop) {
    return llvm::count_if(accesses,
                          [&](const Access* access) { return walkOf(*access, loop) == Walk::Jumps; });
  };
  const auto* const mended = llvm::find_if(accesses, [&](const Access* access) {
    return walkOf(*access, inner) == Walk::Jumps && walkOf(*access, outer) == Walk::InOrder;
  });
  if (mended == accesses.end() || jumping(outer) >= jumping(inner) ||
      tripsOf(outer).value_or(fewTrips) < fewTrips || isShort(advisor, **mended, inner))
    return false;
  const Access& access = **mended;
  advisor.remark(
      "perf-strided-access", access.site, bufferName(advisor.check, access),
      words("'{0}' moves by {1} on each trip of the innermost loop, and so uses {2} of each cache "
            "line of {3} bytes",
            access.site.text(), jumpOf(access, inner), counted(*access.size.constant(), "byte"),
            toString(cacheLineBytes)),
      words("make {0} the innermost, in place of {1}, or transpose the array", nameOf(outer), nameOf(inner)));
  return true;
}

} // namespace

void adviseStridedAccess(Advisor& advisor) {
  llvm::MapVector<const Scope*, std::vector<const Access*>> byLoop;
  for (const Access& access : advisor.region.accesses)
    if (const auto loops = loopsBetween(access.scope, advisor.region.outside);
        loops.size() > 1 && isPlain(access))
      byLoop[loops.front()].push_back(&access);
  for (const auto& [inner, accesses] : byLoop) {
    if (tripsOf(*inner).value_or(manyTrips) < manyTrips || hasInnerLoop(advisor.check.run, *inner)) continue;
    for (const Scope* outer : loopsBetween(inner->parent, advisor.region.outside))
      if (checkExchange(advisor, accesses, *inner, *outer)) break;
  }
}

} // namespace parcheck::checks::perf

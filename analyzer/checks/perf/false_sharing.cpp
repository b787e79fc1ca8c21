// Do threads keep writing to different bytes of one cache line?
#include "checks/perf/loops.h"

namespace parcheck::checks::perf {

using namespace model;

namespace {

/// Fewer writes than this are over before the line has moved often.
constexpr Int fewTrips = 100;

/// The bytes between neighbours if that is a part of a cache line, and otherwise 0.
Int distanceInLine(Term step) {
  return isWithin(step, cacheLineBytes - 1) ? std::max(*step.constant(), -*step.constant()) : 0;
}

void checkThreadSlots(Advisor& advisor, const Access& access, const Scope& team, const Scope& innermost) {
  const Int distance = distanceInLine(stepOf(access.offset, team.ids.front()));
  if (distance == 0) return;
  const std::string name = bufferName(advisor.check, access);
  const Term advance = stepOf(access.offset, innermost.ids.front());
  const bool interleaved = advance && !advance.isFalse();
  advisor.remark("perf-false-sharing", access.site, name,
                 words("threads write '{0}' {1} apart on every trip, so {2} of them share a cache line",
                       access.site.text(), counted(distance, "byte"),
                       toString((cacheLineBytes + distance - 1) / distance)),
                 interleaved ? "give each thread one contiguous range, as 'omp for schedule(static)' does"
                             : words("work on a local variable and store it once after the loop, use a "
                                     "reduction, or pad each thread's part of '{0}' to {1} bytes",
                                     name, toString(cacheLineBytes)));
}

/// `repeated` says that an inner loop writes the same element again and again.
void checkChunks(Advisor& advisor, const Access& access, const Scope& loop, bool repeated) {
  const Scope* share = dividerOf(loop);
  const Term step = stepOf(access.offset, loop.ids.front());
  if (!share || !share->size || !step) return;
  const Int distance = distanceInLine(step * share->size);
  if (distance == 0) return;
  const std::string name = bufferName(advisor.check, access);
  Finding& finding = advisor.remark(
      "perf-false-sharing", access.site, name,
      words("with chunks of {0}, different threads write '{1}' {2} apart, in one cache line of {3} bytes",
            counted(*share->size.constant(), "iteration"), name, counted(distance, "byte"),
            toString(cacheLineBytes)),
      repeated ? "work on a local variable, and store it once after the inner loop"
               : "use plain 'schedule(static)', which gives each thread one contiguous range");
  if (!repeated) finding.related.front().location = share->site.location();
}

} // namespace

void adviseFalseSharing(Advisor& advisor) {
  for (const Access& access : advisor.region.accesses) {
    const Scope* team = access.writes() && isPlain(access) ? teamOf(advisor.region, access) : nullptr;
    if (!team || !access.locks.empty() || advisor.check.varies(access.object)) continue;
    if (const Object* owner = advisor.check.run.owner(access.object); owner && team->contains(owner->scope))
      continue;
    // Beside the work of an inner loop, one write costs nothing.
    const auto loops = loopsBetween(access.scope, team);
    if (loops.empty() || hasInnerLoop(advisor.check.run, *loops.front())) continue;
    Int trips = 1;
    for (const Scope* loop : loops)
      trips = saturatedProduct(trips, loop->size ? tripsOf(*loop).value_or(fewTrips) : 1);
    if (trips < fewTrips) continue;
    checkThreadSlots(advisor, access, *team, *loops.front());
    for (const Scope* loop : loops) {
      if (loop->divided) checkChunks(advisor, access, *loop, loop != loops.front());
      if (!isWithin(stepOf(access.offset, loop->ids.front()), 0)) break;
    }
  }
}

} // namespace parcheck::checks::perf

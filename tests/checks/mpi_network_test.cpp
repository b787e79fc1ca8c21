// The matcher of MPI messages, against the standard's rules on random traffic.
#include "checks/mpi/network.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <random>

namespace parcheck::checks::mpi {
namespace {

using Kind = Envelope::Kind;
using testing::ElementsAre;

constexpr int ranks = 3;
constexpr unsigned seeds = 300;

std::vector<Envelope> traffic(std::mt19937& random, bool anySource) {
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  std::vector<Envelope> envelopes(24);
  for (Envelope& each : envelopes) {
    each = {below(2) == 0 ? Kind::Send : Kind::Receive, below(ranks), below(ranks), below(2), random() % 2};
    if (each.kind == Kind::Receive && below(3) == 0) each.tag = anyTag;
    if (each.kind == Kind::Receive && anySource && below(3) == 0) each.peer = anyRank;
  }
  return envelopes;
}

bool fits(const Envelope& send, const Envelope& receive) {
  return send.peer == receive.owner && send.communicator == receive.communicator &&
         (receive.peer == send.owner || receive.peer == anyRank) &&
         (receive.tag == send.tag || receive.tag == anyTag);
}

/// Makes matches until there are none, and calls `seen` before each.
template <class Seen> void drain(Network& network, std::mt19937& random, Seen seen) {
  for (;;) {
    const std::vector<Match> open = network.openMatches();
    const std::optional<Match> forced = network.forcedMatch();
    if (!forced && open.empty()) return;
    const Match match = forced ? *forced : open[random() % open.size()];
    seen(match);
    network.take(match);
  }
}

TEST(MpiNetwork, NoMessageOrReceiveOvertakesAnotherAndNoPairIsLeft) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Network network;
    const auto inOrder = [&](Match match) {
      const Envelope& send = network[match.send];
      EXPECT_TRUE(fits(send, network[match.receive]));
      for (const std::size_t other : network.sends())
        EXPECT_FALSE(other < match.send && network[other].owner == send.owner &&
                     fits(network[other], network[match.receive]));
      for (const std::size_t other : network.receives())
        EXPECT_FALSE(other < match.receive && fits(send, network[other]));
    };
    for (const Envelope& envelope : traffic(random, true)) {
      network.post(envelope);
      if (random() % 8 == 0) drain(network, random, inOrder);
    }
    drain(network, random, inOrder);
    for (const std::size_t send : network.sends())
      for (const std::size_t receive : network.receives())
        EXPECT_FALSE(fits(network[send], network[receive]));
  }
}

/// This is why one schedule of the ranks stands for all of them.
TEST(MpiNetwork, WithNamedSourcesTheScheduleMakesNoDifference) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    std::mt19937 random(seed);
    const std::vector<Envelope> envelopes = traffic(random, false);
    const auto pairs = [&] {
      std::vector<int> turns(envelopes.size());
      std::ranges::transform(envelopes, turns.begin(), &Envelope::owner);
      std::ranges::shuffle(turns, random);
      Network network;
      std::vector<std::size_t> posted;
      std::map<std::size_t, std::size_t> found;
      const auto note = [&](Match match) { found[posted[match.send]] = posted[match.receive]; };
      for (const int rank : turns) {
        std::size_t next = 0;
        while (envelopes[next].owner != rank || std::ranges::count(posted, next) != 0) ++next;
        posted.push_back(next);
        network.post(envelopes[next]);
        if (random() % 4 == 0) drain(network, random, note);
      }
      drain(network, random, note);
      return found;
    };
    const auto first = pairs();
    EXPECT_EQ(first, pairs()) << "seed " << seed;
  }
}

TEST(MpiNetwork, AWildcardHoldsBackTheReceiveBehindItAndAProbeTakesNothing) {
  Network network;
  const std::size_t probe = network.post({Kind::Probe, 0, 2});
  const std::size_t wildcard = network.post({Kind::Receive, 0, anyRank});
  network.post({Kind::Receive, 0, 1});
  const std::size_t fromOne = network.post({Kind::Send, 1, 0});
  const std::size_t fromTwo = network.post({Kind::Send, 2, 0});
  ASSERT_EQ(network.forcedMatch(), (Match{fromTwo, probe}));
  network.take({fromTwo, probe});
  EXPECT_EQ(network.forcedMatch(), std::nullopt);
  EXPECT_THAT(network.openMatches(), ElementsAre(Match{fromOne, wildcard}, Match{fromTwo, wildcard}));
}

} // namespace
} // namespace parcheck::checks::mpi

#include "checks/mpi/network.h"

#include <algorithm>

namespace parcheck::checks::mpi {

std::size_t Network::post(const Envelope& envelope) {
  (envelope.kind == Envelope::Kind::Send ? sends_ : receives_).push_back(envelopes_.size());
  envelopes_.push_back(envelope);
  return envelopes_.size() - 1;
}

void Network::withdraw(std::size_t number) {
  std::erase(envelopes_[number].kind == Envelope::Kind::Send ? sends_ : receives_, number);
}

void Network::take(Match match) {
  withdraw(match.receive);
  if (envelopes_[match.receive].kind == Envelope::Kind::Receive) withdraw(match.send);
}

bool Network::fits(Match match) const {
  const Envelope& send = envelopes_[match.send];
  const Envelope& receive = envelopes_[match.receive];
  return send.peer == receive.owner && send.communicator == receive.communicator &&
         (receive.peer == anyRank || receive.peer == send.owner) &&
         (receive.tag == anyTag || receive.tag == send.tag);
}

std::vector<Match> Network::matchesOf(std::size_t receive) const {
  std::vector<Match> matches;
  std::vector<int> senders;
  for (const std::size_t send : sends_) {
    if (!fits({send, receive}) || std::ranges::count(senders, envelopes_[send].owner) != 0) continue;
    senders.push_back(envelopes_[send].owner);
    if (*std::ranges::find_if(receives_, [&](std::size_t each) { return fits({send, each}); }) == receive)
      matches.push_back({send, receive});
    if (envelopes_[receive].peer != anyRank) break;
  }
  return matches;
}

std::optional<Match> Network::forcedMatch() const {
  for (const std::size_t receive : receives_)
    if (envelopes_[receive].peer != anyRank)
      if (const std::vector<Match> matches = matchesOf(receive); !matches.empty()) return matches.front();
  return std::nullopt;
}

std::vector<Match> Network::openMatches() const {
  for (const std::size_t receive : receives_)
    if (std::vector<Match> matches = matchesOf(receive); !matches.empty()) return matches;
  return {};
}

} // namespace parcheck::checks::mpi

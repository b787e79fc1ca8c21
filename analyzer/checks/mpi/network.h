// Which send goes to which receive. It knows envelopes and MPI's rule that messages do not overtake each
// other, and nothing of programs.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace parcheck::checks::mpi {

inline constexpr int anyRank = -1;
inline constexpr std::int64_t anyTag = -1;

/// Ranks are those of the world, whatever the communicator.
struct Envelope {
  enum class Kind : std::uint8_t {
    Send,
    Receive,
    Probe, ///< A receive that leaves the message where it is.
  };
  Kind kind = Kind::Send;
  int owner = 0;
  int peer = 0;
  std::int64_t tag = 0;
  std::size_t communicator = 0;
};

/// Of envelopes, which are numbered in the order of posting.
struct Match {
  std::size_t send = 0;
  std::size_t receive = 0;

  bool operator==(const Match&) const = default;
};

class Network {
public:
  std::size_t post(const Envelope& envelope);
  void withdraw(std::size_t number);
  void take(Match match);

  /// A match that must happen, whatever is posted later.
  std::optional<Match> forcedMatch() const;
  /// The matches that the earliest receive with any can make now, oldest send first.
  std::vector<Match> openMatches() const;

  const Envelope& operator[](std::size_t number) const { return envelopes_[number]; }
  const std::vector<std::size_t>& sends() const { return sends_; }
  const std::vector<std::size_t>& receives() const { return receives_; }

private:
  bool fits(Match match) const;
  std::vector<Match> matchesOf(std::size_t receive) const;

  std::vector<Envelope> envelopes_;
  std::vector<std::size_t> sends_; ///< Those that are pending, oldest first.
  std::vector<std::size_t> receives_;
};

} // namespace parcheck::checks::mpi

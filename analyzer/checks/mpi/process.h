// One rank of a play: what each MPI function does, and what it demands of its arguments.
// Its methods are spread over the files of this folder by subject.
#pragma once

#include "checks/mpi/play.h"

namespace parcheck::checks::mpi {

using ir::Node;

/// A handle that a call has made is one of these plus its number.
enum class Handle : std::int64_t {
  Communicator = ir::mpi::firstNewHandle,
  Datatype = ir::mpi::firstNewHandle + 0x1000000,
  Group = ir::mpi::firstNewHandle + 0x2000000,
  Request = ir::mpi::firstNewHandle + 0x3000000,
};

class Process final : public exec::mpi::Rank {
public:
  Process(Play& play, int rank);

  void run(const TermList& arguments);
  Site lastExit() const { return lastExit_; }
  Site finalization() const { return finalized_; }

private:
  /// A communicator, as this rank sees it.
  struct View {
    std::size_t number = 0;
    int self = 0;
    int size = 0;
  };
  struct Request {
    const Call* call = nullptr;
    Operation* operation = nullptr;
    Collective* collective = nullptr;
    int self = 0;
    std::vector<Buffer> buffers;
    Site overwritten;
    bool tested = false;
    unsigned uses = 0; ///< Of the container that owns its first buffer, when it started.

    Awaited awaited() const { return {call, operation, collective}; }
  };
  /// An access that may fall on the buffer of a request, to be judged once its loops are understood.
  struct Suspect {
    std::size_t request = 0;
    Site site;
    Buffer used; ///< Of bytes, if it has no type.
    Term path;
    bool vague = false;
  };

  // process.cpp
  bool decide(const Fork& fork) override { return play_.oracle.decide(rank_, fork); }
  bool isSlow() override;
  void learn(Term fact) override { play_.oracle.learn(fact); }
  void giveUp(Site site, std::string reason) override;
  Term message(const Node& node, const TermList& arguments) override;
  void perform(const Call& call);
  void rehearseCall(const Call& call);
  bool isAllowed(const Call& call);
  void start(const Call& call);
  void finalize(const Call& call);
  void ask(const Call& call);
  /// Reports an argument with which the call cannot go on.
  void reject(const Call& call, std::string message, Risk risk = {});

  /// Gives the call the effects on memory that its declaration allows.
  void blur(const Call& call) { eval(call.site.node->kids.back()); }
  std::optional<Int> known(const Call& call, Term value);
  /// Like `known`, but the play ends without a value.
  std::optional<Int> needed(const Call& call, Term value, const llvm::Twine& what);
  std::optional<std::vector<Int>> neededInts(const Call& call, Term array, Int count,
                                             const llvm::Twine& what);
  Term intAt(Term array, Int index) { return read(array + index * ir::intType.size, ir::intType); }
  /// Does nothing for a constant address, such as MPI_STATUS_IGNORE.
  void put(Term address, ir::Type type, Term value, unsigned marks = 0);
  void putHandle(Term address, Handle kind, std::size_t number);
  static std::optional<std::size_t> numberOf(Int handle, Handle kind, std::size_t count);

  // buffers.cpp
  /// Checks all but the buffer's extent.
  std::optional<Buffer> bufferOf(const Call& call, char role, Term count);
  /// Of one vector in a vector of vectors; null if it is not known.
  Term extentOfRow(const Call& call, char role, Term row);
  void checkExtent(const Call& call, const Buffer& buffer, const std::string& why = "");
  /// Holds the datatype against the values in a buffer whose declaration says too little.
  void checkContents(const Call& call, const Buffer& buffer);
  Payload payloadOf(const Buffer& buffer);
  /// `from` is a part of the payload's buffer.
  void deliver(const Payload& payload, const Buffer& from, const Buffer& to, unsigned marks);
  void spoil(const Buffer& buffer, unsigned marks);
  /// The scalars of a short buffer, each with its distance from the buffer's address.
  static std::vector<Datatype::Scalar> scalarsOf(const Buffer& buffer);
  Term valueIn(const Payload& payload, Term address, ir::Type type);

  // datatypes.cpp
  const Datatype* datatypeOf(const Call& call, Term handle);
  void manageDatatype(const Call& call);
  void pack(const Call& call);
  Datatype derive(const Call& call);
  Datatype indexed(const Call& call, const Datatype& old);
  Datatype structure(const Call& call);
  Datatype subarray(const Call& call, const Datatype& old);

  // communicators.cpp
  std::optional<View> viewOf(const Call& call);
  /// Nothing if the play is over. `special` are the other values that the role allows.
  std::optional<int> rankIn(const Call& call, const View& view, char role, llvm::ArrayRef<int> special);
  void makeCommunicator(const Call& call);
  void freeCommunicator(const Call& call);
  void manageGroup(const Call& call);
  const std::vector<int>* groupOf(const Call& call, Term handle);
  void askTopology(const Call& call);
  void createDimensions(const Call& call);

  // transfers.cpp
  void transfer(const Call& call);
  void probe(const Call& call);
  /// Posts the send, receive or probe of a call.
  std::optional<Request> post(const Call& call, Envelope::Kind kind);
  void receive(const Request& request, Term status);
  /// Gives whether the things are done; nothing if the play is over.
  std::optional<bool> poll(const Call& call, llvm::ArrayRef<Awaited> things, bool all);

  // collectives.cpp
  void collective(const Call& call);
  std::optional<Share> shareOf(const Call& call, const View& view);
  std::optional<std::vector<Buffer>> piecesOf(const Call& call, const View& view, char role, bool each);
  bool checkReduction(const Call& call, Term reduction, const Datatype& type);
  Collective* join(const View& view, Share share);
  bool agrees(const Share& mine, int self, const Share& other, int theirs);
  void conclude(Collective& collective, int self);
  void reduce(Collective& collective, int self);

  // requests.cpp
  std::vector<std::size_t> requestsInFlight() const override { return active_; }
  void touched(const Node& node, Term address, Term bytes, const Recorded& what) override;
  void settled() override;
  void checkRoom(const Call& call, char role, Int bytes);
  void begin(const Call& call, Request request);
  void manageRequests(const Call& call);
  std::optional<std::vector<std::optional<std::size_t>>> requestsOf(const Call& call);
  void complete(const Call& call, const std::vector<std::optional<std::size_t>>& numbers);
  void checkConflicts(const Call& call, const Buffer& buffer);
  /// `by` is the MPI call that makes the access, if one does.
  void judge(const Suspect& suspect, const Call* by);
  void checkAllCompleted(Site end);
  void checkGrowth(const Node& node, Term container);
  void checkLifetimes(const Request& request);
  void freeMemory(const Call& call);

  Play& play_;
  const int rank_;
  const ir::mpi::Abi* abi_ = nullptr;

  const Call* started_ = nullptr;
  Site finalized_;
  std::pair<Site, Term> exit_; ///< With its status.
  Term threadLevel_;
  std::deque<Datatype> datatypes_;
  std::map<Int, Datatype> basicTypes_;
  Datatype unknownType_{"elements"};
  std::deque<std::vector<int>> groups_;
  std::optional<std::size_t> self_;
  std::map<std::size_t, std::size_t> collectivesMade_; ///< By communicator.
  std::set<std::size_t> freedCommunicators_;
  std::deque<Request> requests_;
  std::vector<std::size_t> active_;
  std::vector<Suspect> suspects_;
  llvm::DenseSet<Term> reserved_; ///< The containers that may have room to grow in place.
  bool attached_ = false;         ///< Buffered sends may have a buffer.
  long progressSeen_ = -1;
  int idlePolls_ = 0;
  llvm::DenseSet<const Node*> polled_; ///< The tests and probes that it has made before.
};

/// Why the datatype does not suit the declared type of the buffer, if it does not.
std::optional<Finding> checkElements(const Call& call, char role, const BasicType& type, Term count);

} // namespace parcheck::checks::mpi

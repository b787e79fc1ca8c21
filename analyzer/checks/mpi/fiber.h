// A function with a stack of its own, which can pause. Ranks share one pool of terms, so they take turns.
#pragma once

#include <ucontext.h>

#include <functional>
#include <memory>

namespace parcheck::checks::mpi {

class Fiber {
public:
  /// Any earlier body must have ended.
  void start(std::function<void()> body);
  /// Runs the body until it pauses or ends.
  void resume();
  /// Called by the body.
  void pause() { swapcontext(&own_, &caller_); }
  bool hasEnded() const { return !body_; }

private:
  static void enter();

  std::function<void()> body_;
  std::unique_ptr<char[]> stack_;
  ucontext_t own_{};
  ucontext_t caller_{};
};

} // namespace parcheck::checks::mpi

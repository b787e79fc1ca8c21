#include "checks/mpi/fiber.h"

namespace parcheck::checks::mpi {
namespace {

/// As much as a thread has. Only the pages that are used cost anything.
constexpr std::size_t stackBytes = std::size_t{8} << 20;

/// `makecontext` passes no pointers.
thread_local Fiber* resumed = nullptr;

} // namespace

void Fiber::start(std::function<void()> body) {
  if (!stack_) stack_ = std::make_unique_for_overwrite<char[]>(stackBytes);
  body_ = std::move(body);
  getcontext(&own_);
  own_.uc_stack = {.ss_sp = stack_.get(), .ss_size = stackBytes};
  own_.uc_link = &caller_;
  makecontext(&own_, enter, 0);
}

void Fiber::resume() {
  resumed = this;
  swapcontext(&caller_, &own_);
}

void Fiber::enter() {
  Fiber& self = *resumed;
  self.body_();
  self.body_ = nullptr;
}

} // namespace parcheck::checks::mpi

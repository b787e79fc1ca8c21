// Stacks that take turns on one thread of the host.
#pragma once

#include "memory.h"

#include <csetjmp>
#include <deque>
#include <ucontext.h>

namespace __parcheck {

struct Fiber {
  std::jmp_buf registers;
  char* stack = nullptr;
  bool started = false;
};

/// A fiber runs `loop` for ever, so it is set up once and then reused. Switching by _setjmp spares the system
/// call that swapcontext makes.
// NOLINTBEGIN(modernize-avoid-setjmp-longjmp)
class Fibers {
public:
  explicit Fibers(void (*loop)()) : loop_(loop) {}

  Fiber* take() {
    if (idle_.empty()) {
      if (all_.size() == maxFibers)
        Reporter::giveUp("more threads wait for the grid than the emulator can hold");
      all_.push_back({.stack = stacks_ + all_.size() * stackBytes});
      return &all_.back();
    }
    Fiber* fiber = idle_.back();
    idle_.pop_back();
    return fiber;
  }
  void giveBack(Fiber* fiber) { idle_.push_back(fiber); }

  /// Returns when the fiber leaves.
  __attribute__((noinline)) void enter(Fiber& fiber) {
    if (_setjmp(host_) != 0) return;
    if (fiber.started) _longjmp(fiber.registers, 1);
    fiber.started = true;
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {.ss_sp = fiber.stack, .ss_size = stackBytes};
    context.uc_link = nullptr;
    makecontext(&context, loop_, 0);
    setcontext(&context);
  }

  __attribute__((noinline)) void leave(Fiber& fiber) {
    if (_setjmp(fiber.registers) == 0) _longjmp(host_, 1);
  }

  [[nodiscard]] bool holds(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(stacks_) <
           maxFibers * stackBytes;
  }

  /// Follows frame pointers, which is quick enough to do at every barrier.
  [[nodiscard]] __attribute__((always_inline)) Trace trace() const {
    Trace trace{};
    void** frame = static_cast<void**>(__builtin_frame_address(0));
    for (void*& address : trace) {
      // The loop's own frame is left out: the compiler may give its first turn another address than the rest.
      if (!holds(static_cast<void*>(frame)) || !holds(frame[0]) || !holds(*static_cast<void**>(frame[0])))
        break;
      address = frame[1];
      frame = static_cast<void**>(frame[0]);
    }
    return trace;
  }

private:
  static constexpr std::size_t maxFibers = std::size_t{1} << 17;
  /// A device's most, and an odd part so that the stacks' tops do not share cache sets.
  static constexpr std::size_t stackBytes = (std::size_t{576} << 10) + 1088;
  void (*loop_)();
  char* stacks_ = reserve(maxFibers * stackBytes);
  std::deque<Fiber> all_;
  std::vector<Fiber*> idle_;
  std::jmp_buf host_;
};
// NOLINTEND(modernize-avoid-setjmp-longjmp)

} // namespace __parcheck

#include "cli/progress.h"

#include "report/sources.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

namespace parcheck::cli {

Progress::Progress(std::size_t total)
    : total_(total), visible_(total > 1 && llvm::sys::Process::StandardErrHasColors()) {}

Progress::~Progress() {
  if (visible_) llvm::errs() << "\r\033[K";
}

void Progress::show(std::size_t finished, llvm::StringRef label) const {
  if (!visible_) return;
  constexpr std::size_t width = 24;
  const std::size_t filled = width * finished / total_;
  // Wrapping is off while the line is written, so that a long name cannot leave lines behind.
  llvm::errs() << llvm::formatv("\r\033[K\033[?7l[{0}{1}] {2}/{3} {4}\033[?7h", std::string(filled, '='),
                                std::string(width - filled, ' '), finished, total_, report::printable(label))
                      .str();
}

} // namespace parcheck::cli

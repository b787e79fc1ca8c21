// A progress bar on standard error, drawn only on a terminal.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstddef>

namespace parcheck::cli {

/// Erases itself when it goes out of scope.
class Progress {
public:
  explicit Progress(std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(std::size_t finished, llvm::StringRef label) const;

private:
  std::size_t total_;
  bool visible_;
};

} // namespace parcheck::cli

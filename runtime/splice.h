// Makes one self-contained text of a file and the user's own headers, with edits, that keeps every line's
// number.
#pragma once

#include "rewrite/outline/outline.h"

namespace parcheck::runtime {

using outline::Outline;
using outline::Span;

struct Splice {
  Span span;
  std::string text;
  /// The text takes lines of its own, and a #line follows it. That cannot be done inside a macro.
  bool ownLines = false;
};

/// Splices at one place go in their order. One that starts inside another is dropped.
std::string flatten(const Outline& outline, std::vector<Splice> splices);

/// As a C string literal.
std::string quoted(llvm::StringRef text);

} // namespace parcheck::runtime

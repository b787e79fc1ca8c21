// Makes the location of a piece of text, as the analysis would give it.
#pragma once

#include "model/finding.h"

#include <llvm/ADT/StringRef.h>

namespace parcheck::test {

/// The first place in `source` that reads `text`, which must occur.
inline model::Location locate(const std::string& file, llvm::StringRef source, llvm::StringRef text) {
  const llvm::StringRef before = source.take_front(source.find(text));
  return {.file = file,
          .line = static_cast<unsigned>(before.count('\n') + 1),
          .column = static_cast<unsigned>(before.size() - before.rfind('\n')),
          .offset = static_cast<unsigned>(before.size()),
          .length = static_cast<unsigned>(text.size())};
}

} // namespace parcheck::test

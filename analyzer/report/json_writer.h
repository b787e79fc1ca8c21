// Writes JSON with its keys in order, from strings that need not be valid UTF-8.
#pragma once

#include "report/sources.h"

#include <llvm/Support/JSON.h>

namespace parcheck::report {

class JsonWriter : public llvm::json::OStream {
public:
  using OStream::OStream;

  void text(llvm::StringRef key, llvm::StringRef bytes) { attribute(key, validUtf8(bytes)); }

  /// An array with an object for each item, whose attributes `write` gives.
  template <typename Items, typename Write>
  void objects(llvm::StringRef key, const Items& items, Write write) {
    attributeArray(key, [&] {
      for (const auto& item : items) object([&] { write(item); });
    });
  }
};

} // namespace parcheck::report

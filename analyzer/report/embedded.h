// The files that are compiled into the program: docs/rules/*.md and analyzer/report/html/*.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace parcheck::report {

/// Empty where no file has that name.
llvm::StringRef embeddedFile(llvm::StringRef name);

} // namespace parcheck::report

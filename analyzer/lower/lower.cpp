#include "lower/lower.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

namespace parcheck::lower {

ir::Unit lowerUnit(clang::ASTContext& context) {
  const clang::SourceManager& sources = context.getSourceManager();
  const clang::FileEntryRef file = *sources.getFileEntryRefForID(sources.getMainFileID());
  return {{sources.getFileManager().getCanonicalName(file).str()}};
}

} // namespace parcheck::lower

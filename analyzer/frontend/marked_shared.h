// The second half of headers/nvcc/marked_shared.h.
#pragma once

namespace clang {
class ASTContext;
}

namespace parcheck::frontend {

/// Makes each marked variable what `__shared__` would have: static, shared and not initialized.
void shareMarkedVariables(clang::ASTContext& context);

} // namespace parcheck::frontend

// For a build with AddressSanitizer. LLVM's arena would poison its slabs in our copy of its code, and LLVM's
// libraries, which are not instrumented, would never lift that. So the linker gets this plain copy first.
// Arenas with other parameters, such as that of the terms, stay checked.
#include <llvm/Support/Allocator.h>

template class llvm::BumpPtrAllocatorImpl<>;

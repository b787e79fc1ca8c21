parcheck_library(ir llvm_support)
parcheck_library(model parcheck_ir)
parcheck_library(lower parcheck_ir clang_ast)
parcheck_library(checks parcheck_model)

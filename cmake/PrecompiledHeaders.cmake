# Parsing the libraries' headers is half the cost of compiling a source file, and most of it where Clang's AST is
# used. Each set is precompiled once, by the first target that names it. None holds a header of the project, so no
# edit rebuilds one.
set(headers_base <algorithm> <array> <deque> <functional> <map> <memory> <optional> <set> <span> <string> <variant>
                 <vector> <llvm/ADT/ArrayRef.h> <llvm/ADT/DenseMap.h> <llvm/ADT/DenseSet.h>
                 <llvm/ADT/MapVector.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h>
                 <llvm/Support/Error.h> <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h>
                 <llvm/Support/JSON.h> <llvm/Support/Path.h> <llvm/Support/raw_ostream.h>)
set(headers_clang ${headers_base} <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclOpenMP.h>
                  <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h> <clang/AST/StmtOpenACC.h>
                  <clang/AST/StmtOpenMP.h> <clang/Basic/SourceManager.h> <clang/Lex/Lexer.h>)
set(headers_tests ${headers_base} <filesystem> <random> <gmock/gmock.h>)

# Without a time stamp in it, ccache can share a precompiled header.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")

# parcheck_precompile(SET TARGET...) compiles the targets with the headers of a set.
function(parcheck_precompile set)
  foreach(target IN LISTS ARGN)
    get_property(owner GLOBAL PROPERTY parcheck_headers_${set})
    if(owner)
      target_precompile_headers(${target} REUSE_FROM ${owner})
    else()
      target_precompile_headers(${target} PRIVATE ${headers_${set}})
      set_property(GLOBAL PROPERTY parcheck_headers_${set} ${target})
    endif()
  endforeach()
endfunction()

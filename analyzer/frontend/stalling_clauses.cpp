#include "frontend/stalling_clauses.h"

#include <clang/Lex/Preprocessor.h>

#include <array>

namespace parcheck::frontend {
namespace {

using namespace clang;

/// Clang knows these names, but has no code that consumes them after an executable directive.
constexpr auto stalling =
    std::to_array<StringRef>({"adjust_args", "append_args", "apply",         "cancellation_construct_type",
                              "collector",   "combiner",    "counts",        "device_safesync",
                              "graph_id",    "graph_reset", "inbranch",      "indirect",
                              "induction",   "inductor",    "init_complete", "initializer",
                              "interop",     "link",        "local",         "memory_order",
                              "memscope",    "notinbranch", "otherwise",     "replayable",
                              "safesync",    "transparent", "when"});

/// The first words of the directives whose clauses Clang reads with other code.
constexpr auto readApart = std::to_array<StringRef>({"declare", "begin", "metadirective"});

class Watcher {
public:
  explicit Watcher(DiagnosticsEngine& diagnostics) : diagnostics(diagnostics) {}

  void operator()(const Token& token) {
    if (token.isOneOf(tok::annot_pragma_openmp, tok::annot_attr_openmp)) {
      place = Place::FirstWord;
      depth = 0;
    } else if (place == Place::Outside || token.is(tok::annot_pragma_openmp_end)) {
      place = Place::Outside;
    } else if (place == Place::FirstWord) {
      place = isAmong(token, readApart) ? Place::Outside : Place::Clauses;
    } else if (token.isOneOf(tok::l_paren, tok::r_paren)) {
      depth += token.is(tok::l_paren) ? 1 : -1;
    } else if (depth == 0 && isAmong(token, stalling)) {
      refuse(const_cast<Token&>(token)); // It is the parser's own token, about to be read.
    }
  }

private:
  enum class Place : std::uint8_t { Outside, FirstWord, Clauses };

  static bool isAmong(const Token& token, ArrayRef<StringRef> names) {
    return token.is(tok::identifier) && llvm::is_contained(names, token.getIdentifierInfo()->getName());
  }

  void refuse(Token& token) {
    diagnostics.Report(
        token.getLocation(),
        diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "Clang cannot read the OpenMP clause %0 here"))
        << token.getIdentifierInfo();
    token.setIdentifierInfo(nullptr);
    token.setKind(tok::unknown);
    token.setLength(0);
  }

  DiagnosticsEngine& diagnostics;
  Place place = Place::Outside;
  int depth = 0;
};

} // namespace

void refuseStallingClauses(Preprocessor& preprocessor) {
  preprocessor.setTokenWatcher(Watcher(preprocessor.getDiagnostics()));
}

} // namespace parcheck::frontend

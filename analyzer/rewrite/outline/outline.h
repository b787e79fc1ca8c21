// What the harness must know of a translation unit to rewrite, link and call it, as plain data.
#pragma once

#include "frontend/command.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace parcheck::outline {

/// Bytes of one of an outline's files.
struct Span {
  unsigned file = 0;
  unsigned begin = 0;
  unsigned end = 0;

  [[nodiscard]] Span front() const { return {file, begin, begin}; }
  [[nodiscard]] Span back() const { return {file, end, end}; }
  auto operator<=>(const Span&) const = default;
};

struct SourceFile {
  std::string path; ///< Real and absolute.
  std::string text;
};

struct Include {
  Span directive;
  std::optional<unsigned> file; ///< None where a guard or `#pragma once` kept the header out.
};

struct Clause {
  std::string name;
  std::string text; ///< As written, with its name.
};

/// The OpenMP lines that stand for one of OpenACC's. Either may be empty.
struct Translation {
  std::string threaded;  ///< Runs it on the host's threads.
  std::string offloaded; ///< Runs it serially, on a device with memory of its own.
};

/// An OpenMP directive that is written as a #pragma line, or the equivalent of an OpenACC one.
struct Directive {
  Span pragma;
  std::string name; ///< "parallel for simd".
  std::vector<Clause> clauses;
  bool clausesAreWritten =
      true; ///< False where a macro supplies one, so that `clauses` is not the whole story.
  unsigned line = 0;
  unsigned lastLine = 0;
  std::optional<Span> body; ///< The start of its statement, or of its innermost loop's body.
  std::optional<Translation> translation;

  [[nodiscard]] bool has(llvm::StringRef word) const;
  [[nodiscard]] const Clause* clause(llvm::StringRef clauseName) const;
};

struct KernelLaunch {
  Span callee;
  Span configuration; ///< With its chevrons.
};

struct SharedVariable {
  std::string name;
  Span nameToken;
  Span type;
  Span end; ///< Where an initializer would go.
  std::optional<Span> externToken;
  bool isStatic = false;
};

/// An expression of device code that reads or writes memory, or indexes an array.
struct DeviceAccess {
  enum class Kind : std::uint8_t { Read, Write, Update, Atomic, Subscript };
  Kind kind = Kind::Read;
  Span span; ///< For an atomic function, its pointer.
  unsigned line = 0;
  unsigned bracket = 0; ///< The offset of a subscript's `[`.
};

/// A variable, or a part of one, as far as a driver can fill it.
struct Shape {
  enum class Kind : std::uint8_t {
    Integer,
    Real,
    Pointer,
    Array,
    Vector,
    View,
    Record,
    Lock,
    Communicator,
    Function,
    Other
  };
  Kind kind = Kind::Other;
  std::string name;
  std::string type; ///< Without qualifiers or reference.
  bool isConst = false;
  bool isConstructible = true; ///< Without arguments.
  bool isTemporary = false;    ///< A parameter that takes an rvalue.
  bool isInitialized = false;  ///< A global that has a value of its own.
  std::vector<Shape> parts;    ///< A record's fields, a container's one element, or a function's result.
  std::string declarator;      ///< Of a function that could be assigned to it, with `@` for the name.
};

struct Signature {
  std::string entry; ///< The name that it was asked for by.
  std::string callee;
  std::string declarations; ///< Stand-ins for the parameters of a template that nothing instantiates.
  bool isKernel = false;
  bool returnsNumber = false;
  std::optional<Shape> object;
  std::vector<Shape> parameters;
  std::vector<Shape> globals; ///< Those that its body uses and that a caller could set.
};

struct Outline {
  frontend::Command command;     ///< With the language and flags under which it parsed.
  std::vector<SourceFile> files; ///< The main file, then the user's own headers.
  std::vector<Include> includes;
  bool hasMain = false;
  bool includesMpi = false;
  std::set<std::string> defined; ///< Symbols, for choosing what to link.
  std::set<std::string> needed;
  std::vector<Signature> signatures;

  std::vector<Directive> directives;
  bool movesDataByCalls = false; ///< Of OpenACC's routines, which are not translated.

  std::vector<KernelLaunch> launches;
  std::vector<Span> kernelBodies;
  std::vector<Span> kernelPointers; ///< The kernels given to cudaLaunchKernel, without their casts.
  std::vector<Span> noinlineTokens;
  std::vector<SharedVariable> sharedVariables;
  std::vector<std::string> deviceVariables;
  std::vector<DeviceAccess> accesses; ///< Outer expressions first.
  std::string beyondEmulation;        ///< What the emulator cannot rewrite, if anything.

  [[nodiscard]] llvm::StringRef text(Span span) const {
    return llvm::StringRef(files[span.file].text).slice(span.begin, span.end);
  }
  [[nodiscard]] bool includesFile(llvm::StringRef path) const;
  [[nodiscard]] const Signature* signature(llvm::StringRef entry) const;
};

/// Parses the file. `entries` names the functions whose signatures are wanted.
llvm::Expected<Outline> readOutline(const frontend::Command& command, const std::set<std::string>& entries);

} // namespace parcheck::outline

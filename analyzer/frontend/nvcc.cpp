#include "frontend/nvcc.h"

#include "frontend/flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cstdint>
#include <optional>

namespace parcheck::frontend {
namespace {

using llvm::StringRef;

enum class Value : std::uint8_t {
  None,
  One,
  SharedList,   ///< An option that other compilers have too, where a comma is plain text.
  List,         ///< An option of nvcc alone.
  HostOptions,  ///< A list whose items a shell splits again.
  Architecture, ///< Names devices somewhere in its text.
};

struct Option {
  StringRef shortName;
  StringRef longName;
  Value value;
  StringRef clang; ///< Goes before each value. Empty where the option says nothing about the source.
};

// The options that matter, and those that Clang would misread: it takes a value after -G, and the value of a
// -X option looks like an option.
constexpr Option options[] = {
    {"-I", "--include-path", Value::SharedList, "-I"},
    {"-D", "--define-macro", Value::SharedList, "-D"},
    {"-U", "--undefine-macro", Value::SharedList, "-U"},
    {"-isystem", "--system-include", Value::SharedList, "-isystem"},
    {"-include", "--pre-include", Value::SharedList, "--include="},
    {"-std", "--std", Value::One, "-std="},
    {"-x", "--x", Value::One, "-x"},
    {"-optf", "--options-file", Value::List, "@"},
    {"-Xcompiler", "--compiler-options", Value::HostOptions, ""},
    {"-arch", "--gpu-architecture", Value::Architecture, "--offload-arch=sm_"},
    {"-gencode", "--generate-code", Value::Architecture, "--offload-arch=sm_"},
    {"-extended-lambda", "--extended-lambda", Value::None, "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"-expt-extended-lambda", "--expt-extended-lambda", Value::None, "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", Value::None, "-D__CUDACC_RELAXED_CONSTEXPR__"},
    {"-G", "--device-debug", Value::None, ""},
    {"-Xptxas", "--ptxas-options", Value::One, ""},
    {"-Xlinker", "--linker-options", Value::One, ""},
    {"-Xnvlink", "--nvlink-options", Value::One, ""},
    {"-Xarchive", "--archive-options", Value::One, ""},
    {"-Xfatbin", "--fatbin-options", Value::One, ""},
    {"-Xcudafe", "--cudafe-options", Value::One, ""},
    {"-Xcicc", "--cicc-options", Value::One, ""},
};

/// Splits at commas, except after a backslash or inside double quotes.
std::vector<std::string> splitList(StringRef list) {
  std::vector<std::string> items(1);
  bool quoted = false;
  while (!list.empty()) {
    if (list.consume_front("\\,")) {
      items.back() += ',';
    } else if (!quoted && list.consume_front(",")) {
      items.emplace_back();
    } else {
      quoted ^= list.front() == '"';
      items.back() += list.front();
      list = list.drop_front();
    }
  }
  std::erase(items, "");
  return items;
}

StringRef unquoted(StringRef text) {
  return text.size() > 1 && text.front() == '"' && text.back() == '"' ? text.drop_front().drop_back() : text;
}

void emitHostOptions(StringRef value, std::vector<std::string>& out) {
  for (const std::string& item : splitList(unquoted(value)))
    llvm::append_range(out, splitWords(item, Syntax::Gnu));
}

void emit(const Option& option, StringRef value, bool commaLists, std::vector<std::string>& out) {
  if (option.value == Value::HostOptions) return emitHostOptions(value, out);
  if (option.clang.empty() || (value.empty() && option.value != Value::None)) return;
  if (option.value == Value::Architecture) {
    const StringRef number = value.drop_until(llvm::isDigit).take_while(llvm::isDigit);
    if (!number.empty()) out.push_back((option.clang + number).str());
  } else if (option.value == Value::List || (option.value == Value::SharedList && commaLists)) {
    for (const std::string& item : splitList(value)) out.push_back((option.clang + unquoted(item)).str());
  } else {
    out.push_back((option.clang + value).str());
  }
}

/// The value that `argument` itself holds for the option: `-name=value`, or `-Ivalue` for a single letter.
std::optional<StringRef> attachedValue(const Option& option, StringRef argument) {
  if (option.value == Value::None) return std::nullopt;
  const auto [name, value] = argument.split('=');
  if (name == option.shortName || name == option.longName) return value;
  if (option.shortName.size() == 2 && argument.consume_front(option.shortName)) return argument;
  return std::nullopt;
}

} // namespace

std::vector<std::string> translateNvcc(llvm::ArrayRef<std::string> arguments, bool commaLists) {
  std::vector<std::string> out;
  while (!arguments.empty()) {
    const StringRef argument = arguments.consume_front();
    const auto isBare = [&](const Option& o) { return argument == o.shortName || argument == o.longName; };
    const Option* option = llvm::find_if(options, [&](const Option& candidate) {
      return isBare(candidate) || attachedValue(candidate, argument);
    });
    if (option == std::end(options)) {
      out.push_back(argument.str());
      const bool wrapsNext = argument == "-Xclang" || argument == "-Xpreprocessor";
      if (wrapsNext && !arguments.empty()) out.push_back(arguments.consume_front());
    } else if (!isBare(*option)) {
      emit(*option, *attachedValue(*option, argument), commaLists, out);
    } else {
      const bool takesNext = option->value != Value::None && !arguments.empty();
      emit(*option, takesNext ? StringRef(arguments.consume_front()) : "", commaLists, out);
    }
  }
  return out;
}

} // namespace parcheck::frontend

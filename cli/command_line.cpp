#include "cli/command_line.h"

#include "report/sources.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>

#include <algorithm>
#include <array>

namespace parcheck::cli {

CommandLine::CommandLine(std::string name, llvm::ArrayRef<const char*> words) : name_(std::move(name)) {
  const auto* dashes = std::ranges::find(words, llvm::StringRef("--"));
  options_.assign(words.begin(), dashes);
  if (dashes != words.end()) rest_.assign(dashes + 1, words.end());

  // LLVM's libraries register options of their own, which mean nothing here.
  std::vector<llvm::cl::Option*> foreign;
  for (const auto& [spelling, option] : llvm::cl::getRegisteredOptions())
    if (spelling != "help" && spelling != "h" && spelling != "version") foreign.push_back(option);
  for (llvm::cl::Option* option : foreign) option->removeArgument();
  llvm::cl::getRegisteredOptions()["help"]->setDescription("Show this help");
  llvm::cl::SetVersionPrinter([](llvm::raw_ostream& out) { out << "parcheck " PARCHECK_VERSION "\n"; });
}

bool CommandLine::parse(llvm::StringRef overview) const {
  std::vector<const char*> words{name_.c_str()};
  llvm::append_range(words, options_);
  std::string complaint;
  llvm::raw_string_ostream errors(complaint);
  if (llvm::cl::ParseCommandLineOptions(static_cast<int>(words.size()), words.data(), overview, &errors))
    return true;
  // For a compiler's flag, LLVM would suggest whichever option of ours is spelt most like it.
  const llvm::StringRef unknown =
      llvm::StringRef(complaint).split("line argument '").second.split("'.").first;
  if (llvm::any_of(
          std::array{"-I", "-D", "-U", "-O", "-W", "-std=", "-fopen", "-isystem", "-include", "-arch"},
          [&](const char* start) { return unknown.starts_with(start); }))
    fail("'" + unknown + "' is no option of parcheck; a compiler's flags go last, after '--'");
  else
    llvm::errs() << complaint;
  return false;
}

Exit fail(llvm::Error error) { return fail(llvm::toString(std::move(error))); }

Exit fail(const llvm::Twine& message) {
  // Messages quote users' files, and may have several lines.
  const std::string text = message.str();
  llvm::errs() << "parcheck: error: ";
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(text).rtrim(), '\n'))
    llvm::errs() << report::printable(line) + "\n";
  return Exit::Trouble;
}

} // namespace parcheck::cli

// Chooses the subcommand.
#include "cli/check.h"
#include "cli/command_line.h"
#include "cli/confirm.h"
#include "cli/explain.h"
#include "cli/scale.h"

#include <array>

namespace {

namespace cli = parcheck::cli;

struct Subcommand {
  llvm::StringRef name;
  cli::Exit (*run)(const cli::CommandLine&);
};

constexpr std::array subcommands{
    Subcommand{"check", cli::checkCommand},
    Subcommand{"confirm", cli::confirmCommand},
    Subcommand{"explain", cli::explainCommand},
    Subcommand{"scale", cli::scaleCommand},
};

cli::Exit run(llvm::ArrayRef<const char*> words) {
  for (const Subcommand& subcommand : subcommands)
    if (!words.empty() && words.front() == subcommand.name)
      return subcommand.run({"parcheck " + subcommand.name.str(), words.drop_front()});
  return cli::checkCommand({"parcheck", words});
}

} // namespace

int main(int argc, const char** argv) { return static_cast<int>(run(llvm::ArrayRef(argv + 1, argv + argc))); }

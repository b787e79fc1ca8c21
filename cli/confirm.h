// `parcheck confirm`: checks, then builds and runs to test each finding.
#pragma once

#include "cli/command_line.h"

namespace parcheck::cli {

Exit confirmCommand(const CommandLine& line);

} // namespace parcheck::cli

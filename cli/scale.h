// `parcheck scale`: measures speed-up and fits Amdahl's law.
#pragma once

#include "cli/command_line.h"

namespace parcheck::cli {

Exit scaleCommand(const CommandLine& line);

} // namespace parcheck::cli

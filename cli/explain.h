// `parcheck explain [RULE]`: prints a rule's page, or lists the rules.
#pragma once

#include "cli/command_line.h"

namespace parcheck::cli {

Exit explainCommand(const CommandLine& line);

} // namespace parcheck::cli

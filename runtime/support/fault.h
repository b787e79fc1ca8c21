// How code that runs beside the user's tells of a fault: a headline, then one line for each frame.
#pragma once

#include <stdio.h>  // NOLINT(modernize-deprecated-headers): C includes this file too.
#include <string.h> // NOLINT(modernize-deprecated-headers)

#define PARCHECK_HEADLINE "\nparcheck: %s: "
#define PARCHECK_FRAME "    at "

#ifndef __NVCC__
#include <sanitizer/common_interface_defs.h>

/// Prints the source lines of a return address, innermost first.
static inline void parcheck_print_frame(const void* address) {
  char lines[4096] = {0};
  __sanitizer_symbolize_pc((void*)address, "%s:%l", lines, sizeof lines - 2);
  for (const char* line = lines; *line; line += strlen(line) + 1)
    if (*line != '<' && !strstr(line, "parcheck/")) fprintf(stderr, PARCHECK_FRAME "%s\n", line);
}
#endif

// What the harness adds to an OpenMP program's text. It goes before the user's headers, so it declares
// little.
#pragma once

#ifdef __cplusplus
// The members of std::string are otherwise taken from the library, where the sanitizer sees no access.
#if __has_include(<bits/c++config.h>)
#include <bits/c++config.h>
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE (-1)
#endif

extern "C" {
#endif

enum { parcheck_max_lanes = 64 };

/// One execution of a simd loop whose lanes are threads.
struct parcheck_lanes {
  int over;
  unsigned long finished[2]; ///< Iterations done in the even rounds, and in the odd ones.
  unsigned long round[parcheck_max_lanes];
};

/// Each gives what the loop of PARCHECK_AROUND needs: 1 before the statement, and 0 after it.
int parcheck_pause(int site);
int parcheck_let_steal(int site);
int parcheck_enter_lane(struct parcheck_lanes* lanes);
int parcheck_leave_lane(struct parcheck_lanes* lanes);

#ifdef __cplusplus
}
#endif

// Prefixes of one statement. As loops that run once, they need nothing after it.
#define PARCHECK_AROUND(before, after)                                                                       \
  for (int parcheck_once = (before); parcheck_once; parcheck_once = (after))
#define PARCHECK_PAUSE PARCHECK_AROUND(parcheck_pause(__LINE__), 0)
#define PARCHECK_LET_STEAL PARCHECK_AROUND(1, parcheck_let_steal(__LINE__))
#define PARCHECK_LANES                                                                                       \
  for (struct parcheck_lanes parcheck_all = {0}; !parcheck_all.over; parcheck_all.over = 1)
#define PARCHECK_LANE PARCHECK_AROUND(parcheck_enter_lane(&parcheck_all), parcheck_leave_lane(&parcheck_all))
#define PARCHECK_WIDTH(safelen) ((safelen) < parcheck_max_lanes ? (safelen) : parcheck_max_lanes)

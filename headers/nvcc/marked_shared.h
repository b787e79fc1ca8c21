// nvcc takes a __shared__ variable whose constructor does work, and never runs it; Clang refuses one. Such a
// file is parsed with a mere mark in the qualifier's place, and the front end then makes the marked variables
// shared.
#pragma once

#undef __shared__
#define __shared__ __attribute__((annotate("parcheck.shared")))

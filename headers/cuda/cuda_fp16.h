// IEEE half precision.
#pragma once

#include "parcheck/narrow_float.h"

namespace __parcheck {
struct Binary16 {
  static PARCHECK_ANYWHERE unsigned short pack(float value) {
    return bitsAs<unsigned short>((_Float16)value);
  }
  static PARCHECK_ANYWHERE float unpack(unsigned short bits) { return (float)bitsAs<_Float16>(bits); }
};
} // namespace __parcheck

PARCHECK_NARROW_FLOAT(__half, half, __parcheck::Binary16)
typedef __half half;
typedef __half2 half2;

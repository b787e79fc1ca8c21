// bfloat16: the upper half of a float.
#pragma once

#include "cuda_fp16.h"

namespace __parcheck {
struct Brain16 {
  static PARCHECK_ANYWHERE unsigned short pack(float value) {
    const unsigned bits = bitsAs<unsigned>(value);
    return value != value ? 0x7fff : (unsigned short)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
  static PARCHECK_ANYWHERE float unpack(unsigned short bits) { return bitsAs<float>((unsigned)bits << 16); }
};
} // namespace __parcheck

PARCHECK_NARROW_FLOAT(__nv_bfloat16, bfloat16, __parcheck::Brain16)
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

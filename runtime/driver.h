// Writes a `main` that calls a function or launches a kernel with a witness's values, and prints what comes
// out.
#pragma once

#include "model/finding.h"
#include "rewrite/outline/outline.h"

namespace parcheck::runtime {

/// The values that a driver takes for PARCHECK_DATA, as in support/driver.h.
inline constexpr int kindsOfData = 5;
/// A witness is as small as can be, and with made-up data its few iterations may do nothing. A driver takes
/// this for PARCHECK_SIZE; its buffers have room for the cube.
inline constexpr int grownSize = 24;

using outline::Signature;

/// The function that a driver for the finding calls.
const std::string& entryOf(const model::Finding& finding);

/// Text to follow the file that defines the function. It needs support/driver.h, and for a kernel a back
/// end's PARCHECK_LAUNCH.
std::string writeDriver(const Signature& signature, const model::Finding& finding,
                        frontend::Language language);

/// "a driver that calls sweep with stride = 1, len = 4".
std::string describeDriver(const Signature& signature, const model::Finding& finding);

} // namespace parcheck::runtime

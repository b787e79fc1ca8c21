#include "checks/analyze.h"

namespace parcheck::checks {

model::Results analyze(std::span<const ir::Unit> /*units*/, const Options& /*options*/) { return {}; }

std::string printModel(std::span<const ir::Unit> /*units*/, const Options& /*options*/) { return {}; }

} // namespace parcheck::checks

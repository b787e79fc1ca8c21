// A fixture that loads scratch files, with a cache of its own.
#pragma once

#include "frontend/load.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

#include <cstdlib>

namespace parcheck::frontend {

class Loading : public testing::Test {
protected:
  Loading() { setenv("XDG_CACHE_HOME", scratch.path("cache").c_str(), 1); }

  /// For each file, its printed unit, or "error: " and the cause.
  std::vector<std::string> loadAll(const std::vector<std::string>& names, const LoadOptions& options = {}) {
    Inputs inputs{.flags = flags};
    for (const std::string& name : names) inputs.paths.push_back(scratch.path(name));
    std::vector<std::string> texts;
    for (const Loaded& each : load(llvm::cantFail(findCommands(inputs)), options))
      texts.push_back(each.unit ? ir::print(each.unit->decode()) : "error: " + each.error);
    return texts;
  }

  std::string loadOne(const std::string& name, const LoadOptions& options = {}) {
    return loadAll({name}, options).front();
  }

  std::string loadText(const std::string& name, const std::string& text,
                       const LoadOptions& options = {.useCache = false}) {
    scratch.write(name, text);
    return loadOne(name, options);
  }

  test::Scratch scratch;
  std::vector<std::string> flags;
};

inline auto isUnit() { return testing::Not(testing::StartsWith("error: ")); }
inline auto isUnitWith(const std::string& text) { return testing::AllOf(isUnit(), testing::HasSubstr(text)); }
inline auto isErrorWith(const std::string& text) {
  return testing::AllOf(testing::StartsWith("error: "), testing::HasSubstr(text));
}

} // namespace parcheck::frontend

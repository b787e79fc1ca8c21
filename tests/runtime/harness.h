// Runs the harness on a source file with results that the test states, so that it is tested apart from the
// analysis.
#pragma once

#include "runtime/confirm.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

namespace parcheck::test {

/// The region runs from the line marked `/*region*/` to the one marked `/*end*/`, or to the end of the file.
/// A finding is at the line marked `/*fault*/`.
class Harness : public testing::Test {
protected:
  Harness();

  /// Adds a file. Its region is `unknown` until a finding is claimed in it.
  void given(const std::string& name, const std::string& source);
  model::Finding& claim(const std::string& rule, const std::string& entry = "main",
                        std::vector<model::Binding> values = {});
  /// Confirms, and gives each finding as "LINE RULE OUTCOME: EVIDENCE", with `fault` for the marked line.
  std::string outcomes();

  Scratch scratch;
  runtime::Options options{.device = runtime::Device::Cpu, .seconds = 60};
  std::vector<frontend::Command> commands;
  model::Results results;

private:
  model::Location fault_;
};

} // namespace parcheck::test

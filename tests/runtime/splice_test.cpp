#include "runtime/splice.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include <random>

namespace parcheck::runtime {
namespace {

TEST(Splice, EveryLineKeepsItsFileAndNumber) {
  std::mt19937 random(3); // NOLINT(bugprone-random-generator-seed)
  for (int trial = 0; trial < 200; ++trial) {
    // Each line says where it is, as "@file:line". File n includes file n + 1.
    Outline unit;
    std::vector<Splice> splices;
    unsigned kept = 0;
    for (unsigned file = 0; file < 3; ++file) {
      std::string text;
      const unsigned includeAt = file < 2 ? 1 + random() % 8 : 0;
      for (unsigned line = 1; line <= 8; ++line) {
        Span span{file, static_cast<unsigned>(text.size())};
        text += "@" + std::to_string(file) + ":" + std::to_string(line);
        span.end = text.size();
        text += random() % 2 == 0 ? "\n" : "\r\n";
        const unsigned edit = random() % 4;
        if (line == includeAt) unit.includes.push_back({span, file + 1});
        if (line != includeAt && edit < 2)
          splices.push_back({edit == 0 ? span : span.front(), "two\nlines", true});
        kept += static_cast<unsigned>(line != includeAt && edit != 0);
      }
      unit.files.push_back({std::to_string(file), text});
    }

    const std::string flat = flatten(unit, splices);
    std::string file;
    unsigned number = 0;
    for (llvm::StringRef line : llvm::split(flat, '\n')) {
      if (line.consume_front("#line ")) {
        line.consumeInteger(10, number);
        file = line.trim(" \"");
        continue;
      }
      if (line.starts_with("@")) {
        ASSERT_EQ(line.rtrim(), "@" + file + ":" + std::to_string(number)) << flat;
        --kept;
      }
      ++number;
    }
    EXPECT_EQ(kept, 0U) << flat;
  }
}

} // namespace
} // namespace parcheck::runtime

// The ways in which a remedy can be written into its file. None has been verified.
#pragma once

#include "model/finding.h"
#include "rewrite/tokens.h"

#include <string>
#include <vector>

namespace parcheck::rewrite {

struct Patch {
  std::string description; ///< Quotes the code that is added.
  std::string text;        ///< The whole of the remedy's file.
};

/// Best first. There is none where the code lies in a macro, or where an edit could change its serial
/// meaning.
std::vector<Patch> patchesFor(const model::Finding& finding, const model::Remedy& remedy,
                              const std::string& source);

/// The parts of `patchesFor` that have files of their own.
std::vector<Patch> clausePatches(const model::Remedy& remedy, const Tokens& tokens);
std::vector<Patch> guardPatches(const model::Remedy& remedy, const Tokens& tokens);

} // namespace parcheck::rewrite

#include "cli/units.h"

#include <llvm/ADT/STLExtras.h>

namespace parcheck::cli {

void Units::add(frontend::Command command, frontend::StoredUnit unit, bool isChosen) {
  commands_.push_back(std::move(command));
  stored_.push_back(std::move(unit));
  decoded_.emplace_back();
  if (isChosen) ++chosen_;
}

void Units::erase(std::size_t index) {
  const auto offset = static_cast<std::ptrdiff_t>(index);
  commands_.erase(commands_.begin() + offset);
  stored_.erase(stored_.begin() + offset);
  decoded_.erase(decoded_.begin() + offset);
  if (index < chosen_) --chosen_;
}

void Units::exchange(std::size_t index, frontend::StoredUnit& unit) {
  std::swap(stored_[index], unit);
  decoded_[index] = {};
}

std::span<const ir::Unit> Units::decoded() {
  for (auto [stored, unit] : llvm::zip(stored_, decoded_))
    if (unit.files.empty()) unit = stored.decode();
  return decoded_;
}

std::set<std::string> Units::files(std::size_t count) const {
  std::set<std::string> all;
  for (const frontend::StoredUnit& unit : stored().first(count))
    all.insert(unit.files.begin(), unit.files.end());
  return all;
}

} // namespace parcheck::cli

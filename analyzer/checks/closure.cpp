#include "checks/closure.h"

#include "model/finding_fields.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

namespace parcheck::checks {

namespace {

std::string digestOf(llvm::StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits({bytes.bytes_begin(), bytes.size()});
  return ir::archive(hash.low64, hash.high64);
}

/// An Outcome, with numbers for its routines.
using StoredOutcome = std::tuple<model::RegionVerdict, std::vector<Finding>, std::vector<Finding>,
                                 std::size_t, std::size_t, bool, bool>;
/// The number of a routine, and that of one of its regions.
using StoredRegion = std::pair<std::size_t, std::size_t>;

} // namespace

Digests::Digests(const ir::Program& program, llvm::ArrayRef<const ir::Routine*> roots) {
  llvm::DenseMap<const ir::Unit*, std::string> fileDigests;
  for (std::vector<const ir::Routine*> open(roots.begin(), roots.end()); !open.empty();) {
    const ir::Routine* routine = open.back();
    open.pop_back();
    if (entries_.contains(routine)) continue;
    const ir::Unit& unit = *routine->unit;
    std::string& files = fileDigests[&unit];
    if (files.empty()) files = digestOf(ir::archive(unit.files));
    llvm::SetVector<const ir::Global*> globals;
    std::vector<ir::Override> overrides;
    std::vector<std::uint8_t> written;
    llvm::StringSet<> keys;
    std::vector<const ir::Routine*> named;
    ir::walk(routine->function->body, [&](const ir::Node& node) {
      if (node.op == ir::Op::Function && keys.insert(node.text).second) {
        named.push_back(program.find(unit, node.text));
        llvm::append_range(named, program.overriders(node.text));
        named.push_back(nullptr);
      } else if (node.op == ir::Op::Built) {
        llvm::append_range(overrides, unit.classes[node.value]);
        for (const ir::Override& method : unit.classes[node.value])
          named.push_back(program.find(unit, method.overrider));
      } else if (node.op == ir::Op::Global && globals.insert(&unit.globals[node.value])) {
        const ir::Global& global = *globals.back();
        written.push_back(program.escapes(global) ? 2 : program.isWritten(global) ? 1 : 0);
        named.push_back(program.initializer(unit, global));
      }
    });
    // Which definition each name leads to counts too.
    std::vector<std::uint64_t> targets;
    targets.reserve(named.size());
    for (const ir::Routine* target : named)
      targets.push_back(target ? llvm::xxh3_64bits(target->unit->files.front()) +
                                     llvm::xxh3_64bits(target->function->key)
                               : 0);
    std::erase(named, nullptr);
    llvm::append_range(open, named);
    entries_[routine] = {digestOf(ir::serialize(*routine->function, globals.getArrayRef(), overrides) +
                                  ir::archive(files, written, targets)),
                         std::move(named)};
  }
}

Closure::Closure(const Digests& digests, const ir::Routine& root) : digests_(digests) {
  numbers_[&root] = 1;
  for (std::size_t index = 0; index < numbers_.size(); ++index)
    for (const ir::Routine* named : digests.of(numbers_.getArrayRef()[index].first).named)
      numbers_.try_emplace(named, numbers_.size() + 1);
}

std::string Closure::key(llvm::function_ref<std::string(const ir::Routine&)> choice) const {
  std::string all;
  for (const ir::Routine* routine : llvm::make_first_range(numbers_))
    all.append(digests_.of(routine).digest).append(choice(*routine)).push_back('\n');
  return digestOf(all);
}

std::string Closure::encode(const Findings& findings) const {
  std::vector<StoredOutcome> outcomes;
  outcomes.reserve(findings.outcomes.size());
  // Binding every field keeps a new one from being lost.
  for (const auto& [verdict, faults, advice, routine, launcher, unsolved, roundSize] : findings.outcomes)
    outcomes.emplace_back(verdict, faults, advice, numbers_.lookup(routine), numbers_.lookup(launcher),
                          unsolved, roundSize);
  std::vector<std::size_t> skipped;
  skipped.reserve(findings.skipped.size());
  for (const ir::Routine* routine : findings.skipped) skipped.push_back(numbers_.lookup(routine));
  const llvm::DenseSet<const ir::Node*> met(findings.entered.begin(), findings.entered.end());
  std::vector<StoredRegion> entered;
  for (const auto& [routine, number] : numbers_)
    for (const auto [index, region] : llvm::enumerate(routine->regions))
      if (met.contains(region)) entered.emplace_back(number, index);
  return ir::archive(outcomes, skipped, entered, findings.launchesBlindly);
}

std::optional<Findings> Closure::decode(std::string_view bytes) const {
  std::vector<StoredOutcome> outcomes;
  std::vector<std::size_t> skipped;
  std::vector<StoredRegion> entered;
  Findings findings;
  if (!ir::restore(bytes, outcomes, skipped, entered, findings.launchesBlindly)) return std::nullopt;
  const auto routineAt = [&](std::size_t number) {
    return number == 0 ? nullptr : numbers_.getArrayRef()[number - 1].first;
  };
  for (auto& [verdict, faults, advice, routine, launcher, unsolved, roundSize] : outcomes)
    findings.outcomes.push_back({std::move(verdict), std::move(faults), std::move(advice), routineAt(routine),
                                 routineAt(launcher), unsolved, roundSize});
  for (const std::size_t number : skipped) findings.skipped.push_back(routineAt(number));
  for (const auto& [number, index] : entered) findings.entered.push_back(routineAt(number)->regions[index]);
  return findings;
}

} // namespace parcheck::checks

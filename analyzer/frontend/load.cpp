#include "frontend/load.h"

#include "frontend/cache.h"
#include "frontend/dialect.h"
#include "frontend/observe.h"
#include "frontend/reader.h"
#include "frontend/workers.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace parcheck::frontend {
namespace {

using llvm::StringRef;

// A worker's output begins with one of these.
constexpr char unitMark = 'U';
constexpr char errorMark = 'E';

/// How a file was last parsed. Its entry in the cache begins with this.
enum class History : char { Never, Alone, WithOthers };

class Loader {
public:
  Loader(std::span<const Command> commands, const LoadOptions& options)
      : commands(commands), options(options), results(commands.size()) {
    if (options.useCache && !options.fullParse) cache.emplace();
  }

  std::vector<Loaded> run() && {
    for (std::size_t i = 0; i < commands.size(); ++i) triage(i);
    if (!options.fullParse) share();
    runInWorkers(
        pending.size(), options.jobs, Limits{}, [&](std::size_t task) { return work(pending[task]); },
        [&](std::size_t task, llvm::Expected<std::string> output) {
          collect(pending[task].index, std::move(output));
        });
    if (cache && !pending.empty()) cache->prune();
    return std::move(results);
  }

private:
  struct Task {
    std::size_t index;
    History history;
    std::shared_ptr<const SharedHeaders> shared;
  };

  static std::vector<std::string> keyOf(const Command& command) {
    std::vector<std::string> key = clangArguments(command, {.language = command.language});
    key.insert(key.end(), {"unit", command.file});
    return key;
  }

  bool cachesUnits() const { return cache && options.replacements.empty(); }

  /// Settles what needs no parse.
  void triage(std::size_t index) {
    const Command& command = commands[index];
    if (!command.error.empty()) return finish(index, {.error = command.error});
    const auto entry = cachesUnits() ? cache->read(keyOf(command)) : std::nullopt;
    if (entry && disk.confirms(entry->notes))
      if (Loaded loaded = decode(entry->payload.substr(1)); loaded.unit)
        return finish(index, std::move(loaded));
    pending.push_back({index, entry ? static_cast<History>(entry->payload.front()) : History::Never});
  }

  /// A file's first edit finds the headers that it shared before. Only a second is taken for a sign that more
  /// will follow, and is worth precompiling the file's own preamble.
  void share() {
    const auto give = [&](auto wants, auto sharesOf) {
      const auto tasks = llvm::to_vector(llvm::make_pointer_range(llvm::make_filter_range(pending, wants)));
      const auto theirs =
          llvm::map_to_vector(tasks, [&](const Task* task) { return &commands[task->index]; });
      for (auto [task, shared] : llvm::zip(tasks, sharesOf(theirs))) task->shared = std::move(shared);
    };
    if (cache)
      give([](const Task& task) { return task.history == History::WithOthers; },
           [&](const auto& theirs) { return findSharedHeaders(theirs, *cache, disk); });
    give([](const Task& task) { return task.shared == nullptr; },
         [&](const auto& theirs) { return shareHeaders(theirs, options.jobs, cache ? &*cache : nullptr); });
  }

  std::string work(const Task& task) {
    const Command& command = commands[task.index];
    const auto observer = llvm::makeIntrusiveRefCnt<Observer>();
    const bool expectEdits = task.history != History::Never || commands.size() == 1;
    llvm::Expected<std::string> unit = readUnit(command,
                                                {cache ? &*cache : nullptr, expectEdits, options.fullParse,
                                                 task.shared.get(), options.replacements, disk},
                                                observer);
    if (!unit) return errorMark + llvm::toString(unit.takeError());
    const History history =
        task.shared && pending.size() >= minSharers ? History::WithOthers : History::Alone;
    if (const auto notes = cachesUnits() ? observer->notes() : std::nullopt)
      cache->write(keyOf(command), static_cast<char>(history) + *unit, *notes);
    return unitMark + *unit;
  }

  void collect(std::size_t index, llvm::Expected<std::string> output) {
    if (!output) return finish(index, {.error = llvm::toString(output.takeError())});
    const StringRef rest = StringRef(*output).substr(1);
    finish(index, output->starts_with(errorMark) ? Loaded{.error = rest.str()} : decode(rest));
  }

  static Loaded decode(StringRef bytes) {
    StoredUnit unit;
    if (!ir::restore(bytes, unit)) return {.error = "the parser's output is damaged"};
    return {.unit = std::move(unit)};
  }

  void finish(std::size_t index, Loaded loaded) {
    results[index] = std::move(loaded);
    if (options.progress) options.progress(++finished, commands[index]);
  }

  std::span<const Command> commands;
  const LoadOptions& options;
  std::optional<Cache> cache;
  Observer disk;
  std::vector<Task> pending;
  std::vector<Loaded> results;
  std::size_t finished = 0;
};

} // namespace

std::vector<Loaded> load(std::span<const Command> commands, const LoadOptions& options) {
  return Loader(commands, options).run();
}

} // namespace parcheck::frontend

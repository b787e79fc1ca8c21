#include "frontend/shared_headers.h"

#include "frontend/parse.h"
#include "frontend/paths.h"
#include "frontend/resources.h"
#include "frontend/scan.h"
#include "frontend/workers.h"
#include "ir/archive.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <map>
#include <set>

namespace parcheck::frontend {
namespace {

using llvm::StringRef;

constexpr std::size_t maxGroups = 16;
/// So many files of a group are looked at to learn which headers it uses.
constexpr std::size_t maxSurveyed = 64;

// Not assert.h, which is meant to be read again, nor complex.h and tgmath.h, whose macros have everyday
// names.
constexpr StringRef cHeaders =
    " ctype.h errno.h fcntl.h float.h immintrin.h inttypes.h limits.h math.h omp.h pthread.h signal.h "
    "stdint.h stdio.h stdlib.h string.h sys/stat.h sys/time.h sys/types.h time.h unistd.h ";
constexpr StringRef cxxHeaders =
    " algorithm any array atomic bit bitset cctype cerrno cfloat charconv chrono cinttypes climits cmath "
    "complex concepts condition_variable cstddef cstdint cstdio cstdlib cstring ctime deque exception "
    "filesystem fstream functional future iomanip iosfwd iostream istream iterator limits list locale map "
    "memory mutex numeric optional ostream queue random ranges regex set shared_mutex span sstream stack "
    "stdexcept string string_view thread tuple type_traits typeinfo unordered_map unordered_set utility "
    "valarray variant vector ";

bool isStandard(StringRef name, Language language) {
  const std::string word = (" " + name + " ").str();
  return cHeaders.contains(word) || (language != Language::C && cxxHeaders.contains(word));
}

/// Follows #include lines without regard to conditions. A wrong guess costs only time.
class Survey {
public:
  std::set<std::string> standardHeadersOf(const Command& command) {
    std::set<std::string> found;
    std::set<std::string> seen{command.file};
    for (std::vector<std::string> open{command.file}; !open.empty();) {
      const std::string file = std::move(open.back());
      open.pop_back();
      for (const std::string& name : namesIn(file)) {
        if (isStandard(name, command.language))
          found.insert(name);
        else if (const std::string& path = find(name, file, command);
                 !path.empty() && seen.insert(path).second)
          open.push_back(path);
      }
    }
    return found;
  }

private:
  const std::vector<std::string>& namesIn(const std::string& file) {
    const auto [entry, isNew] = names.try_emplace(file);
    if (isNew) entry->second = includedNames(file);
    return entry->second;
  }

  /// Empty for a header that is not the project's.
  const std::string& find(const std::string& name, StringRef includer, const Command& command) {
    std::vector<StringRef> folders{llvm::sys::path::parent_path(includer)};
    const auto [entry, isNew] = paths.try_emplace({folders.front().str(), name});
    if (!isNew) return entry->second;
    for (StringRef flag : command.flags)
      if (flag.consume_front("-I") || flag.consume_front("-iquote")) folders.push_back(flag);
    const auto folder = llvm::find_if(
        folders, [&](StringRef f) { return llvm::sys::fs::is_regular_file(absolutePath(name, f)); });
    if (folder != folders.end()) entry->second = realPath(absolutePath(name, *folder));
    return entry->second;
  }

  std::map<std::string, std::vector<std::string>> names;
  std::map<std::pair<std::string, std::string>, std::string> paths;
};

/// The command without what only the project's own code can notice.
Command forLibrary(const Command& command) {
  Command result{.language = command.language, .gpuArch = command.gpuArch};
  llvm::copy_if(command.flags, std::back_inserter(result.flags), [](StringRef flag) {
    if (flag.consume_front("-D") || flag.consume_front("-U")) return configuresLibrary(flag.split('=').first);
    return !flag.starts_with("-I") && !flag.starts_with("-i") && !flag.starts_with("--i");
  });
  if (const std::string toolkit = findToolkit(command); !toolkit.empty())
    result.flags.push_back("-isystem" + toolkit);
  return result;
}

struct Group {
  Command command;
  Dialect dialect;
  std::vector<std::size_t> members;
};

std::vector<Group> findGroups(std::span<const Command* const> commands, std::size_t leastMembers) {
  std::map<std::tuple<Language, unsigned, std::vector<std::string>>, Group> byFlags;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    const Command key = forLibrary(*commands[i]);
    const Group empty{key, firstDialect(key, "")};
    byFlags.try_emplace({key.language, key.gpuArch, key.flags}, empty).first->second.members.push_back(i);
  }
  std::vector<Group> groups;
  for (auto& [flags, group] : byFlags)
    if (group.members.size() >= leastMembers) groups.push_back(std::move(group));
  std::ranges::sort(groups,
                    [](const Group& a, const Group& b) { return a.members.size() > b.members.size(); });
  groups.resize(std::min(groups.size(), maxGroups));
  return groups;
}

/// Includes the headers that more than one file uses.
std::string headerText(const Group& group, std::span<const Command* const> commands) {
  Survey survey;
  std::map<std::string, unsigned> users;
  const std::size_t surveyed = std::min(group.members.size(), maxSurveyed);
  for (std::size_t i = 0; i < surveyed; ++i)
    for (const std::string& name :
         survey.standardHeadersOf(*commands[group.members[i * group.members.size() / surveyed]]))
      ++users[name];
  std::string text = "\n";
  for (const auto& [name, count] : users)
    if (count > 1) text += "#if __has_include(<" + name + ">)\n#include <" + name + ">\n#endif\n";
  return text;
}

std::vector<std::string> keyOf(const Group& group) {
  std::vector<std::string> key = clangArguments(group.command, group.dialect);
  key.emplace_back("shared");
  return key;
}

/// Gives an archive of the bytes and of what `unpack` needs to know about them; nothing where the headers do
/// not compile together.
std::string build(const Group& group, const std::string& text, const Cache* cache) {
  const auto observer = llvm::makeIntrusiveRefCnt<Observer>();
  const std::string path = resourceFolder() + "/shared.h";
  HeaderFacts facts;
  const Parsed parsed = precompile(
      {clangArguments(group.command, group.dialect), group.dialect, path, {{path, text}}, observer}, &facts);
  const std::optional<std::string> notes = observer->notes();
  const auto* bytes = std::get_if<std::string>(&parsed);
  if (!notes || bytes == nullptr) return {};
  const std::string about = ir::archive(*notes, facts.includes, facts.identifiers);
  if (cache != nullptr) cache->write(keyOf(group), *bytes, about);
  return ir::archive(*bytes, about);
}

std::shared_ptr<const SharedHeaders> unpack(SharedHeaders headers, StringRef about) {
  HeaderFacts facts;
  if (!ir::restore(about, headers.notes, facts.includes, facts.identifiers)) return nullptr;
  for (auto& [includer, included] : facts.includes) {
    headers.includes.try_emplace(included);
    headers.includes[includer].push_back(std::move(included));
  }
  headers.identifiers.insert_range(facts.identifiers);
  return std::make_shared<SharedHeaders>(std::move(headers));
}

} // namespace

bool configuresLibrary(StringRef macro) { return macro.starts_with("_") || macro == "NDEBUG"; }

StringRef SharedHeaders::bytes() const {
  const auto* entry = std::get_if<Cache::Entry>(&storage);
  return entry != nullptr ? entry->payload : StringRef(std::get<std::string>(storage));
}

Shares shareHeaders(std::span<const Command* const> commands, unsigned jobs, const Cache* cache) {
  Shares shares(commands.size());
  const std::vector<Group> groups = findGroups(commands, minSharers);
  runInWorkers(
      groups.size(), jobs, Limits{},
      [&](std::size_t i) { return build(groups[i], headerText(groups[i], commands), cache); },
      [&](std::size_t i, llvm::Expected<std::string> output) {
        std::string bytes;
        std::string about;
        if (!ir::restore(llvm::expectedToOptional(std::move(output)).value_or(""), bytes, about)) return;
        const auto headers = unpack({groups[i].dialect, std::move(bytes)}, about);
        for (const std::size_t member : groups[i].members) shares[member] = headers;
      });
  return shares;
}

Shares findSharedHeaders(std::span<const Command* const> commands, const Cache& cache, Observer& disk) {
  Shares shares(commands.size());
  for (const Group& group : findGroups(commands, 1)) {
    std::optional<Cache::Entry> entry = cache.read(keyOf(group));
    if (!entry) continue;
    const StringRef about = entry->notes;
    const auto headers = unpack({group.dialect, std::move(*entry)}, about);
    if (headers == nullptr || !disk.confirms(headers->notes)) continue;
    for (const std::size_t member : group.members) shares[member] = headers;
  }
  return shares;
}

} // namespace parcheck::frontend

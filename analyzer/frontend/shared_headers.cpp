#include "frontend/shared_headers.h"

#include "frontend/observe.h"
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

constexpr std::size_t minSharers = 3;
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

std::vector<Group> findGroups(std::span<const Command* const> commands) {
  std::map<std::tuple<Language, unsigned, std::vector<std::string>>, Group> byFlags;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    const Command key = forLibrary(*commands[i]);
    const Group empty{key, firstDialect(key, "")};
    byFlags.try_emplace({key.language, key.gpuArch, key.flags}, empty).first->second.members.push_back(i);
  }
  std::vector<Group> groups;
  for (auto& [flags, group] : byFlags)
    if (group.members.size() >= minSharers) groups.push_back(std::move(group));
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

/// Empty where the headers do not compile together.
std::string build(const Group& group, const std::string& text) {
  const auto observer = llvm::makeIntrusiveRefCnt<Observer>();
  const std::string path = resourceFolder() + "/shared.h";
  HeaderFacts facts;
  const Parsed parsed = precompile(
      {clangArguments(group.command, group.dialect), group.dialect, path, {{path, text}}, observer}, &facts);
  const std::optional<std::string> notes = observer->notes();
  if (!notes || !std::holds_alternative<std::string>(parsed)) return {};
  return ir::archive(std::get<std::string>(parsed), *notes, facts.includes, facts.identifiers);
}

std::shared_ptr<const SharedHeaders> unpack(const Group& group, const std::string& bytes) {
  auto headers = std::make_shared<SharedHeaders>(SharedHeaders{group.dialect});
  HeaderFacts facts;
  if (!ir::restore(bytes, headers->bytes, headers->notes, facts.includes, facts.identifiers)) return nullptr;
  for (auto& [includer, included] : facts.includes) {
    headers->includes.try_emplace(included);
    headers->includes[includer].push_back(std::move(included));
  }
  headers->identifiers.insert_range(facts.identifiers);
  return headers;
}

} // namespace

bool configuresLibrary(StringRef macro) { return macro.starts_with("_") || macro == "NDEBUG"; }

std::vector<std::shared_ptr<const SharedHeaders>> shareHeaders(std::span<const Command* const> commands,
                                                               unsigned jobs) {
  std::vector<std::shared_ptr<const SharedHeaders>> result(commands.size());
  const std::vector<Group> groups = findGroups(commands);
  runInWorkers(
      groups.size(), jobs, Limits{},
      [&](std::size_t i) { return build(groups[i], headerText(groups[i], commands)); },
      [&](std::size_t i, llvm::Expected<std::string> bytes) {
        const auto headers = unpack(groups[i], llvm::expectedToOptional(std::move(bytes)).value_or(""));
        for (const std::size_t member : groups[i].members) result[member] = headers;
      });
  return result;
}

} // namespace parcheck::frontend

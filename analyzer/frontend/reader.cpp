#include "frontend/reader.h"

#include "frontend/dialect.h"
#include "frontend/parse.h"
#include "frontend/resources.h"
#include "frontend/scan.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Path.h>

#include <deque>

namespace parcheck::frontend {
namespace {

using llvm::StringRef;

constexpr std::size_t maxDialects = 16;

bool isDiscovery(Obstacle obstacle) { return obstacle >= Obstacle::Cuda; }

constexpr StringRef syclInclude = "#include <sycl/sycl.hpp>\n";

/// Whether nothing but the standard library's headers comes before SYCL's, which many files can then share.
bool startsWithSycl(StringRef preamble) {
  return preamble.contains(syclInclude) &&
         llvm::all_of(llvm::split(preamble.split(syclInclude).first, '\n'), [](StringRef line) {
           return line.empty() || (line.starts_with("#include <") && !line.contains_insensitive(".h"));
         });
}

/// The precompiled headers under one parse, bottom first.
class Chain {
public:
  Chain(const ReadOptions& options, ParseInput& input, Observer& observer)
      : cache(*options.cache), disk(options.disk), input(input), observer(observer) {}

  /// Adds the header that `text` makes at `path`, and gives what stopped it otherwise. A failure is cached
  /// like a header: finding it again would take as long as the parse that the cache is there to avoid.
  std::optional<Obstacle> add(const std::string& path, const std::string& text, bool mayBuild) {
    std::vector<std::string> key = input.arguments;
    const Dialect& dialect = input.dialect;
    key.insert(key.end(), {"header", path, text, input.chain.empty() ? "" : input.chain.back().name,
                           std::to_string(dialect.openMp), std::to_string(static_cast<int>(dialect.openAcc)),
                           std::to_string(static_cast<int>(dialect.libraryBodies))});
    StringRef bytes;
    if (auto entry = cache.read(key); entry && disk.confirms(entry->notes)) {
      observer.adopt(entry->notes);
      bytes = entries.emplace_back(std::move(*entry)).payload;
    } else if (mayBuild) {
      bytes = built.emplace_back(build(key, path, text));
    }
    if (bytes.size() == 1) return static_cast<Obstacle>(bytes.front());
    if (!bytes.empty()) input.chain.emplace_back(digest(bytes), bytes);
    return std::nullopt;
  }

private:
  /// Gives the header's bytes, or the one byte of an obstacle.
  std::string build(llvm::ArrayRef<std::string> key, const std::string& path, const std::string& text) {
    const auto own = llvm::makeIntrusiveRefCnt<Observer>();
    Parsed parsed = precompile({input.arguments, input.dialect, path, {{path, text}}, own, input.chain});
    const auto* failure = std::get_if<Failure>(&parsed);
    std::string bytes = failure != nullptr ? std::string(1, static_cast<char>(failure->obstacle))
                                           : std::move(std::get<std::string>(parsed));
    const std::optional<std::string> notes = own->notes();
    if (!notes) return {};
    cache.write(key, bytes, *notes);
    observer.adopt(*notes);
    return bytes;
  }

  const Cache& cache;
  Observer& disk;
  ParseInput& input;
  Observer& observer;
  std::deque<Cache::Entry> entries;
  std::deque<std::string> built;
};

class Reader {
public:
  Reader(const Command& command, const ReadOptions& options, llvm::IntrusiveRefCntPtr<Observer> observer,
         StringRef text)
      : command(command), options(options), observer(std::move(observer)), text(text) {}

  /// Whether the last search ended because the replacements broke a file that parses without them.
  bool blamesReplacements = false;

  /// Tries dialects breadth first. Of the failures, it gives the one that got furthest.
  Parsed search(bool precompiled) {
    std::vector<Dialect> dialects{firstDialect(command, text)};
    if (options.fullParse) {
      dialects.front().libraryBodies = true;
      dialects.insert(dialects.begin(), dialects.front());
      dialects.front().toolkitRuntime = !findToolkit(command).empty();
    }
    Failure furthest{Obstacle::Cuda, "it is neither C++ nor CUDA that Clang can read"};
    for (std::size_t i = 0; i < dialects.size() && i < maxDialects; ++i) {
      const Dialect dialect = dialects[i];
      Parsed parsed = attempt(dialect, precompiled);
      auto* failure = std::get_if<Failure>(&parsed);
      if (failure == nullptr) return parsed;
      // A patch must hold in the dialect of the code that it patches.
      blamesReplacements = !options.replacements.empty() && !isDiscovery(failure->obstacle) &&
                           parsesUnpatched(dialect, precompiled);
      if (blamesReplacements) return parsed;
      for (const Dialect& next : nextDialects(command, text, dialect, failure->obstacle))
        if (!llvm::is_contained(dialects, next)) dialects.push_back(next);
      if (!isDiscovery(failure->obstacle) &&
          (isDiscovery(furthest.obstacle) || failure->position > furthest.position))
        furthest = std::move(*failure);
    }
    return furthest;
  }

private:
  bool parsesUnpatched(const Dialect& dialect, bool precompiled) {
    const auto file = observer->getBufferForFile(command.file);
    const std::map<std::string, std::string> none;
    const ReadOptions plain{options.cache, options.expectEdits, options.fullParse, options.shared,
                            none,          options.disk};
    return file && std::holds_alternative<std::string>(
                       Reader(command, plain, observer, (*file)->getBuffer()).attempt(dialect, precompiled));
  }

  Parsed attempt(const Dialect& dialect, bool precompiled) {
    ParseInput input{
        clangArguments(command, dialect), dialect, command.file, {{command.file, text}}, observer};
    input.texts.insert(options.replacements.begin(), options.replacements.end());
    const Preamble preamble = findPreamble(text);
    const bool sharesSycl = options.cache != nullptr && startsWithSycl(preamble.text);
    if (precompiled && !sharesSycl && options.shared != nullptr && options.shared->dialect == dialect) {
      input.shared = options.shared;
      observer->adopt(options.shared->notes);
      // Any other error may be a clash with a header that the file does not include.
      Parsed parsed = parse(input);
      const auto* failure = std::get_if<Failure>(&parsed);
      if (failure == nullptr || failure->obstacle == Obstacle::MissingHeader ||
          isDiscovery(failure->obstacle))
        return parsed;
      input.shared = nullptr;
    }
    // C's headers parse in less time than it takes to find a precompiled one unchanged.
    if (!precompiled || options.cache == nullptr || dialect.language == Language::C) return parse(input);

    Chain chain(options, input, *observer);
    const std::string shared = resourceFolder() + "/preamble.h";
    // What every CUDA file starts with.
    if (dialect.language == Language::Cuda)
      if (const auto obstacle = chain.add(shared, "\n", /*mayBuild=*/true)) return Failure{*obstacle};
    if (sharesSycl)
      if (const auto obstacle =
              chain.add(resourceFolder() + "/sycl-preamble.h", syclInclude.str(), /*mayBuild=*/true))
        return Failure{*obstacle};
    if (preamble.bytes != 0) {
      const std::string beside = llvm::sys::path::parent_path(command.file).str() + "/.parcheck-preamble.h";
      const std::size_t below = input.chain.size();
      if (const auto obstacle =
              chain.add(preamble.looksBeside ? beside : shared, preamble.text, options.expectEdits))
        return Failure{*obstacle};
      if (input.chain.size() > below) input.skippedBytes = preamble.bytes;
    }
    return parse(input);
  }

  const Command& command;
  const ReadOptions& options;
  llvm::IntrusiveRefCntPtr<Observer> observer;
  StringRef text;
};

std::string explain(const Failure& failure, const Command& command) {
  const auto [cause, details] = StringRef(failure.message).split('\n');
  if (cause.contains("sycl.hpp"))
    return (cause +
            "; install a SYCL implementation (DPC++ or AdaptiveCpp) and put its compiler on PATH, or give "
            "the folder that holds sycl/sycl.hpp with '-- -I FOLDER'\n" +
            details)
        .str();
  const bool lacksToolkit = command.language == Language::Cuda && findToolkit(command).empty();
  const bool lacksHeader = failure.obstacle == Obstacle::MissingHeader;
  return (cause +
          (lacksHeader ? "; give its folder with '-- -I FOLDER', or the build's flags with '-p BUILD_DIR'"
                       : "") +
          (lacksToolkit ? " (no CUDA Toolkit was found; CUDA_HOME can name one)" : "") + "\n" + details)
      .str();
}

} // namespace

llvm::Expected<std::string> readUnit(const Command& command, const ReadOptions& options,
                                     const llvm::IntrusiveRefCntPtr<Observer>& observer) {
  const auto file = observer->getBufferForFile(command.file);
  if (!file) return llvm::errorCodeToError(file.getError());
  if (const StringRef bytes = (*file)->getBuffer(); llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()}))
    return llvm::createStringError("it is saved as UTF-16; save it as UTF-8");
  const auto replacement = options.replacements.find(command.file);
  const bool isReplaced = replacement != options.replacements.end();
  Reader reader(command, options, observer,
                isReplaced ? StringRef(replacement->second) : (*file)->getBuffer());

  const bool replacesHeaders = options.replacements.size() > static_cast<std::size_t>(isReplaced);
  Parsed parsed = Failure{};
  if ((options.shared != nullptr || (options.cache != nullptr && command.language != Language::C)) &&
      !replacesHeaders)
    parsed = reader.search(/*precompiled=*/true);
  // Every error that is shown comes from a plain parse, so it is the same with any cache.
  if (std::holds_alternative<Failure>(parsed) && !reader.blamesReplacements)
    parsed = reader.search(/*precompiled=*/false);
  if (const auto* failure = std::get_if<Failure>(&parsed))
    return llvm::createStringError(explain(*failure, command));
  return std::get<std::string>(std::move(parsed));
}

} // namespace parcheck::frontend

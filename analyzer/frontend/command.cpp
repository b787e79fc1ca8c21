#include "frontend/command.h"

#include "frontend/database.h"
#include "frontend/flags.h"
#include "frontend/paths.h"
#include "frontend/scan.h"
#include "frontend/sycl/installation.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <map>

namespace parcheck::frontend {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr std::uint64_t maxFileMebibytes = 64;

std::optional<Language> sourceLanguage(StringRef file) {
  return llvm::StringSwitch<std::optional<Language>>(path::extension(file))
      .Case(".c", Language::C)
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".cp", ".C", ".CPP"}, Language::Cxx)
      .Case(".cu", Language::Cuda)
      .Default(std::nullopt);
}

std::optional<Language> headerLanguage(StringRef file) {
  return llvm::StringSwitch<std::optional<Language>>(path::extension(file))
      .Cases({".h", ".hpp", ".hh", ".hxx", ".H"}, Language::Cxx)
      .Case(".cuh", Language::Cuda)
      .Default(std::nullopt);
}

/// Empty for a file that can be handed to the parser.
std::string whyUnreadable(const std::string& file) {
  if (!path::is_absolute(file)) return "its command is from a Windows build; configure the project under WSL";
  fs::file_status status;
  if (const std::error_code error = fs::status(file, status)) return error.message();
  if (!fs::is_regular_file(status)) return "not a regular file";
  if (status.getSize() > maxFileMebibytes << 20)
    return "larger than the limit of " + std::to_string(maxFileMebibytes) + " MiB";
  return {};
}

/// One set of flags serves a folder of both C and C++, and CUDA's headers need C++11.
bool suits(StringRef flag, Language language) {
  if (!flag.starts_with("-std=")) return true;
  if (language == Language::Cuda && (flag.ends_with("++98") || flag.ends_with("++03"))) return false;
  return flag.contains("++") == (language != Language::C);
}

void append(Command& command, const Flags& flags) {
  llvm::copy_if(flags.kept, std::back_inserter(command.flags),
                [&](StringRef flag) { return suits(flag, command.language); });
  if (flags.gpuArch != 0) command.gpuArch = flags.gpuArch;
}

Command refused(std::string file, std::string error) {
  return {.file = std::move(file), .error = std::move(error)};
}

/// `spelled` is absolute, with its links not followed.
Command makeCommand(const std::string& spelled, const std::string& directory, const Flags& own,
                    const Flags& extra) {
  Command command{.file = realPath(spelled), .directory = directory};
  command.error = whyUnreadable(command.file);
  if (!command.error.empty()) return command;
  const std::optional<Language> candidates[] = {extra.language, own.language, sourceLanguage(spelled),
                                                headerLanguage(spelled)};
  const auto* language = llvm::find_if(candidates, [](auto candidate) { return candidate.has_value(); });
  if (language == std::end(candidates))
    return refused(command.file,
                   "not a C, C++ or CUDA file by its name; give its language, as in '-- -x c++'");
  command.language = **language;
  if (command.language == Language::Cxx && !extra.language)
    if (const auto text = llvm::MemoryBuffer::getFile(command.file);
        text && mentionsCuda((*text)->getBuffer()))
      command.language = Language::Cuda;
  // A compiler looks for quoted headers beside the link, not beside its target.
  if (fs::is_symlink_file(spelled)) command.flags.push_back("-iquote" + path::parent_path(spelled).str());
  append(command, own);
  append(command, extra);
  return command;
}

/// A GCC outside /usr, as environment modules provide, has a standard library of its own, and a SYCL compiler
/// has its headers.
void addToolchain(Flags& flags, StringRef compiler) {
  const StringRef prefix = path::parent_path(path::parent_path(compiler));
  const StringRef name = path::filename(compiler).rtrim("-.0123456789");
  if (path::is_absolute(prefix) && !llvm::is_contained({"/", "/usr"}, prefix) &&
      llvm::is_contained({"gcc", "g++", "cc", "c++"}, name) && fs::is_directory(prefix + "/include/c++"))
    flags.kept.insert(flags.kept.begin(), ("--gcc-toolchain=" + prefix).str());
  if (const std::string sycl = syclHeadersOf(compiler); !sycl.empty())
    flags.kept.push_back("-idirafter" + sycl);
}

/// Compiles `file` as the entry compiles its own, which may be another.
Command commandLike(const DatabaseEntry& entry, const std::string& file, const Flags& extra) {
  llvm::Expected<Flags> flags = translateFlags(entry.arguments, entry.syntax, entry.directory);
  if (!flags) return refused(realPath(file), llvm::toString(flags.takeError()));
  const bool cxxDriver = path::filename(entry.compiler).contains("++") || entry.compiler.ends_with("cxx");
  if (!flags->language && cxxDriver && sourceLanguage(file) == Language::C) flags->language = Language::Cxx;
  if (file != entry.file) flags->language.reset();
  addToolchain(*flags, entry.compiler);
  return makeCommand(file, entry.directory, *flags, extra);
}

class Finder {
public:
  Finder(std::string directory, Flags extra) : directory(std::move(directory)), extra(std::move(extra)) {}

  void addPath(const std::string& given) {
    const std::string spelled = absolutePath(given, directory);
    if (!fs::is_directory(spelled)) return add(makeCommand(spelled, directory, {}, extra));
    if (!addFolder(spelled))
      add(refused(realPath(spelled), "the folder holds no C, C++ or CUDA source file"));
  }

  /// Gives whether any entry lies under `folder`.
  bool addEntries(const std::vector<DatabaseEntry>& entries, StringRef folder) {
    bool found = false;
    for (const DatabaseEntry& entry : entries) {
      if (!folder.empty() && !isUnder(entry.file, folder) && !isUnder(realPath(entry.file), folder)) continue;
      add(commandLike(entry, entry.file, extra));
      found = true;
    }
    return found;
  }

  void selectPath(const std::vector<DatabaseEntry>& entries, const std::string& given) {
    const std::string real = realPath(absolutePath(given, directory));
    if (addEntries(entries, real)) return;
    if (fs::is_directory(real)) return add(refused(real, "the compile database has no file in this folder"));
    // A header or a new file borrows the flags of the entry nearest to it.
    const auto nearness = [&](const DatabaseEntry& entry) {
      const std::string other = realPath(entry.file);
      return std::ranges::mismatch(real, other).in1 - real.begin();
    };
    add(commandLike(*std::ranges::max_element(entries, {}, nearness), real, extra));
  }

  std::vector<Command> take() && {
    std::vector<Command> result;
    result.reserve(commands.size());
    for (auto& [file, command] : commands) result.push_back(std::move(command));
    return result;
  }

private:
  void add(const Command& command) { commands.try_emplace(command.file, command); }

  /// Gives whether the folder yielded anything. Headers are checked through the files that include them.
  bool addFolder(const std::string& folder) {
    std::error_code error;
    std::vector<std::string> children;
    for (fs::directory_iterator child(folder, error), end; !error && child != end; child.increment(error))
      children.push_back(child->path());
    if (error) add(refused(realPath(folder), error.message()));
    llvm::sort(children);
    bool found = static_cast<bool>(error);
    for (const std::string& child : children) {
      const StringRef name = path::filename(child);
      if (name.starts_with(".") || name == "CMakeFiles") continue;
      if (fs::get_file_type(child, /*Follow=*/false) == fs::file_type::directory_file) {
        found |= addFolder(child);
      } else if (sourceLanguage(child)) {
        add(makeCommand(child, directory, {}, extra));
        found = true;
      }
    }
    return found;
  }

  std::string directory;
  Flags extra;
  std::map<std::string, Command> commands;
};

/// Builds list their Fortran and assembly too.
bool isOtherLanguage(const DatabaseEntry& entry) {
  if (sourceLanguage(entry.file)) return false;
  llvm::Expected<Flags> flags = translateFlags(entry.arguments, entry.syntax, entry.directory);
  return llvm::errorToBool(flags.takeError()) || !flags->language;
}

} // namespace

llvm::Expected<std::vector<Command>> findCommands(const Inputs& inputs) {
  llvm::SmallString<256> directory;
  if (const std::error_code error = fs::current_path(directory))
    return llvm::createStringError("cannot find the working directory: " + error.message());
  llvm::Expected<Flags> extra = translateFlags(inputs.flags, Syntax::Gnu, directory);
  if (!extra) return extra.takeError();
  Finder finder(directory.str().str(), std::move(*extra));
  if (inputs.database.empty()) {
    for (const std::string& given : inputs.paths) finder.addPath(given);
    return std::move(finder).take();
  }
  auto entries = readDatabase(inputs.database);
  if (!entries) return entries.takeError();
  std::erase_if(*entries, isOtherLanguage);
  if (entries->empty())
    return llvm::createStringError("the compile database in '" + inputs.database +
                                   "' lists no C, C++ or CUDA file");
  if (inputs.paths.empty()) finder.addEntries(*entries, "");
  for (const std::string& given : inputs.paths) finder.selectPath(*entries, given);
  return std::move(finder).take();
}

void addFlags(Command& command, std::span<const std::string> flags, const std::string& directory) {
  llvm::Expected<Flags> translated = translateFlags({flags.data(), flags.size()}, Syntax::Gnu, directory);
  if (!translated) {
    command.error = llvm::toString(translated.takeError());
    return;
  }
  command.language = translated->language.value_or(command.language);
  append(command, *translated);
}

} // namespace parcheck::frontend

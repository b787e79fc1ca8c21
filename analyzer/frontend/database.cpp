#include "frontend/database.h"

#include "frontend/paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace parcheck::frontend {
namespace {

using llvm::StringRef;
namespace path = llvm::sys::path;

struct JsonEntry {
  std::string file;
  std::string directory;
  std::string command;
  std::vector<std::string> arguments;
};

bool fromJSON(const llvm::json::Value& value, JsonEntry& entry, llvm::json::Path at) {
  llvm::json::ObjectMapper fields(value, at);
  return fields && fields.map("file", entry.file) && fields.map("directory", entry.directory) &&
         fields.mapOptional("arguments", entry.arguments) &&
         (!entry.arguments.empty() || fields.map("command", entry.command));
}

std::string programName(StringRef word) {
  std::string name = path::filename(word, path::Style::windows).lower();
  return name.ends_with(".exe") ? name.substr(0, name.size() - 4) : name;
}

/// Takes the compiler, and whatever only starts it, off the front of `words`.
std::string takeCompiler(std::vector<std::string>& words) {
  const auto compiler = llvm::find_if_not(words, [](StringRef word) {
    const bool assignment = word.split('/').first.contains('=');
    return assignment || llvm::is_contained({"ccache", "sccache", "distcc", "icecc", "buildcache", "env"},
                                            StringRef(programName(word)));
  });
  if (compiler == words.end()) return {};
  std::string result = *compiler;
  words.erase(words.begin(), compiler + 1);
  return result;
}

Syntax syntaxOf(StringRef compiler) {
  const std::string name = programName(compiler);
  if (name == "cl" || name.starts_with("clang-cl")) return Syntax::Msvc;
  return name == "nvcc" ? Syntax::Nvcc : Syntax::Gnu;
}

DatabaseEntry interpret(JsonEntry json, StringRef folder) {
  DatabaseEntry entry{.directory = absolutePath(json.directory, folder),
                      .arguments = std::move(json.arguments)};
  // A Windows path has a drive, and is left whole for the message that refuses it.
  const bool onWindows = path::has_root_name(json.file, path::Style::windows);
  entry.file = onWindows ? json.file : absolutePath(json.file, entry.directory);
  if (entry.arguments.empty()) {
    // Which shell quoted the line depends on the compiler, and a POSIX shell would eat a path's backslashes.
    entry.arguments = splitWords(json.command, Syntax::Msvc);
    std::vector<std::string> probe = entry.arguments;
    if (syntaxOf(takeCompiler(probe)) != Syntax::Msvc)
      entry.arguments = splitWords(json.command, Syntax::Gnu);
  }
  entry.compiler = takeCompiler(entry.arguments);
  entry.syntax = syntaxOf(entry.compiler);
  return entry;
}

/// Bear also records clang's second process and nvcc's temporary files, and CMake its precompiled headers.
bool isInnerStep(const DatabaseEntry& entry) {
  const StringRef name = path::filename(entry.file);
  return llvm::is_contained(entry.arguments, "-cc1") || name.starts_with("tmpxft_") ||
         name.starts_with("cmake_pch.");
}

} // namespace

llvm::Expected<std::vector<DatabaseEntry>> readDatabase(std::string path) {
  if (llvm::sys::fs::is_directory(path)) path += "/compile_commands.json";
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return llvm::createStringError("cannot read '" + path + "': " + buffer.getError().message() +
                                   " (CMake writes it under -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)");
  StringRef text = (*buffer)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  auto json = llvm::json::parse<std::vector<JsonEntry>>(text, "entries");
  if (!json)
    return llvm::createStringError("'" + path +
                                   "' is not a compile database: " + llvm::toString(json.takeError()));
  const std::string file = realPath(path);
  std::vector<DatabaseEntry> entries;
  for (JsonEntry& each : *json) entries.push_back(interpret(std::move(each), path::parent_path(file)));
  std::erase_if(entries, isInnerStep);
  return entries;
}

std::string print(std::span<const Command> commands) {
  constexpr const char* languageFlags[] = {"-xc", "-xc++", "-xcuda"};
  llvm::json::Array entries;
  for (const Command& command : commands) {
    if (!command.error.empty()) continue;
    llvm::json::Array arguments{"clang", languageFlags[static_cast<std::size_t>(command.language)]};
    for (const std::string& flag : command.flags) arguments.push_back(flag);
    if (command.gpuArch != 0) arguments.push_back("--offload-arch=sm_" + std::to_string(command.gpuArch));
    arguments.push_back(command.file);
    entries.push_back(llvm::json::Object{
        {"directory", command.directory}, {"file", command.file}, {"arguments", std::move(arguments)}});
  }
  return llvm::formatv("{0:2}\n", llvm::json::Value(std::move(entries)));
}

} // namespace parcheck::frontend

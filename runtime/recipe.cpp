#include "runtime/recipe.h"

#include "frontend/cache.h"
#include "frontend/paths.h"
#include "frontend/resources.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

#include <filesystem>
#include <fstream>

namespace parcheck::runtime {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

constexpr StringRef inputFile = "standard-input";
constexpr double buildSeconds = 600;

/// By their names in a build's folder.
std::map<std::string, fs::path> ownFolders() {
  const fs::path resources = frontend::resourceFolder();
  return {{"parcheck", resources / "harness"}, {"cuda", resources / "headers/cuda"}};
}

std::string readFile(const fs::path& file) {
  const auto bytes = llvm::MemoryBuffer::getFile(file.string());
  return bytes ? (*bytes)->getBuffer().str() : "";
}

/// Not llvm::writeToOutput, which would install signal handlers from a thread of the pool.
llvm::Error writeFile(const fs::path& file, StringRef bytes) {
  std::ofstream out(file, std::ios::binary);
  out << std::string_view(bytes) << std::flush;
  return out ? llvm::Error::success() : llvm::createFileError(file.string(), llvm::errnoAsErrorCode());
}

/// A copy, so that nothing a run does can reach the original.
llvm::Error copyInto(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::overwrite_existing, error);
  return error ? llvm::createFileError(from.string(), error) : llvm::Error::success();
}

llvm::Error copyData(const Options& options, const fs::path& folder) {
  for (const fs::path file : options.dataFiles)
    if (llvm::Error error =
            copyInto(file, folder / fs::absolute(file / "").lexically_normal().parent_path().filename()))
      return error;
  return llvm::Error::success();
}

std::string digestOfOwnFiles() {
  std::set<std::string> digests;
  std::error_code error;
  for (const auto& [name, folder] : ownFolders())
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, error))
      digests.insert(frontend::digest(readFile(entry)));
  return frontend::digest(llvm::join(digests, ""));
}

std::string replaceLlvm(StringRef word, StringRef with) {
  return llvm::join(llvm::to_vector(llvm::split(word, llvmFolder)), with);
}

/// The line of a compiler's or linker's output that says most.
std::string firstError(const Finished& finished) {
  for (const StringRef sign : {"undefined reference to", "error", "cannot find"})
    for (const StringRef line : llvm::split(finished.err, '\n')) {
      if (!line.contains(sign) || line.contains("linker command failed")) continue;
      if (sign.starts_with("undefined"))
        return line.substr(line.find(sign)).str() + "; name its source file too, or its library with --link";
      return line.trim().str();
    }
  return "the compiler " + finished.ending();
}

std::string shellWord(StringRef word) {
  if (!word.empty() &&
      llvm::all_of(word, [](char c) { return llvm::isAlnum(c) || StringRef("+,-./:=_").contains(c); }))
    return word.str();
  return replaceLlvm("'" + llvm::join(llvm::to_vector(llvm::split(word, '\'')), "'\\''") + "'",
                     "'\"$LLVM\"'");
}

std::string shellLine(llvm::ArrayRef<std::string> words) {
  return llvm::join(llvm::map_range(words, shellWord), " ");
}

} // namespace

std::string findLlvm() {
  for (const char* name : {"clang-22", "clang"})
    if (const auto path = llvm::sys::findProgramByName(name))
      return fs::path(frontend::realPath(*path)).parent_path().parent_path();
  return "";
}

std::string byRank(StringRef tagged) {
  // A tag, as in "[1,0]<stderr>:", starts each piece that mpirun reads, and that may be in mid-line.
  std::map<unsigned, std::string> texts;
  unsigned rank = 0;
  for (StringRef rest = tagged; !rest.empty();) {
    StringRef after = rest;
    if (unsigned number = 0; after.consume_front("[1,") && !after.consumeInteger(10, number) &&
                             (after.consume_front("]<stdout>:") || after.consume_front("]<stderr>:"))) {
      rank = number;
      rest = after;
      continue;
    }
    texts[rank] += rest.take_front(rest.find('[', 1));
    rest = rest.substr(rest.find('[', 1));
  }
  return llvm::join(llvm::make_second_range(texts), "");
}

Workshop::~Workshop() {
  std::error_code ignored;
  if (!folder_.empty()) fs::remove_all(folder_, ignored);
}

llvm::Error Workshop::open() {
  llvm::SmallString<128> folder;
  std::error_code error = llvm::sys::fs::createUniqueDirectory("parcheck", folder);
  if (error) return llvm::createStringError("cannot make a scratch folder: " + error.message());
  folder_ = fs::absolute(folder.str().str());
  for (const auto& [name, own] : ownFolders())
    if (fs::create_directory_symlink(own, fs::path(folder_) / name, error); error)
      return llvm::createFileError(folder_, error);
  return copyData(options_, folder_);
}

Process Workshop::processOf(const Run& run) const {
  // A symbolizer would otherwise ask the network for what it lacks.
  Process process{.environment = {"TMPDIR=" + folder_, "DEBUGINFOD_URLS"}, .folder = folder_};
  for (const std::string& word : llvm::concat<const std::string>(run.launcher, run.words))
    process.words.push_back(replaceLlvm(word, llvm_));
  for (const std::string& variable : run.environment)
    process.environment.push_back(replaceLlvm(variable, llvm_));
  return process;
}

llvm::Error Workshop::make(const Step& step) {
  Process process = processOf({{"LC_ALL=C"}, step.words});
  process.seconds = buildSeconds;
  process.writtenBytes = std::uint64_t{4} << 30;
  const fs::path output = fs::path(folder_) / step.cachedOutput;
  const bool cached = !step.cachedOutput.empty() && options_.useCache;
  std::vector<std::string> key = process.words;
  if (cached) {
    key.push_back(digestOfOwnFiles());
    if (const auto entry = frontend::Cache().read(key)) return writeFile(output, entry->payload);
  }
  llvm::Expected<Finished> finished = runtime::run(process);
  if (!finished) return finished.takeError();
  if (!finished->succeeded()) return llvm::createStringError("the build failed: " + firstError(*finished));
  if (cached) frontend::Cache().write(key, readFile(output), "");
  return llvm::Error::success();
}

llvm::Error Workshop::build(const Recipe& recipe) {
  if (!recipe.obstacle.empty()) return llvm::createStringError(recipe.obstacle);
  if (folder_.empty())
    if (llvm::Error error = open()) return error;
  for (const auto& [name, text] : recipe.files) {
    const auto [known, isNew] = written_.try_emplace(name, text);
    if (!isNew && std::exchange(known->second, text) != text) made_.clear();
    if (llvm::Error error = writeFile(fs::path(folder_) / name, text)) return error;
  }
  for (const Step& step : recipe.steps) {
    if (made_.contains(step.words)) continue;
    if (llvm::Error error = make(step)) return error;
    made_.insert(step.words);
  }
  return llvm::Error::success();
}

llvm::Expected<Finished> Workshop::run(const Run& run, double seconds,
                                       llvm::function_ref<bool(StringRef)> satisfied) {
  Process process = processOf(run);
  process.seconds = seconds;
  process.residentBytes = std::uint64_t{options_.mebibytes} << 20;
  // Programs keep large arrays on the stack, and an unoptimised, instrumented build needs more of it.
  process.stackBytes = std::uint64_t{32} << 20;
  if (!options_.input.empty()) process.input = options_.input;
  if (!run.input.empty()) {
    process.input = fs::path(folder_) / inputFile.str();
    if (llvm::Error error = writeFile(process.input, run.input)) return error;
  }
  if (!llvm::is_contained(run.launcher, tagOutput)) return runtime::run(process, satisfied);
  llvm::Expected<Finished> finished =
      runtime::run(process, [&](StringRef errors) { return satisfied && satisfied(byRank(errors)); });
  if (finished)
    for (std::string* text : {&finished->out, &finished->err}) *text = byRank(*text);
  return finished;
}

llvm::Error emitReproducer(const std::string& folder, const Recipe& recipe, llvm::ArrayRef<Run> runs,
                           const Options& options, StringRef title) {
  const fs::path root = folder;
  if (const std::error_code error = llvm::sys::fs::create_directories(folder))
    return llvm::createFileError(folder, error);
  std::string commands;
  for (const Step& step : recipe.steps) commands += shellLine(step.words) + "\n";
  commands += "set +e\n";
  std::map<std::string, std::string> files = recipe.files;
  if (!options.input.empty()) files[inputFile.str()] = readFile(options.input);
  for (const Run& run : runs) {
    if (!run.input.empty()) files[inputFile.str()] = run.input;
    std::vector<std::string> words{"timeout", std::to_string(static_cast<int>(options.seconds) + 1), "env"};
    for (const std::string& variable : run.environment)
      if (!StringRef(variable).contains('=')) words.insert(words.end(), {"-u", variable});
    llvm::copy_if(run.environment, std::back_inserter(words),
                  [](StringRef each) { return each.contains('='); });
    llvm::append_range(words, run.launcher);
    llvm::append_range(words, run.words);
    commands += "printf '== %s\\n' " + shellWord(llvm::join(run.words, " ")) + "\n" + shellLine(words) +
                " <" + (files.contains(inputFile.str()) ? inputFile.str() : "/dev/null") + "\n";
  }
  std::string script = "#!/bin/sh\n# Builds and runs the program that shows this finding:\n";
  for (const StringRef line : llvm::split(title, '\n')) script += "# " + line.str() + "\n";
  script += "set -e\ncd \"$(dirname \"$0\")\"\n";
  if (StringRef(commands).contains("$LLVM"))
    script +=
        "LLVM=${LLVM:-$(dirname \"$(readlink -f \"$(command -v clang-22 || command -v clang)\")\")/..}\n";

  for (const auto& [name, own] : ownFolders())
    if (name != "cuda" || StringRef(commands).contains("-isystemcuda"))
      if (llvm::Error error = copyInto(own, root / name)) return error;
  if (llvm::Error error = copyData(options, root)) return error;
  files["run.sh"] = script + commands;
  for (const auto& [name, text] : files)
    if (llvm::Error error = writeFile(root / name, text)) return error;
  std::error_code error;
  fs::permissions(root / "run.sh", fs::perms::owner_exec, fs::perm_options::add, error);
  return llvm::errorCodeToError(error);
}

} // namespace parcheck::runtime

#include "frontend/cache.h"

#include "frontend/resources.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/EndianStream.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>
#include <llvm/TargetParser/Host.h>

namespace parcheck::frontend {
namespace {

using llvm::StringRef;
namespace endian = llvm::support::endian;
namespace fs = llvm::sys::fs;

// An entry is its payload, its notes, the payload's size and a checksum. The payload comes first because
// Clang reads a precompiled header in place, and needs it aligned.
constexpr std::size_t trailerBytes = 2 * sizeof(std::uint64_t);

std::uint64_t checksum(StringRef payload, StringRef notes) {
  return llvm::xxh3_64bits(payload) + 3 * llvm::xxh3_64bits(notes);
}

} // namespace

std::string digest(StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::utohexstr(hash.high64, true, 16) + llvm::utohexstr(hash.low64, true, 16);
}

Cache::Cache() {
  llvm::SmallString<128> home;
  const std::string program = programPath();
  fs::file_status status;
  if (!llvm::sys::path::cache_directory(home) || home.empty() || fs::status(program, status)) return;
  folder = (home + "/parcheck").str();
  llvm::raw_string_ostream out(salt);
  // The processor decides what -march=native defines, and a cluster's nodes share one home.
  out << program << '\0' << status.getSize() << ' '
      << status.getLastModificationTime().time_since_epoch().count() << ' ' << llvm::sys::getHostCPUName();
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    out << '\0' << llvm::sys::Process::GetEnv(name).value_or("");
}

std::string Cache::pathOf(llvm::ArrayRef<std::string> key) const {
  std::string bytes = salt;
  for (const std::string& part : key) bytes += '\0' + std::to_string(part.size()) + ':' + part;
  // LLVM's pruning touches only files with this prefix.
  return folder + "/llvmcache-" + digest(bytes);
}

std::optional<Cache::Entry> Cache::read(llvm::ArrayRef<std::string> key) const {
  if (folder.empty()) return std::nullopt;
  auto file = llvm::MemoryBuffer::getFile(pathOf(key), /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file || (*file)->getBufferSize() < trailerBytes) return std::nullopt;
  const StringRef body = (*file)->getBuffer().drop_back(trailerBytes);
  const std::uint64_t payloadBytes = endian::read64le(body.end());
  Entry entry{std::move(*file), body.take_front(payloadBytes), body.substr(payloadBytes)};
  if (checksum(entry.payload, entry.notes) != endian::read64le(body.end() + sizeof payloadBytes))
    return std::nullopt;
  return entry;
}

void Cache::write(llvm::ArrayRef<std::string> key, StringRef payload, StringRef notes) const {
  if (folder.empty()) return;
  const std::string path = pathOf(key);
  int descriptor = -1;
  llvm::SmallString<128> temporary;
  if (fs::create_directories(folder, /*IgnoreExisting=*/true, fs::owner_all) ||
      fs::createUniqueFile(folder + "/llvmcache-part-" + llvm::Twine(llvm::sys::Process::getProcessId()) +
                               "-%%%%%%",
                           descriptor, temporary))
    return;
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << payload << notes;
  endian::write<std::uint64_t>(out, {payload.size(), checksum(payload, notes)}, llvm::endianness::little);
  out.close();
  if (out.has_error() || fs::rename(temporary, path)) std::ignore = fs::remove(temporary);
  out.clear_error();
}

void Cache::prune(std::uint64_t bytes) const {
  llvm::pruneCache(folder, {.Interval = std::chrono::minutes(1),
                            .Expiration = std::chrono::days(30),
                            .MaxSizeBytes = bytes,
                            .MaxSizeFiles = 50'000});
}

} // namespace parcheck::frontend

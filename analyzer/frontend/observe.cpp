#include "frontend/observe.h"

#include "frontend/memory_file.h"
#include "frontend/resources.h"
#include "frontend/scan.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/EndianStream.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

namespace parcheck::frontend {
namespace {

using llvm::StringRef;
namespace vfs = llvm::vfs;

constexpr std::uint64_t absent = 0;

/// Calls `visit(question and path, answer)` for each note while it gives true.
template <class Visit> bool allNotes(StringRef notes, Visit visit) {
  while (notes.size() > sizeof(std::uint64_t)) {
    const auto [key, rest] = notes.drop_front(sizeof(std::uint64_t)).split('\0');
    if (key.empty() || !visit(key, llvm::support::endian::read64le(notes.data()))) return false;
    notes = rest;
  }
  return notes.empty();
}

} // namespace

Observer::Observer() : ProxyFileSystem(vfs::createPhysicalFileSystem()) {
  // Commands hold absolute paths. Whatever else is looked up must not depend on where parcheck was started.
  std::ignore = getUnderlyingFS().setCurrentWorkingDirectory(resourceFolder());
}

llvm::ErrorOr<vfs::Status> Observer::status(const llvm::Twine& path) {
  auto result = ProxyFileSystem::status(path);
  note(Question::Kind, path, result ? 1 + static_cast<std::uint64_t>(result->getType()) : absent);
  return result;
}

llvm::ErrorOr<std::unique_ptr<vfs::File>> Observer::openFileForRead(const llvm::Twine& path) {
  const auto fail = [&](std::error_code error) {
    note(Question::Contents, path, absent);
    return error;
  };
  auto file = ProxyFileSystem::openFileForRead(path);
  if (!file) return fail(file.getError());
  auto state = (*file)->status();
  if (!state) return fail(state.getError());
  if (state->isDirectory()) return fail(std::make_error_code(std::errc::is_a_directory));
  if (!state->isRegularFile()) return fail(std::make_error_code(std::errc::not_supported));
  auto realName = (*file)->getName();
  if (!realName) return fail(realName.getError());
  auto contents = (*file)->getBuffer(path, static_cast<std::int64_t>(state->getSize()));
  if (!contents) return fail(contents.getError());
  note(Question::Contents, path, llvm::xxh3_64bits((*contents)->getBuffer()) ^ llvm::xxh3_64bits(*realName));
  if (const auto joined = withChevronsJoined((*contents)->getBuffer()))
    *contents = llvm::MemoryBuffer::getMemBufferCopy(*joined, path);
  // Read in full by now, so that what is parsed is what was hashed.
  return std::make_unique<MemoryFile>(std::move(*state), std::move(*realName), std::move(*contents));
}

vfs::directory_iterator Observer::dir_begin(const llvm::Twine& path, std::error_code& error) {
  std::uint64_t names = absent;
  for (auto entry = ProxyFileSystem::dir_begin(path, error); !error && entry != vfs::directory_iterator();
       entry.increment(error))
    names += llvm::xxh3_64bits(entry->path());
  note(Question::Listing, path, names);
  return ProxyFileSystem::dir_begin(path, error);
}

std::error_code Observer::getRealPath(const llvm::Twine& path, llvm::SmallVectorImpl<char>& output) {
  const std::error_code error = ProxyFileSystem::getRealPath(path, output);
  note(Question::RealPath, path, error ? absent : llvm::xxh3_64bits(StringRef(output.data(), output.size())));
  return error;
}

void Observer::note(Question question, const llvm::Twine& path, std::uint64_t answer) {
  const std::string key = (llvm::Twine(static_cast<char>(question)) + path).str();
  consistent &= answers.try_emplace(key, answer).first->second == answer;
}

void Observer::ask(Question question, StringRef path) {
  std::error_code error;
  llvm::SmallVector<char, 256> output;
  switch (question) {
  case Question::Kind: std::ignore = status(path); break;
  case Question::Contents: std::ignore = openFileForRead(path); break;
  case Question::Listing: dir_begin(path, error); break;
  case Question::RealPath: std::ignore = getRealPath(path, output); break;
  }
}

std::optional<std::string> Observer::notes() const {
  if (!consistent) return std::nullopt;
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  for (const auto& [key, answer] : answers) {
    llvm::support::endian::write(out, answer, llvm::endianness::little);
    out << key << '\0';
  }
  return bytes;
}

void Observer::adopt(StringRef notes) {
  allNotes(notes, [&](StringRef key, std::uint64_t answer) {
    note(static_cast<Question>(key.front()), key.drop_front(), answer);
    return true;
  });
}

bool Observer::confirms(StringRef notes) {
  return allNotes(notes, [&](StringRef key, std::uint64_t answer) {
    if (!answers.contains(key)) ask(static_cast<Question>(key.front()), key.drop_front());
    return answers.lookup(key) == answer;
  });
}

} // namespace parcheck::frontend

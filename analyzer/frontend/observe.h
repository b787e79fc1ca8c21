// Notes all that a parse learns from the disk, so that a cache can tell whether it would learn the same
// again.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <cstdint>
#include <optional>
#include <string>

namespace parcheck::frontend {

/// The real file system, with a fingerprint kept of every answer. Missing files count as well: a header that
/// appears earlier on the include path changes the parse. Contents are hashed, and times never trusted.
/// Launches come out in the form that Clang reads.
class Observer : public llvm::vfs::ProxyFileSystem {
public:
  Observer();

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine& path, std::error_code& error) override;
  std::error_code getRealPath(const llvm::Twine& path, llvm::SmallVectorImpl<char>& output) override;

  /// The answers so far, as bytes. Gives nothing where the disk changed between two of them.
  std::optional<std::string> notes() const;
  /// Adds the notes of earlier work that this parse builds on.
  void adopt(llvm::StringRef notes);
  /// Whether the disk gives the noted answers. Asks each question once in this object's life.
  bool confirms(llvm::StringRef notes);

private:
  enum class Question : char { Kind = 'k', Contents = 'c', Listing = 'l', RealPath = 'r' };

  void note(Question question, const llvm::Twine& path, std::uint64_t answer);
  void ask(Question question, llvm::StringRef path);

  llvm::StringMap<std::uint64_t> answers; ///< By the question's letter and the path.
  bool consistent = true;
};

} // namespace parcheck::frontend

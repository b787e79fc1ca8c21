#include "rewrite/replace_file.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

namespace parcheck::rewrite {

llvm::Error replaceFile(const std::string& file, llvm::StringRef before, llvm::StringRef after) {
  namespace fs = llvm::sys::fs;
  fs::file_status status;
  if (const std::error_code error = fs::status(file, status)) return llvm::errorCodeToError(error);
  if ((status.permissions() & fs::all_write) == fs::no_perms || !fs::can_write(file))
    return llvm::createStringError("the file is read-only");
  if (const auto now = llvm::MemoryBuffer::getFile(file); !now || (*now)->getBuffer() != before)
    return llvm::createStringError("the file changed while it was being checked");

  auto temporary = fs::TempFile::create(file + ".parcheck-%%%%%%", fs::owner_read | fs::owner_write);
  if (!temporary) return temporary.takeError();
  llvm::raw_fd_ostream out(temporary->FD, /*shouldClose=*/false, /*unbuffered=*/true);
  out << after;
  std::error_code error = out.error();
  out.clear_error();
  // Only root may give a file away; for others the copy stays their own, as with any editor.
  std::ignore = fs::changeFileOwnership(temporary->FD, status.getUser(), status.getGroup());
  if (!error) error = fs::setPermissions(temporary->FD, status.permissions());
  if (error) return llvm::joinErrors(llvm::errorCodeToError(error), temporary->discard());
  return temporary->keep(file);
}

} // namespace parcheck::rewrite

#include "report/sources.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>

namespace parcheck::report {
namespace {

std::wstring decode(llvm::StringRef bytes) {
  bytes.consume_front(byteOrderMark);
  std::wstring codePoints;
  llvm::ConvertUTF8toWide(validUtf8(bytes), codePoints);
  return codePoints;
}

} // namespace

SourceText::SourceText(std::string bytes) : bytes_(std::move(bytes)) {
  for (std::size_t start = 0; start < bytes_.size();) {
    starts_.push_back(start);
    const std::size_t end = bytes_.find_first_of("\r\n", start);
    if (end == std::string::npos) break;
    start = end + (bytes_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  }
}

llvm::StringRef SourceText::line(unsigned number) const {
  return bytes().slice(lineStart(number), number == 0 ? 0 : lineStart(number + 1)).rtrim("\r\n");
}

unsigned SourceText::lineStart(unsigned number) const {
  return number >= 1 && number <= starts_.size() ? starts_[number - 1] : bytes_.size();
}

unsigned SourceText::lineAt(unsigned offset) const {
  return std::ranges::upper_bound(starts_, offset) - starts_.begin();
}

unsigned SourceText::charactersBefore(unsigned number, unsigned column) const {
  return decode(line(number).take_front(std::max(column, 1U) - 1)).size();
}

const SourceText& Sources::text(const std::string& file) {
  if (const auto known = texts_.find(file); known != texts_.end()) return known->second;
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  return texts_.try_emplace(file, buffer ? (*buffer)->getBuffer().str() : "").first->second;
}

std::string Sources::path(const std::string& file) const {
  llvm::StringRef rest = file;
  return rest.consume_front(llvm::StringRef(root_).rtrim('/')) && rest.consume_front("/") ? rest.str() : file;
}

std::string Sources::position(const model::Location& location) const {
  std::string text = path(location.file);
  if (location.line != 0) text += ":" + std::to_string(location.line);
  if (location.line != 0 && location.column != 0) text += ":" + std::to_string(location.column);
  return text;
}

llvm::Expected<std::string> readStored(const std::string& file) {
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  if (!buffer) return llvm::createFileError(file, buffer.getError());
  llvm::StringRef bytes = (*buffer)->getBuffer();
  if (bytes.contains('\0'))
    return llvm::createFileError(file, llvm::createStringError("it is UTF-16 or binary; save it as UTF-8"));
  bytes.consume_front(byteOrderMark);
  return validUtf8(bytes);
}

std::string validUtf8(llvm::StringRef bytes) {
  return llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes);
}

std::string printable(llvm::StringRef bytes) {
  std::wstring shown;
  for (const wchar_t codePoint : decode(bytes)) {
    if (codePoint == '\t') {
      shown += L"    ";
    } else if (codePoint == '\n') {
      shown += ' ';
    } else if (llvm::sys::unicode::isPrintable(codePoint)) {
      shown += codePoint;
    } else {
      const std::string name = llvm::formatv("<U+{0:X-4}>", static_cast<unsigned>(codePoint));
      shown.append(name.begin(), name.end());
    }
  }
  std::string text;
  llvm::convertWideToUTF8(shown, text);
  return text;
}

} // namespace parcheck::report

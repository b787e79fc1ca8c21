// A folder for one test's files, and whole-file reading.
#pragma once

#include <filesystem>
#include <string>

namespace parcheck::test {

/// Empty for a file that cannot be read.
std::string readFile(const std::filesystem::path& file);

/// A fresh folder, removed with this object.
class Scratch {
public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// The real, absolute path of the folder, or of `name` in it.
  [[nodiscard]] std::string path(const std::string& name = "") const;
  /// Makes the folders on the way, and gives the file's path.
  std::string write(const std::string& name, const std::string& bytes);
  [[nodiscard]] std::string read(const std::string& name) const { return readFile(path(name)); }

private:
  std::filesystem::path folder_;
};

} // namespace parcheck::test

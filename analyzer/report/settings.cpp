#include "report/settings.h"

#include "report/sources.h"
#include "report/wording.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/YAMLParser.h>

#include <filesystem>
#include <fnmatch.h>
#include <set>

namespace parcheck::report {
namespace {

namespace yaml = llvm::yaml;

class SettingsParser {
public:
  SettingsParser(llvm::StringRef text, const std::string& file) : file_(file), stream_(text, manager_) {
    settings_.folder = llvm::sys::path::parent_path(file);
    manager_.setDiagHandler([](const llvm::SMDiagnostic& diagnostic,
                               void* parser) { static_cast<SettingsParser*>(parser)->record(diagnostic); },
                            this);
  }

  llvm::Expected<Settings> parse() {
    for (yaml::Document& document : stream_)
      entries(document.getRoot(),
              [&](const std::string& key, yaml::KeyValueNode& entry) { setting(key, entry); });
    if (!error_.empty()) return llvm::createStringError(error_);
    return std::move(settings_);
  }

private:
  void record(const llvm::SMDiagnostic& diagnostic) {
    if (!error_.empty()) return;
    error_ = (file_ + ":" + llvm::Twine(diagnostic.getLineNo()) + ": " + diagnostic.getMessage()).str();
    if (diagnostic.getMessage().contains("alias")) error_ += " (a value that begins with '*' needs quotes)";
  }

  void complain(yaml::Node* node, const llvm::Twine& message) { stream_.printError(node, message); }

  std::string scalar(yaml::Node* node) {
    llvm::SmallString<64> storage;
    if (auto* plain = llvm::dyn_cast_or_null<yaml::ScalarNode>(node)) return plain->getValue(storage).str();
    if (auto* block = llvm::dyn_cast_or_null<yaml::BlockScalarNode>(node)) return block->getValue().str();
    complain(node, llvm::isa_and_nonnull<yaml::AliasNode>(node) ? "expected a value, not an alias"
                                                                : "expected a single value");
    return "";
  }

  /// A list of values, one value, or nothing.
  std::vector<std::string> list(yaml::Node* node) {
    if (llvm::isa_and_nonnull<yaml::NullNode>(node)) return {};
    auto* sequence = llvm::dyn_cast_or_null<yaml::SequenceNode>(node);
    if (!sequence) return {scalar(node)};
    std::vector<std::string> values;
    for (yaml::Node& item : *sequence) values.push_back(scalar(&item));
    return values;
  }

  void entries(yaml::Node* node, llvm::function_ref<void(const std::string&, yaml::KeyValueNode&)> visit) {
    if (llvm::isa_and_nonnull<yaml::NullNode>(node)) return;
    auto* mapping = llvm::dyn_cast_or_null<yaml::MappingNode>(node);
    if (!mapping) return complain(node, "expected lines of the form 'key: value'");
    std::set<std::string> seen;
    for (yaml::KeyValueNode& entry : *mapping) {
      const std::string key = scalar(entry.getKey());
      if (!seen.insert(key).second) complain(entry.getKey(), "'" + key + "' is given twice");
      visit(key, entry);
    }
  }

  void unknown(yaml::Node* node, llvm::StringRef what, llvm::StringRef word,
               llvm::ArrayRef<llvm::StringRef> names) {
    complain(node, "unknown " + what + " '" + word + "'" + didYouMean(word, names) + " (choose from " +
                       llvm::join(names, ", ") + ")");
  }

  bool boolean(yaml::Node* node) {
    const std::optional<bool> value = yaml::parseBool(scalar(node));
    if (!value) complain(node, "expected true or false");
    return value.value_or(false);
  }

  RuleGlobs globs(yaml::Node* node, llvm::StringRef text) {
    RuleGlobs rules(text);
    if (llvm::Error error = rules.validate()) complain(node, llvm::toString(std::move(error)));
    return rules;
  }

  void severity(const std::string& rules, yaml::KeyValueNode& entry) {
    using enum model::Severity;
    const std::string word = scalar(entry.getValue());
    for (const model::Severity each : {Error, Warning, Remark})
      if (word == name(each)) {
        settings_.severities.emplace_back(globs(entry.getKey(), rules), each);
        return;
      }
    unknown(entry.getValue(), "severity", word, {name(Error), name(Warning), name(Remark)});
  }

  void flags(yaml::Node* node) {
    settings_.flags = list(node);
    if (llvm::isa_and_nonnull<yaml::SequenceNode>(node)) return;
    llvm::BumpPtrAllocator memory;
    llvm::StringSaver saver(memory);
    llvm::SmallVector<const char*> words;
    llvm::cl::TokenizeGNUCommandLine(llvm::join(settings_.flags, ""), saver, words);
    settings_.flags.assign(words.begin(), words.end());
  }

  void limit(const std::string& key, yaml::KeyValueNode& entry) {
    auto& [threads, blocks, sharedBytes] = settings_.multiprocessor;
    unsigned* field = key == "threads"        ? &threads
                      : key == "blocks"       ? &blocks
                      : key == "shared-bytes" ? &sharedBytes
                                              : nullptr;
    if (!field)
      unknown(entry.getKey(), "limit", key, {"threads", "blocks", "shared-bytes"});
    else if (!llvm::to_integer(scalar(entry.getValue()), *field, 10) || *field == 0)
      complain(entry.getValue(), "expected a positive whole number");
  }

  void setting(const std::string& key, yaml::KeyValueNode& entry) {
    yaml::Node* value = entry.getValue();
    if (key == "version") {
      if (scalar(value) != "1")
        complain(value, "this release of parcheck reads only version 1 of the settings");
    } else if (key == "checks") {
      settings_.checks = globs(value, llvm::join(list(value), ","));
    } else if (key == "excludes") {
      settings_.excludes = list(value);
    } else if (key == "flags") {
      flags(value);
    } else if (key == "severities") {
      entries(value, [&](const std::string& rules, yaml::KeyValueNode& each) { severity(rules, each); });
    } else if (key == "baseline") {
      settings_.baseline = std::filesystem::path(settings_.folder) / scalar(value);
    } else if (key == "strict") {
      settings_.strict = boolean(value);
    } else if (key == "report-unused-nolint") {
      settings_.reportUnusedNolint = boolean(value);
    } else if (key == "multiprocessor") {
      entries(value, [&](const std::string& name, yaml::KeyValueNode& each) { limit(name, each); });
    } else {
      unknown(entry.getKey(), "key", key,
              {"version", "checks", "excludes", "flags", "severities", "baseline", "strict",
               "report-unused-nolint", "multiprocessor"});
    }
  }

  const std::string& file_;
  llvm::SourceMgr manager_;
  yaml::Stream stream_;
  Settings settings_;
  std::string error_;
};

llvm::Expected<Settings> readSettings(const std::string& file) {
  auto text = readStored(file);
  if (!text) return text.takeError();
  return parseSettings(*text, file);
}

} // namespace

bool Settings::excluded(llvm::StringRef file) const {
  const std::string path = "/" + std::filesystem::path(file.str()).lexically_relative(folder).string();
  return llvm::any_of(excludes, [&](llvm::StringRef pattern) {
    pattern = pattern.rtrim('/');
    const bool anywhere = pattern.consume_front("**/") || !pattern.contains('/');
    pattern.consume_front("./");
    const std::string whole = (anywhere ? "*/" : "/") + pattern.ltrim('/').str();
    return fnmatch(whole.c_str(), path.c_str(), FNM_LEADING_DIR) == 0;
  });
}

llvm::Expected<Settings> parseSettings(llvm::StringRef text, const std::string& file) {
  return SettingsParser(text, file).parse();
}

llvm::Expected<const Settings&> SettingsFinder::find(llvm::StringRef file) {
  return inFolder(llvm::sys::path::parent_path(file).str());
}

llvm::Expected<const Settings&> SettingsFinder::inFolder(const std::string& folder) {
  if (const auto known = byFolder_.find(folder); known != byFolder_.end()) return known->second;
  const std::string file = std::filesystem::path(folder) / ".parcheck";
  const bool present = llvm::sys::fs::exists(file);
  if (!present && llvm::sys::path::has_parent_path(folder)) {
    auto inherited = find(folder);
    if (!inherited) return inherited.takeError();
    return byFolder_[folder] = *inherited;
  }
  auto settings = present ? readSettings(file) : Settings{};
  if (!settings) return settings.takeError();
  RuleGlobs checks = RuleGlobs::defaults();
  checks.append(settings->checks);
  checks.append(commandLine_.checks);
  settings->checks = checks;
  settings->strict |= commandLine_.strict;
  settings->reportUnusedNolint |= commandLine_.reportUnusedNolint;
  if (commandLine_.baseline) settings->baseline = commandLine_.baseline;
  return byFolder_[folder] = std::move(*settings);
}

} // namespace parcheck::report

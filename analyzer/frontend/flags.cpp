#include "frontend/flags.h"

#include "frontend/nvcc.h"
#include "frontend/paths.h"
#include "frontend/scan.h"

#include <clang/Options/Options.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>

namespace parcheck::frontend {
namespace {

using namespace clang::options;
using llvm::StringRef;
using llvm::opt::Arg;

/// Options that wrap options, response files among them, may nest this deep.
constexpr unsigned maxNesting = 8;

constexpr ID keptAsWritten[] = {OPT_ansi,
                                OPT_nostdinc,
                                OPT_nostdincxx,
                                OPT_nostdlibinc,
                                OPT_stdlib_EQ,
                                OPT_pthread,
                                OPT_target,
                                OPT_m32,
                                OPT_m64,
                                OPT_march_EQ,
                                OPT_mcpu_EQ,
                                OPT_m_x86_Features_Group,
                                OPT_fopenmp_version_EQ,
                                OPT_fopenacc,
                                OPT_fsigned_char,
                                OPT_fno_signed_char,
                                OPT_funsigned_char,
                                OPT_fshort_enums,
                                OPT_fshort_wchar,
                                OPT_fwrapv,
                                OPT_fpack_struct,
                                OPT_fpack_struct_EQ,
                                OPT_fexceptions,
                                OPT_fno_exceptions,
                                OPT_frtti,
                                OPT_fno_rtti,
                                OPT_fchar8__t,
                                OPT_fno_char8__t,
                                OPT_fms_extensions,
                                OPT_fdeclspec,
                                OPT_fblocks,
                                OPT_fgnu89_inline,
                                OPT_fcoroutines,
                                OPT_fsized_deallocation,
                                OPT_faligned_allocation,
                                OPT_fno_operator_names,
                                OPT_fno_access_control,
                                OPT_ftemplate_depth_EQ,
                                OPT_fconstexpr_depth_EQ,
                                OPT_fconstexpr_steps_EQ,
                                OPT_fbracket_depth_EQ,
                                OPT_fexperimental_library};

std::optional<Language> languageNamed(StringRef name) {
  name.consume_back("-header");
  return llvm::StringSwitch<std::optional<Language>>(name)
      .Case("c", Language::C)
      .Case("c++", Language::Cxx)
      .Cases({"cu", "cuda"}, Language::Cuda)
      .Default(std::nullopt);
}

llvm::cl::TokenizerCallback tokenizer(Syntax syntax) {
  return syntax == Syntax::Msvc ? llvm::cl::TokenizeWindowsCommandLine : llvm::cl::TokenizeGNUCommandLine;
}

class Translator {
public:
  explicit Translator(StringRef directory) : directory(directory) {}

  llvm::Error add(llvm::ArrayRef<std::string> arguments, Syntax syntax, unsigned depth) {
    if (depth > maxNesting) return llvm::createStringError("response files nest too deeply");
    const std::vector<std::string> words =
        syntax == Syntax::Msvc ? arguments.vec() : translateNvcc(arguments, syntax == Syntax::Nvcc);
    auto start = words.begin();
    for (auto word = start; word != words.end(); ++word) {
      if (!word->starts_with('@')) continue;
      if (llvm::Error error = addWords({start, word}, syntax, depth)) return error;
      if (llvm::Error error = addResponseFile(word->substr(1), syntax, depth)) return error;
      start = word + 1;
    }
    return addWords({start, words.end()}, syntax, depth);
  }

  Flags flags;

private:
  llvm::Error addResponseFile(StringRef name, Syntax syntax, unsigned depth) {
    const std::string path = absolutePath(name, directory);
    if (!llvm::sys::fs::is_regular_file(path))
      return llvm::createStringError("the response file '" + path + "' is missing");
    llvm::BumpPtrAllocator memory;
    const std::string reference = "@" + path;
    llvm::SmallVector<const char*> words{reference.c_str()};
    llvm::cl::ExpansionContext context(memory, tokenizer(syntax));
    if (llvm::Error error = context.setCurrentDir(directory).expandResponseFiles(words)) return error;
    return add(std::vector<std::string>(words.begin(), words.end()), syntax, depth + 1);
  }

  llvm::Error addWords(const std::vector<std::string>& words, Syntax syntax, unsigned depth) {
    if (words.empty()) return llvm::Error::success();
    const auto pointers = llvm::map_to_vector(words, [](const std::string& word) { return word.c_str(); });
    unsigned missingAt = 0;
    unsigned missingCount = 0;
    const llvm::opt::InputArgList list = clang::getDriverOptTable().ParseArgs(
        pointers, missingAt, missingCount,
        llvm::opt::Visibility(syntax == Syntax::Msvc ? CLOption : ClangOption));
    std::vector<std::string> wrapped;
    for (const Arg* arg : list) {
      const auto id = arg->getOption().getID();
      if (id == OPT_Xclang || id == OPT_Xpreprocessor || id == OPT_Wp_COMMA)
        llvm::append_range(wrapped, arg->getValues());
      else
        keep(*arg, list, syntax);
    }
    return wrapped.empty() ? llvm::Error::success() : add(wrapped, Syntax::Gnu, depth + 1);
  }

  void keep(const Arg& arg, const llvm::opt::ArgList& list, Syntax syntax) {
    const StringRef value = arg.getNumValues() > 0 ? arg.getValue() : "";
    std::string path = value.str();
    if (syntax == Syntax::Msvc) llvm::replace(path, '\\', '/');
    const auto keepJoined = [&](StringRef prefix, StringRef text) {
      if (!value.empty() && !text.starts_with("=")) flags.kept.push_back((prefix + text).str());
    };
    const auto keepFolder = [&](StringRef prefix) { keepJoined(prefix, absolutePath(path, directory)); };
    // A forced include that is not in the directory is looked for on the include path.
    const auto keepFile = [&](StringRef prefix) {
      const std::string beside = absolutePath(path, directory);
      keepJoined(prefix, llvm::sys::fs::exists(beside) ? beside : path);
    };
    switch (arg.getOption().getID()) {
    case OPT_D: return keepJoined("-D", value);
    case OPT_U: return keepJoined("-U", value);
    case OPT_std_EQ: return keepJoined("-std=", value);
    case OPT__SLASH_std: return keepJoined("-std=", value == "c++latest" ? "c++23" : value);
    case OPT_I: return keepFolder("-I");
    case OPT_iquote: return keepFolder("-iquote");
    case OPT_isystem:
    case OPT__SLASH_imsvc: return keepFolder("-isystem");
    case OPT_idirafter: return keepFolder("-idirafter");
    case OPT_isysroot:
    case OPT__sysroot_EQ: return keepFolder("--sysroot=");
    case OPT_gcc_toolchain: return keepFolder("--gcc-toolchain=");
    case OPT_gcc_install_dir_EQ: return keepFolder("--gcc-install-dir=");
    case OPT_cuda_path_EQ: return keepJoined("-isystem", absolutePath(path + "/include", directory));
    case OPT_include:
      if (!llvm::sys::path::filename(path).starts_with("cmake_pch.")) return keepFile("--include=");
      // CMake's calls itself a system header, which would make a library of the project's headers in it.
      for (const std::string& name : includedNames(absolutePath(path, directory)))
        keepJoined("--include=", name);
      return;
    case OPT_imacros: return keepFile("--imacros=");
    case OPT_x: flags.language = languageNamed(value); return;
    case OPT__SLASH_TC: flags.language = Language::C; return;
    case OPT__SLASH_TP: flags.language = Language::Cxx; return;
    case OPT_fsycl: flags.kept.emplace_back("-DSYCL_LANGUAGE_VERSION=202012"); return;
    case OPT_offload_arch_EQ: return keepArchitectures(arg);
    default:
      if (llvm::any_of(keptAsWritten, [&](ID id) { return arg.getOption().matches(id); })) {
        llvm::opt::ArgStringList rendered;
        arg.render(list, rendered);
        llvm::append_range(flags.kept, rendered);
      }
    }
  }

  void keepArchitectures(const Arg& arg) {
    for (StringRef name : arg.getValues()) {
      unsigned number = 0;
      if (name.consume_front("sm_") && !name.consumeInteger(10, number) &&
          (flags.gpuArch == 0 || number < flags.gpuArch))
        flags.gpuArch = number;
    }
  }

  StringRef directory;
};

} // namespace

llvm::Expected<Flags> translateFlags(llvm::ArrayRef<std::string> arguments, Syntax syntax,
                                     StringRef directory) {
  Translator translator(directory);
  if (syntax == Syntax::Msvc) translator.flags.kept.emplace_back("-fms-extensions");
  if (llvm::Error error = translator.add(arguments, syntax, 0)) return error;
  return std::move(translator.flags);
}

std::vector<std::string> splitWords(StringRef line, Syntax syntax) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  tokenizer(syntax)(line, saver, words, /*MarkEOLs=*/false);
  return {words.begin(), words.end()};
}

} // namespace parcheck::frontend

#ifndef CLCHECK_CORE_BUILDOPTIONS_H
#define CLCHECK_CORE_BUILDOPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace clcheck {

struct Language {
  /// The value of -cl-std=.
  llvm::StringRef Standard = "CL1.2";
  /// The OpenCL C version that it is or builds on, such as 120.
  unsigned Version = 120;
  bool IsCpp = false;

  static llvm::Expected<Language> parse(llvm::StringRef Standard);
};

/// "1.2" for 120.
std::string versionName(unsigned Version);

struct Macro {
  /// With its parameter list, if it has one.
  std::string Name;
  /// Empty for -U.
  std::optional<std::string> Value;
};

/// The options that a host would pass to clBuildProgram.
struct BuildOptions {
  /// Empty if there is no -cl-std. The driver then gets none.
  std::optional<Language> Stated;
  /// What lint reads a file of OpenCL C as, if none is stated.
  Language Default;
  std::vector<Macro> Macros;
  std::vector<std::string> IncludeFolders;
  std::vector<std::string> ForcedIncludes;
  /// The -cl-* options other than -cl-std.
  std::vector<std::string> Flags;
  std::vector<std::string> Warnings;
  /// Options such as -g and -O2, which go to every driver as they are.
  std::vector<std::string> Verbatim;
  /// The items of -cl-ext=, such as "+cl_khr_fp16".
  std::vector<std::string> Extensions;
  /// All of the above as they were given, for reports.
  std::vector<std::string> Spelled;

  /// The host's working directory: relative paths start there, and headers are
  /// sought there last. Empty for clcheck's own.
  std::string Folder;

  /// Takes in one option: Prefix is -D, -U, -I, -include, -W, -O, -g or -cl-.
  llvm::Error add(llvm::StringRef Prefix, llvm::StringRef Value);

  /// Takes in a list of options, joined to their values or not.
  llvm::Error addAll(llvm::ArrayRef<std::string> Words);

  /// Takes in the options of a call of clBuildProgram. Those that clcheck does
  /// not know are some driver's own, and go to the driver alone.
  void addFromHost(llvm::StringRef Text);

  /// Later's language and macros replace these. Its Folder does not.
  void append(const BuildOptions &Later);

  /// Macros as lines of #define and #undef.
  std::string macrosAsDirectives() const;

  Language languageOf(llvm::StringRef File) const;
  /// Whether -cl-std or the file's name settles that.
  bool fixesLanguageOf(llvm::StringRef File) const;
};

/// Whether a -cl-* option changes what Clang's front end does.
bool affectsParsing(llvm::StringRef Flag);

/// "nv" for -cl-nv-verbose; empty for an option of the specification.
llvm::StringRef vendorOf(llvm::StringRef Flag);

} // namespace clcheck

#endif

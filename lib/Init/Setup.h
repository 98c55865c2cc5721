#ifndef CLCHECK_INIT_SETUP_H
#define CLCHECK_INIT_SETUP_H

#include "Core/Finding.h"

namespace clcheck {

struct MacroChoice {
  enum class Source : uint8_t {
    /// The host's code or a build file has this value, at From.
    Host,
    /// An #if asks for it.
    Condition,
    Guess,
  };

  std::string Name, Value;
  Source Is = Source::Guess;
  Location From;
  /// Other values that are worth a try.
  std::vector<std::string> Alternatives;
  /// Of an array.
  bool IsLength = false;

  auto fields() {
    return std::tie(Name, Value, Is, From, Alternatives, IsLength);
  }
};

/// One way to build a file, and what comes of it.
struct Setup {
  std::string File;
  /// They go before the file, in this order.
  std::vector<std::string> Fragments;
  /// Both are empty for the default.
  std::string Standard, Profile;
  /// What the profile lacks.
  std::vector<std::string> Extensions;
  std::vector<std::string> IncludeFolders;
  std::vector<MacroChoice> Macros;

  /// The file's own kernels.
  std::vector<std::string> Analysed, Unanalysed;
  /// The first error; empty if there is none.
  std::string Problem;
  /// Faults are left that come and go with the guesses.
  bool HasDoubtfulFaults = false;

  MacroChoice *macro(llvm::StringRef Name) {
    auto Found = llvm::find_if(
        Macros, [&](const MacroChoice &Next) { return Next.Name == Name; });
    return Found == Macros.end() ? nullptr : &*Found;
  }
  void set(MacroChoice Chosen) {
    MacroChoice *Known = macro(Chosen.Name);
    (Known ? *Known : Macros.emplace_back()) = std::move(Chosen);
  }
  /// Without the include folders.
  std::vector<std::string> options() const {
    std::vector<std::string> Words;
    if (!Standard.empty())
      Words.push_back("-cl-std=" + Standard);
    for (const std::string &Name : Extensions)
      Words.push_back("-cl-ext=+" + Name);
    for (const MacroChoice &Next : Macros)
      Words.push_back("-D" + Next.Name +
                      (Next.Is == MacroChoice::Source::Condition &&
                               Next.Value == "1" && Next.Alternatives.empty()
                           ? ""
                           : "=" + Next.Value));
    return Words;
  }
  auto fields() {
    return std::tie(File, Fragments, Standard, Profile, Extensions,
                    IncludeFolders, Macros, Analysed, Unanalysed, Problem,
                    HasDoubtfulFaults);
  }
};

} // namespace clcheck

#endif

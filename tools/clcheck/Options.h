#ifndef CLCHECK_TOOLS_OPTIONS_H
#define CLCHECK_TOOLS_OPTIONS_H

#include "Check/Run.h"

namespace clcheck {

enum class Command : uint8_t { Check, Devices, Explain, Help, Version };
enum class Format : uint8_t { Text, Json };

struct Options {
  Command Action = Command::Check;
  /// Files and folders, or the topics to explain.
  std::vector<std::string> Operands;
  /// What all the programs share.
  Program Template;
  RunSettings Settings;
  Format Style = Format::Text;
  /// Empty to let the terminal decide.
  std::optional<bool> UsesColor;
  bool Fixes = false;
  Severity FailOn = Severity::Warning;
};

/// Arguments is the command line without the program's name.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> Arguments);

void printHelp(llvm::raw_ostream &OS);

} // namespace clcheck

#endif

#ifndef CLCHECK_TOOLS_OPTIONS_H
#define CLCHECK_TOOLS_OPTIONS_H

#include "Record/Application.h"
#include "Session/Check.h"

namespace clcheck {

enum class Command : uint8_t {
  Check,
  Compile,
  Devices,
  Explain,
  Init,
  Lsp,
  Record,
  Help,
  Version
};
enum class Format : uint8_t { Text, Json, Sarif, GitHub };

/// Each fails on those after it too.
enum class FailOn : uint8_t { Gap, Warning, Error };

struct Options {
  Command Action = Command::Check;
  /// Files and folders, the topics to explain, or the command to record.
  std::vector<std::string> Operands;
  /// What it says about each program.
  Settings CommandLine;
  /// The value of -p, or empty.
  std::string BuildFolder;
  std::string Depfile;
  /// The value of --repro.
  std::string ReproducerFolder;
  /// What the command is to write, or "-"; empty for none.
  std::string Output;
  /// Whether 'compile' writes the source, and no product of a build.
  bool EmitsSource = false;
  /// Where 'record' puts its report; empty for standard error.
  std::string ReportFile;
  Observation Observed;
  BaselineUse Baselines = BaselineUse::Filter;
  bool IsVerbose = false;
  RunSettings Running;
  Format Style = Format::Text;
  /// Empty to let the terminal decide.
  std::optional<bool> UsesColor;
  bool Fixes = false;
  FailOn Threshold = FailOn::Warning;
};

/// Arguments is the command line without the program's name.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> Arguments);

void printHelp(llvm::raw_ostream &OS);

} // namespace clcheck

#endif

#ifndef CLCHECK_CORE_PROGRAM_H
#define CLCHECK_CORE_PROGRAM_H

#include "Core/BuildOptions.h"
#include "Core/LaunchFacts.h"
#include "Core/Profile.h"
#include "Core/Recording.h"
#include "Core/RuleSelection.h"
#include "Support/SourceFiles.h"

namespace clcheck {

inline constexpr llvm::StringLiteral NoDevice = "none";
/// In place of a device, for a program that is compiled for its Target.
inline constexpr llvm::StringLiteral OfflineDevice = "<offline>";
/// The value of --target that stands for the driver.
inline constexpr llvm::StringLiteral DeviceTarget = "device";

struct Origin {
  /// Empty for the command line.
  std::string File;
  unsigned Line = 0;
  /// What is set there, in the words of the command line.
  std::vector<std::string> Words;
};

/// What a host hands to clCreateProgramWithSource and clBuildProgram, and what
/// is known about how it launches the kernels, and how all that is to be
/// checked.
struct Program {
  /// A normal path, or StandardInputName.
  std::string File;
  /// Read once, since a pipe cannot be read again.
  std::string Text;
  /// Null outside an editor.
  UnsavedFiles Unsaved;
  BuildOptions Options;
  LaunchFacts Facts;
  /// The only kernel to check; empty for all.
  std::string Kernel;
  RuleSelection Rules;
  /// Empty to assume the device that is built on.
  std::optional<Profile> Pinned;
  /// The offline compiler may not stand in, as --target names the device.
  bool NeedsDevice = false;
  /// The value of --device, NoDevice or OfflineDevice.
  std::string Device = "auto";
  /// The name of an OfflineTarget; empty for a program that has none.
  std::string Target;
  /// Tells it from other programs of the same file; empty if there are none.
  std::string Variant;
  /// The file of findings that are known and accepted; empty for none.
  std::string Baseline;
  /// Where its settings come from, in the order in which they apply.
  std::vector<Origin> Origins;
  /// Null unless it comes from a recording.
  std::shared_ptr<const RecordedProgram> Recorded;

  /// For a file of C or C++, the compiler's command line, to be run in
  /// Options.Folder. The other settings are for the kernels in its strings.
  std::vector<std::string> HostCommand;
  /// A host file that nobody named. If Clang cannot read it, that fails
  /// nothing.
  bool IsOptional = false;
  /// The programs in which a host file's kernels are sought.
  std::shared_ptr<const std::vector<Program>> Peers;

  bool isHost() const { return !HostCommand.empty(); }
  Language language() const { return Options.languageOf(File); }
};

} // namespace clcheck

#endif

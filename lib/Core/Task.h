#ifndef CLCHECK_CORE_TASK_H
#define CLCHECK_CORE_TASK_H

#include "Core/LaunchFacts.h"
#include "Core/Profile.h"
#include "Core/Program.h"
#include "Core/Recording.h"
#include "Core/RuleSelection.h"
#include "Core/Suppression.h"
#include "Core/TextMap.h"
#include <map>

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

/// What the user wants to hear of.
struct Policy {
  RuleSelection Rules;
  /// The only kernel to check; empty for all.
  std::string Kernel;
  /// The file of findings that are known and accepted; empty for none.
  std::string Baseline;
};

/// The machine that a program is judged for.
struct Destination {
  /// Empty to assume the device that is built on.
  std::optional<Profile> Pinned;
  /// The value of --device, NoDevice or OfflineDevice.
  std::string Device = "auto";
  /// The offline compiler may not stand in, as --target names the device.
  bool NeedsDevice = false;
  /// The name of an OfflineTarget; empty for a program that has none.
  std::string Target;
};

/// Where a program stands that was found in a host file's strings.
struct Embedding {
  EmbeddedProgram String;
  Program HostFile;
  /// The host file's own.
  std::vector<Suppression> Suppressions;
};

struct Task;

/// What it takes to read a file of host code.
struct HostCode {
  /// The compiler's command line, to be run in the program's Options.Folder.
  /// Only C and C++ need it.
  std::vector<std::string> Command;
  /// Nobody named the file. If Clang cannot read it, that is a gap only.
  bool IsOptional = false;
  /// The programs in which its kernels are sought. May be null.
  std::shared_ptr<const std::vector<Task>> Peers;
};

/// One program to check, and what travels beside it.
struct Task {
  Program Source;
  Policy Checks;
  Destination On;
  /// How the host launches the kernels, as stated and as recorded. Recorded is
  /// null unless the program comes from a recording.
  LaunchFacts Facts;
  std::shared_ptr<const RecordedProgram> Recorded;
  /// Set for host code. The other settings are then for the kernels in its
  /// strings.
  std::optional<HostCode> Host;
  /// Null unless it comes from such a string.
  std::shared_ptr<const Embedding> Within;
  /// Tells it from other programs of the same file; empty if there are none.
  std::string Variant;
  /// Where its settings come from, in the order in which they apply.
  std::vector<Origin> Origins;
};

/// One build of a recording.
struct RecordedBuild {
  std::shared_ptr<const RecordedProgram> Done;
  Profile Device;
};

/// By the "output" of their compile commands.
using RecordedBuilds = std::map<std::string, RecordedBuild>;

} // namespace clcheck

#endif

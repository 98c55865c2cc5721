#ifndef CLCHECK_CORE_REPORT_H
#define CLCHECK_CORE_REPORT_H

#include "Core/Finding.h"
#include "Core/Program.h"
#include "Core/TextMap.h"
#include "Support/SourceFiles.h"

namespace clcheck {

enum class Verdict : uint8_t { Undecided, Proved, Fault };

/// What a kernel takes on one target, in bytes.
struct Resources {
  static constexpr int64_t Unknown = -1;

  std::string Kernel;
  /// Of a work-group.
  int64_t Local = Unknown;
  int64_t Constant = Unknown;
  /// Of a work-item.
  int64_t Private = Unknown, Spills = Unknown;
  /// Counts: vector registers of a work-item, and waves on a SIMD unit.
  int64_t Registers = Unknown, Occupancy = Unknown;

  auto fields() {
    return std::tie(Kernel, Local, Constant, Private, Spills, Registers,
                    Occupancy);
  }
};

struct KernelReport {
  std::string Name;
  Verdict DataRace = Verdict::Undecided;
  Verdict BarrierDivergence = Verdict::Undecided;
  Verdict OutOfBounds = Verdict::Undecided;
  /// As the source shows it.
  Resources Needs;

  auto fields() {
    return std::tie(Name, DataRace, BarrierDivergence, OutOfBounds, Needs);
  }
};

/// Whole lines of one file, both ends included.
struct LineRange {
  std::string File;
  unsigned First = 0;
  unsigned Last = 0;

  bool contains(const Location &At) const {
    return At.File == File && First <= At.Line && At.Line <= Last;
  }
  auto fields() { return std::tie(File, First, Last); }
};

/// A NOLINT comment.
struct Suppression {
  Location At;
  /// First is 0 for a NOLINTBEGIN or NOLINTEND that has no partner.
  LineRange Covers;
  /// Rules, groups and patterns with '*'.
  std::vector<std::string> Names;

  auto fields() { return std::tie(At, Covers, Names); }
};

/// What was found at a path that a result depends on.
struct Dependency {
  enum class Kind : uint8_t { Missing, Folder, File };

  std::string Path;
  Kind Is = Kind::Missing;
  /// Of a file's contents, and of where links lead, which #pragma once can
  /// tell.
  uint64_t Hash = 0;

  static Dependency ofFile(llvm::StringRef Path, llvm::StringRef Contents);

  auto fields() { return std::tie(Path, Is, Hash); }
  bool operator==(const Dependency &) const = default;
};

/// Kernel source that a host file hands to the driver.
struct EmbeddedProgram {
  /// Of the call that takes it.
  Location At;
  MappedText Source;
  std::string Options;
  /// False if the host puts them together as it runs.
  bool KnowsOptions = false;

  auto fields() { return std::tie(At, Source, Options, KnowsOptions); }
};

/// What lint has to say about one program.
struct LintResult {
  std::vector<Finding> Findings;
  std::vector<KernelReport> Kernels;
  /// The functions that --kernel leaves out.
  std::vector<LineRange> Skipped;
  /// The parameters of all kernels, skipped or not.
  std::vector<std::string> Parameters;
  /// Why the program could not be checked; empty if it was.
  std::string Trouble;
  /// Compile errors kept the work-item rules from running.
  bool AwaitsCompilation = false;
  std::vector<Suppression> Suppressions;
  /// Every header that was read, and every place where one was sought in vain.
  std::vector<Dependency> Dependencies;
  /// See LintSettings::CleanKernels.
  std::vector<uint64_t> CleanKernels;
  std::vector<EmbeddedProgram> Embedded;
  /// What was left unchecked, though that is no trouble.
  std::vector<std::string> Notices;

  /// Errors are never skipped: they break the build of every kernel.
  bool isSkipped(const Finding &Found) const;

  auto fields() {
    return std::tie(Findings, Kernels, Skipped, Parameters, Trouble,
                    AwaitsCompilation, Suppressions, Dependencies, CleanKernels,
                    Embedded, Notices);
  }
};

enum class BuildStatus : uint8_t { Passed, Warned, Failed, Crashed };

/// What a build is to hand back.
enum class Product : uint8_t { Nothing, Binary, Llvm, Assembly };

/// What one device or offline target has to say about one program.
struct BuildResult {
  std::string Target;
  BuildStatus Status = BuildStatus::Passed;
  std::vector<Finding> Findings;
  /// Lines from the driver that are neither diagnostics nor known chatter.
  std::vector<std::string> Remarks;
  /// What happened, if the status is Crashed.
  std::string Trouble;
  bool IsOffline = false;
  std::vector<Resources> Kernels;
  /// The Product.
  std::string Output;
  /// Some kernels got no code, for want of built-ins.
  bool IsPartial = false;

  /// "the driver of X" or "the compiler for X".
  std::string speaker() const {
    return (IsOffline ? "the compiler for " : "the driver of ") + Target;
  }
  auto fields() {
    return std::tie(Target, Status, Findings, Remarks, Trouble, IsOffline,
                    Kernels, Output, IsPartial);
  }
};

struct ProgramReport {
  std::string File;
  std::string Variant;
  std::vector<std::string> Options;
  std::string Profile;
  std::vector<BuildResult> Builds;
  std::vector<KernelReport> Kernels;
  bool AwaitsCompilation = false;
  std::vector<Origin> Origins;
  /// Nothing had to be linted or built again.
  bool IsCached = false;
  /// For each kernel and target, if it is asked for.
  std::vector<std::pair<std::string, Resources>> Needs;
};

/// The outcome of a run, ready to be shown.
struct Report {
  /// In a stable order, one for each fault.
  std::vector<Finding> Findings;
  std::vector<ProgramReport> Programs;
  /// What could not be checked, and why.
  std::vector<std::string> Troubles;
  /// Why no device was found to build on, if that is so.
  std::string NotBuilt;
  /// The offline compiler left out some kernels, and that is no fault of
  /// theirs.
  bool LacksCode = false;
  /// The text that was checked, by file.
  TextByFile Sources;
  /// What the user should know, though it is neither a finding nor trouble.
  std::vector<std::string> Notices;
  /// The findings that a baseline holds, and that are left out.
  unsigned Known = 0;
  /// All that was read to get here: sources, settings and baselines.
  std::set<std::string> Inputs;
  /// The folders that were checked whole.
  std::vector<std::string> Folders;
  /// Where headers were sought in vain.
  std::set<std::string> Sought;
  std::set<uint64_t> CleanKernels;
  /// Of the recordings that programs come from.
  std::vector<RecordedRun> Runs;
};

llvm::StringRef nameOf(Verdict Answer);
llvm::StringRef nameOf(BuildStatus Status);

} // namespace clcheck

#endif

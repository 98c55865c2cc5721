#ifndef CLCHECK_CORE_REPORT_H
#define CLCHECK_CORE_REPORT_H

#include "Core/BuildResult.h"
#include "Core/Gap.h"
#include "Core/KernelReport.h"
#include "Core/Task.h"

namespace clcheck {

struct ProgramReport {
  std::string File;
  std::string Variant;
  std::vector<std::string> Options;
  std::string Profile;
  std::vector<BuildResult> Builds;
  std::vector<KernelReport> Kernels;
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
  /// In the same order.
  std::vector<Gap> Gaps;
  /// For --why.
  std::vector<Note> Reasons;
  std::vector<ProgramReport> Programs;
  /// Whether the contracts of their kernels are to be shown.
  bool HasContracts = false;
  /// What went wrong, so that the run ends with status 2.
  std::vector<std::string> Troubles;
  /// Why no device was found to build on, if that is so.
  std::string NotBuilt;
  /// The text that was checked, by file.
  TextByFile Sources;
  /// What the user should know, though nothing was left unchecked for it.
  std::vector<std::string> Notices;
  /// The findings that a baseline holds, and that are left out.
  unsigned Known = 0;
  /// All that was read to get here: sources, settings and baselines.
  std::set<std::string> Inputs;
  /// Where headers were sought in vain.
  std::set<std::string> Sought;
  /// Fingerprints of the code that the next check in an editor may pass over.
  std::set<uint64_t> Clean;
  /// Of the recordings that programs come from.
  std::vector<RecordedRun> Runs;
};

} // namespace clcheck

#endif

#ifndef CLCHECK_CHECK_LINTPOOL_H
#define CLCHECK_CHECK_LINTPOOL_H

#include "Check/Lint.h"
#include "Support/ChildProcess.h"
#include <map>

namespace clcheck {

/// Lints each program in a process of its own, so that a crash, a macro bomb or
/// a spent limit costs only that file. Nothing blocks: the caller waits on
/// children(), then calls advance().
class LintPool {
public:
  LintPool(llvm::ArrayRef<Program> Programs, Profile Device,
           const LintSettings &Settings, unsigned Jobs)
      : Programs(Programs), Device(std::move(Device)), Settings(Settings),
        Jobs(Jobs), Results(Programs.size()) {}

  void advance();
  /// Empty when all is done.
  llvm::SmallVector<ChildProcess *> children();

  const Profile &profile() const { return Device; }
  LintResult &resultOf(size_t Program) { return Results[Program]; }

private:
  void start(size_t Program);

  llvm::ArrayRef<Program> Programs;
  Profile Device;
  const LintSettings &Settings;
  unsigned Jobs;
  size_t Started = 0;
  std::map<size_t, std::unique_ptr<ChildProcess>> Running;
  std::vector<LintResult> Results;
};

} // namespace clcheck

#endif

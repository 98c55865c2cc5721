#ifndef CLCHECK_CHECK_LINTPOOL_H
#define CLCHECK_CHECK_LINTPOOL_H

#include "Check/Lint.h"
#include "Project/ResultCache.h"
#include "Support/ChildProcess.h"
#include <map>

namespace clcheck {

/// Lints each program in a process of its own, so that a crash, a macro bomb or
/// a spent limit costs only that file. Nothing blocks: the caller waits on
/// children(), then calls advance().
class LintPool {
public:
  LintPool(llvm::ArrayRef<Program> Programs, Profile Device,
           const LintSettings &Settings, unsigned Jobs, ResultCache *Cache)
      : Programs(Programs), Device(std::move(Device)), Settings(Settings),
        Jobs(Jobs), Cache(Cache), Results(Programs.size()),
        Cached(Programs.size()) {}

  void advance();
  /// Empty when all is done.
  llvm::SmallVector<ChildProcess *> children();

  /// For the programs that pin none.
  const Profile &profile() const { return Device; }
  const Profile &profileOf(size_t Program) const {
    return Programs[Program].Pinned ? *Programs[Program].Pinned : Device;
  }
  bool isDone(size_t Program) const {
    return Program < Started && !Running.contains(Program);
  }
  bool isCached(size_t Program) const { return Cached[Program]; }
  LintResult &resultOf(size_t Program) { return Results[Program]; }

private:
  std::string keyOf(size_t Program) const;
  void start(size_t Program);

  llvm::ArrayRef<Program> Programs;
  Profile Device;
  const LintSettings &Settings;
  unsigned Jobs;
  /// Null for none.
  ResultCache *Cache;
  size_t Started = 0;
  std::map<size_t, std::unique_ptr<ChildProcess>> Running;
  std::vector<LintResult> Results;
  std::vector<bool> Cached;
};

} // namespace clcheck

#endif

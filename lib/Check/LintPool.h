#ifndef CLCHECK_CHECK_LINTPOOL_H
#define CLCHECK_CHECK_LINTPOOL_H

#include "Check/Lint.h"
#include "Project/ResultCache.h"
#include "Support/JobPool.h"
#include "Support/Limits.h"

namespace clcheck {

/// Lints each program in a process of its own, so that a crash, a macro bomb or
/// a spent limit costs only that file. Nothing blocks: the caller waits on
/// children(), then calls advance().
class LintPool {
public:
  LintPool(llvm::ArrayRef<Program> Programs, Profile Device,
           const LintSettings &Settings, unsigned Jobs, ResultCache *Cache)
      : Programs(Programs), Device(std::move(Device)), Settings(Settings),
        Cache(Cache), Running(Jobs, LintTimeLimit), Results(Programs.size()),
        States(Programs.size()) {}

  void advance();
  /// Empty when all is done.
  llvm::SmallVector<ChildProcess *> children() { return Running.children(); }

  /// For the programs that pin none.
  const Profile &profile() const { return Device; }
  const Profile &profileOf(size_t Program) const {
    return Programs[Program].Pinned ? *Programs[Program].Pinned : Device;
  }
  bool isDone(size_t Program) const { return States[Program] != State::Open; }
  bool isCached(size_t Program) const {
    return States[Program] == State::Cached;
  }
  /// Those that passed a limit, or crashed Clang.
  llvm::ArrayRef<size_t> refused() const { return Refused; }
  LintResult &resultOf(size_t Program) { return Results[Program]; }

private:
  enum class State : uint8_t { Open, Done, Cached };

  std::string keyOf(size_t Program) const;
  void start(size_t Program);
  void finish(size_t Program, llvm::Expected<std::string> Said);

  llvm::ArrayRef<Program> Programs;
  Profile Device;
  const LintSettings &Settings;
  /// Null for none.
  ResultCache *Cache;
  size_t Started = 0;
  JobPool Running;
  std::vector<LintResult> Results;
  std::vector<State> States;
  std::vector<size_t> Refused;
};

} // namespace clcheck

#endif

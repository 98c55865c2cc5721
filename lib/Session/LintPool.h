#ifndef CLCHECK_SESSION_LINTPOOL_H
#define CLCHECK_SESSION_LINTPOOL_H

#include "Lint/Lint.h"
#include "Session/ResultCache.h"
#include "Support/JobPool.h"
#include "Support/Limits.h"

namespace clcheck {

/// Lints each program in a process of its own, so that a crash, a macro bomb or
/// a spent limit costs only that file. Nothing blocks: the caller waits on
/// children(), then calls advance().
class LintPool {
public:
  LintPool(llvm::ArrayRef<Task> Tasks, Profile Device, LintSettings Settings,
           unsigned Jobs, ResultCache *Cache)
      : Tasks(Tasks), Device(std::move(Device)), Settings(std::move(Settings)),
        Cache(Cache), Jobs(Jobs), Running(Jobs, LintTimeLimit),
        Entries(Tasks.size()) {}

  void advance();
  /// Empty when all is done.
  llvm::SmallVector<ChildProcess *> children() { return Running.children(); }

  /// For the programs that pin none.
  const Profile &profile() const { return Device; }
  const Profile &profileOf(size_t Program) const {
    return Tasks[Program].On.Pinned ? *Tasks[Program].On.Pinned : Device;
  }
  bool isDone(size_t Program) const {
    return Entries[Program].Is >= State::Done;
  }
  bool isCached(size_t Program) const {
    return Entries[Program].Is == State::Cached;
  }
  /// Those that passed a limit, or crashed Clang.
  llvm::ArrayRef<size_t> refused() const { return Refused; }
  LintResult &resultOf(size_t Program) { return Entries[Program].Result; }

private:
  enum class State : uint8_t { Open, Proving, Done, Cached };
  struct Entry {
    State Is = State::Open;
    LintResult Result;
    /// How many of its kernels have their final verdicts.
    size_t Proved = 0;
  };

  std::string keyOf(size_t Program) const;
  void start(size_t Program);
  /// The child sends its result, and then each kernel's verdicts if those are
  /// wanted. False after the last.
  bool receive(size_t Program, llvm::Expected<std::string> Said);

  llvm::ArrayRef<Task> Tasks;
  Profile Device;
  /// It gathers the clean code, for the programs that start later.
  LintSettings Settings;
  /// Null for none.
  ResultCache *Cache;
  unsigned Jobs;
  size_t Started = 0;
  JobPool Running;
  std::vector<Entry> Entries;
  std::vector<size_t> Refused;
};

} // namespace clcheck

#endif

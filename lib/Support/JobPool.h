#ifndef CLCHECK_SUPPORT_JOBPOOL_H
#define CLCHECK_SUPPORT_JOBPOOL_H

#include "Support/ChildProcess.h"
#include <functional>
#include <list>

namespace clcheck {

struct ChildJob {
  /// Runs in the child, and sends at least one message.
  std::function<void(int Socket)> Body;
  /// Gets each message, or else a phrase that says how the child ended. Returns
  /// whether another message is to come. The time limit is for them all.
  std::function<bool(llvm::Expected<std::string>)> OnMessage;
};

/// Runs each job in a child of its own, within the limits of Limits.h. Nothing
/// blocks: the caller waits on children(), then calls collect().
class JobPool {
public:
  JobPool(unsigned AtOnce, std::chrono::seconds TimeLimit)
      : AtOnce(AtOnce), TimeLimit(TimeLimit) {}

  bool hasRoom() const { return Running.size() < AtOnce; }
  void start(const ChildJob &Job);
  void collect();
  llvm::SmallVector<ChildProcess *> children();

private:
  unsigned AtOnce;
  std::chrono::seconds TimeLimit;
  std::list<
      std::pair<decltype(ChildJob::OnMessage), std::unique_ptr<ChildProcess>>>
      Running;
};

/// Waits for them all. False if the user interrupts.
bool runJobs(llvm::ArrayRef<ChildJob> Jobs, unsigned AtOnce,
             std::chrono::seconds TimeLimit);

} // namespace clcheck

#endif

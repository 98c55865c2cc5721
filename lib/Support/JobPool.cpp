#include "Support/JobPool.h"
#include "Support/Limits.h"

using namespace llvm;

namespace clcheck {

void JobPool::start(const ChildJob &Job) {
  auto Child = ChildProcess::start([&](int Socket) {
    limitResources();
    Job.Body(Socket);
  });
  if (!Child)
    return Job.OnEnd(createStringError("could not be started: " +
                                       toString(Child.takeError())));
  (*Child)->expectMessageWithin(TimeLimit);
  Running.emplace_back(Job.OnEnd, std::move(*Child));
}

void JobPool::collect() {
  Running.remove_if([](const auto &Entry) {
    const auto &[OnEnd, Child] = Entry;
    if (std::optional<std::string> Message = Child->takeMessage())
      OnEnd(std::move(*Message));
    else if (!Child->howItEnded().empty())
      OnEnd(createStringError(Child->howItEnded()));
    else
      return false;
    return true;
  });
}

SmallVector<ChildProcess *> JobPool::children() {
  SmallVector<ChildProcess *> Children;
  for (auto &[OnEnd, Child] : Running)
    Children.push_back(Child.get());
  return Children;
}

bool runJobs(ArrayRef<ChildJob> Jobs, unsigned AtOnce,
             std::chrono::seconds TimeLimit) {
  for (JobPool Pool(AtOnce, TimeLimit);; Pool.collect()) {
    while (!Jobs.empty() && Pool.hasRoom())
      Pool.start(Jobs.consume_front());
    if (Pool.children().empty())
      return true;
    if (!ChildProcess::waitForAny(Pool.children()))
      return false;
  }
}

} // namespace clcheck

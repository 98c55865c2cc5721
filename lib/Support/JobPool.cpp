#include "Support/JobPool.h"
#include "Support/Limits.h"

using namespace llvm;

namespace clcheck {

void JobPool::start(const ChildJob &Job) {
  auto Child = ChildProcess::start([&](int Socket) {
    limitResources();
    Job.Body(Socket);
  });
  if (!Child) {
    Job.OnMessage(createStringError("could not be started: " +
                                    toString(Child.takeError())));
    return;
  }
  (*Child)->expectMessageWithin(TimeLimit);
  Running.emplace_back(Job.OnMessage, std::move(*Child));
}

void JobPool::collect() {
  Running.remove_if([](const auto &Entry) {
    const auto &[OnMessage, Child] = Entry;
    while (std::optional<std::string> Message = Child->takeMessage()) {
      if (!OnMessage(std::move(*Message)))
        return true;
      Child->expectAnotherMessage();
    }
    if (Child->howItEnded().empty())
      return false;
    OnMessage(createStringError(Child->howItEnded()));
    return true;
  });
}

SmallVector<ChildProcess *> JobPool::children() {
  SmallVector<ChildProcess *> Children;
  for (auto &[OnMessage, Child] : Running)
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

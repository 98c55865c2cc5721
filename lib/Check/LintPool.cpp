#include "Check/LintPool.h"
#include "Support/Wire.h"

using namespace llvm;

namespace clcheck {

static constexpr std::chrono::seconds TimeLimit{120};

std::string LintPool::keyOf(size_t Program) const {
  return Cache->keyOfLint(Programs[Program], profileOf(Program),
                          Settings.WantsVerdicts);
}

void LintPool::start(size_t Program) {
  if (auto Known = Cache ? Cache->findLint(keyOf(Program)) : std::nullopt) {
    Results[Program] = std::move(*Known);
    Cached[Program] = true;
    return;
  }
  auto Child = ChildProcess::start([&](int Socket) {
    limitResources();
    wire::send(Socket, wire::encode(lint(Programs[Program], profileOf(Program),
                                         Settings)));
  });
  if (!Child) {
    Results[Program].Trouble =
        "lint could not be started: " + toString(Child.takeError());
    return;
  }
  (*Child)->expectMessageWithin(TimeLimit);
  Running[Program] = std::move(*Child);
}

void LintPool::advance() {
  for (auto &[Program, Child] : make_early_inc_range(Running)) {
    std::optional<std::string> Message = Child->takeMessage();
    if (Message)
      Results[Program] = wire::decode<LintResult>(*Message).value_or(
          LintResult{.Trouble = "lint sent a damaged result"});
    else if (!Child->howItEnded().empty())
      Results[Program].Trouble = "lint " + Child->howItEnded();
    else
      continue;
    if (Cache)
      Cache->storeLint(keyOf(Program), Results[Program]);
    Running.erase(size_t(Program));
  }
  while (Running.size() < Jobs && Started < Programs.size())
    start(Started++);
}

SmallVector<ChildProcess *> LintPool::children() {
  SmallVector<ChildProcess *> Children;
  for (auto &[Program, Child] : Running)
    Children.push_back(Child.get());
  return Children;
}

} // namespace clcheck

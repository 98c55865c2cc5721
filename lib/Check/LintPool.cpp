#include "Check/LintPool.h"
#include "Support/Wire.h"

using namespace llvm;

namespace clcheck {

std::string LintPool::keyOf(size_t Program) const {
  return Cache->keyOfLint(Programs[Program], profileOf(Program),
                          Settings.WantsVerdicts);
}

void LintPool::start(size_t Program) {
  if (auto Known = Cache ? Cache->findLint(keyOf(Program)) : std::nullopt) {
    Results[Program] = std::move(*Known);
    States[Program] = State::Cached;
    return;
  }
  Running.start({[&](int Socket) {
                   wire::send(Socket,
                              wire::encode(lint(Programs[Program],
                                                profileOf(Program), Settings)));
                 },
                 std::bind_front(&LintPool::finish, this, Program)});
}

void LintPool::finish(size_t Program, Expected<std::string> Said) {
  States[Program] = State::Done;
  if (!Said) {
    Results[Program].Trouble = "lint " + toString(Said.takeError());
    Refused.push_back(Program);
    return;
  }
  Results[Program] = wire::decode<LintResult>(*Said).value_or(
      LintResult{.Trouble = "lint sent a damaged result"});
  if (Cache)
    Cache->storeLint(keyOf(Program), Results[Program]);
}

void LintPool::advance() {
  Running.collect();
  while (Running.hasRoom() && Started < Programs.size())
    start(Started++);
}

} // namespace clcheck

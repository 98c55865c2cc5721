#include "Check/LintPool.h"
#include "Support/Wire.h"
#include "llvm/Support/ErrorHandling.h"
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace clcheck {

static constexpr std::chrono::seconds TimeLimit{120};
static constexpr rlim_t MemoryLimit = rlim_t(4) << 30;

void limitResources(int Socket) {
  const rlimit NoCoreFile = {0, 0};
  setrlimit(RLIMIT_CORE, &NoCoreFile);
  rlimit Memory = {};
  if (getrlimit(RLIMIT_DATA, &Memory) == 0 && Memory.rlim_cur > MemoryLimit) {
    Memory.rlim_cur = MemoryLimit;
    setrlimit(RLIMIT_DATA, &Memory);
  }
  // Encoded now, while there is memory to do it.
  static int Parent;
  static std::string LastWords;
  Parent = Socket;
  LastWords = wire::encode(LintResult{
      .Trouble = "lint ran out of memory; a macro may expand without bound"});
  install_bad_alloc_error_handler([](void *, const char *, bool) {
    uint64_t Size = LastWords.size();
    if (write(Parent, &Size, sizeof Size) > 0)
      _exit(write(Parent, LastWords.data(), Size) > 0 ? 0 : 1);
    _exit(1);
  });
  install_out_of_memory_new_handler();
}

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
    limitResources(Socket);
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

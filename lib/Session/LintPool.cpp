#include "Session/LintPool.h"
#include "Support/Wire.h"

using namespace llvm;

namespace clcheck {

std::string LintPool::keyOf(size_t Program) const {
  return Cache->keyOfLint(Tasks[Program], profileOf(Program), Settings);
}

void LintPool::start(size_t Program) {
  if (auto Known = Cache ? Cache->findLint(keyOf(Program)) : std::nullopt) {
    Entries[Program] = {State::Cached, std::move(*Known)};
    return;
  }
  auto Body = [&](int Socket) {
    // The cores that the programs leave idle go to their kernels.
    Settings.Jobs = llvm::divideCeil(Jobs, Tasks.size() - Program);
    Linted Done = lint(Tasks[Program], profileOf(Program), Settings);
    wire::send(Socket, wire::encode(Done.Result));
    if (Settings.WantsVerdicts)
      for (size_t Kernel = 0; Kernel < Done.Result.Kernels.size(); ++Kernel)
        wire::send(Socket, wire::encode(Done.Prove(
                               Kernel, Done.Result.Kernels[Kernel])));
  };
  Running.start({Body, std::bind_front(&LintPool::receive, this, Program)});
}

bool LintPool::receive(size_t Program, Expected<std::string> Said) {
  auto &[Is, Result, Proved] = Entries[Program];
  bool HasFindings = std::exchange(Is, State::Done) == State::Proving;
  if (!Said) {
    std::string Ending = toString(Said.takeError());
    // A proof that passes a limit leaves its verdicts undecided, and no more.
    if (!HasFindings) {
      Result.Trouble = "lint " + Ending;
      Refused.push_back(Program);
    }
    return false;
  }
  if (HasFindings) {
    KernelReport &Kernel = Result.Kernels[Proved++];
    Kernel = wire::decode<KernelReport>(*Said).value_or(Kernel);
  } else {
    Result = wire::decode<LintResult>(*Said).value_or(
        LintResult{.Trouble = "lint sent a damaged result"});
    Settings.Clean.insert(Result.Clean.begin(), Result.Clean.end());
    // Only an editor has a use for them after this run.
    if (!Settings.SkipsCleanKernels)
      Result.Clean = {};
  }
  if (Settings.WantsVerdicts && Proved < Result.Kernels.size())
    Is = State::Proving;
  else if (Cache)
    Cache->storeLint(keyOf(Program), Result);
  return Is == State::Proving;
}

void LintPool::advance() {
  Running.collect();
  while (Running.hasRoom() && Started < Tasks.size())
    start(Started++);
}

} // namespace clcheck

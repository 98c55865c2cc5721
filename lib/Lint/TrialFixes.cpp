#include "Lint/TrialFixes.h"
#include "Support/Paths.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {

/// Empty if the file is not as it was when the edit was made.
static std::optional<Task> mended(Task Asked, const Edit &Change) {
  Program &Source = Asked.Source;
  bool IsMain = Change.File == Source.File;
  const std::string *Known =
      IsMain ? &Source.Text : unsavedText(Source.Unsaved, Change.File);
  std::string Text =
      Known ? *Known : expectedToOptional(readSource(Change.File)).value_or("");
  if (hashOf(Text) != Change.FileHash)
    return std::nullopt;
  Text.replace(Change.Offset, Change.Length, Change.Text);
  auto Unsaved = std::make_shared<TextByFile>(Source.Unsaved ? *Source.Unsaved
                                                             : TextByFile());
  (IsMain ? Source.Text : (*Unsaved)[realPath(Change.File)]) = std::move(Text);
  Source.Unsaved = Unsaved;
  return Asked;
}

/// The new line may have moved it down.
static bool remains(const Finding &Found, const Finding &Later) {
  return Found.Message == Later.Message && Found.At.File == Later.At.File &&
         Found.At.Column == Later.At.Column &&
         Later.At.Line - Found.At.Line <= 1;
}

static bool isNoWorse(const LintResult &Before, const LintResult &After) {
  auto IsOld = [&](const Finding &Later) {
    return any_of(Before.Findings,
                  [&](const Finding &Found) { return remains(Found, Later); });
  };
  return all_of(After.Findings, IsOld) &&
         After.Gaps.size() <= Before.Gaps.size() &&
         std::ranges::equal(
             Before.Kernels, After.Kernels,
             [](const KernelReport &Old, const KernelReport &New) {
               return Old.Judged.BarrierDivergence ==
                          New.Judged.BarrierDivergence &&
                      New.Analysis >= Old.Analysis;
             });
}

static bool isOnTrial(const Finding &Found) {
  return !Found.Fixes.empty() && Found.Fixes.front().Is == Safety::OnTrial;
}

void tryFixes(const Task &Asked, std::vector<Finding> &Findings, Relint Check) {
  constexpr size_t MostTried = 8;
  if (none_of(Findings, isOnTrial))
    return;
  // A helper's barrier is every kernel's.
  Task Narrowed = Asked;
  Narrowed.Checks.Kernel.clear();
  RuleChanges Only;
  cantFail(Only.keepOnly("data-race,barrier-divergence"));
  Narrowed.Checks.Rules.apply(Only);
  LintResult Before = Check(Narrowed);

  size_t Tried = 0;
  for (Finding &Found : Findings) {
    if (!isOnTrial(Found) || Tried++ >= MostTried)
      continue;
    Fix Offered = Found.Fixes.front();
    std::optional<Task> Changed = mended(Narrowed, Offered.Edits.front());
    if (!Changed)
      continue;
    LintResult After = Check(*Changed);
    auto IsMended = [&](const Finding &Race) {
      return isOnTrial(Race) &&
             none_of(After.Findings, std::bind_front(remains, std::cref(Race)));
    };
    if (!IsMended(Found) || !isNoWorse(Before, After))
      continue;
    Offered.Is = Safety::Safe;
    for (Finding &Race : Findings)
      if (IsMended(Race))
        Race.Fixes = {Offered};
  }
}

} // namespace clcheck

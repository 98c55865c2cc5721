#include "Session/Suppressions.h"
#include "Core/Rule.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {

static std::vector<StringRef> rulesNamed(const std::string &Name) {
  std::vector<StringRef> Rules;
  for (const RuleInfo &Info : allRules())
    if (nameOf(Info.Group) == Name || matchesGlob(Info.Name, Name))
      Rules.push_back(Info.Name);
  return Rules;
}

/// Whether this run would have shown what the name was written against.
static bool isPutToTest(const std::string &Name, const RuleSelection &Selected,
                        bool WasBuilt) {
  std::vector<StringRef> Rules = rulesNamed(Name);
  // Any other unknown name is clang-tidy's, in a header shared with the host.
  if (Rules.empty())
    return !Name.starts_with('-') &&
           !closestName(Name, ruleAndGroupNames()).empty();
  RuleSelection Defaults;
  return all_of(Rules, [&](StringRef Rule) {
    return Rule == BuildWarningRule && !WasBuilt
               ? Name == "*"
               : Selected.contains(Rule) ||
                     (Rules.size() > 1 && !Defaults.contains(Rule) &&
                      Name != nameOf(RuleGroup::Performance));
  });
}

/// Whether one of a comment's names hides a finding. A name with '-' takes back
/// what those before it have named.
static bool hides(const Suppression &Comment, size_t Index,
                  const Finding &Found) {
  auto IsInside = [&](const Location &At) {
    return At.Line && Comment.Covers.contains(At);
  };
  auto Exempts = [&](const std::string &Name) {
    return Name.starts_with('-') &&
           is_contained(rulesNamed(Name.substr(1)), Found.Rule);
  };
  return Found.Level == Severity::Warning &&
         (IsInside(Found.At) || any_of(Found.Anchors, IsInside)) &&
         is_contained(rulesNamed(Comment.Names[Index]), Found.Rule) &&
         none_of(drop_begin(Comment.Names, Index), Exempts);
}

std::vector<Finding> Suppressions::filter(const CheckedProgram &Checked) {
  const LintResult &Linted = Checked.Linted;
  const Policy &Checks = Checked.Asked.Checks;
  // What a comment hides may lie in a gap.
  bool IsComplete = Linted.Trouble.empty() && Checks.Kernel.empty() &&
                    all_of(Linted.Kernels, [](const KernelReport &Kernel) {
                      return Kernel.Analysis == Coverage::Complete;
                    });
  std::set<const Finding *> Hidden;
  for (const Suppression &Comment : Linted.Suppressions) {
    Usage &Used = Seen[Comment.At.place()];
    Used.Comment = Comment;
    Used.IsNeeded.resize(Comment.Names.size());
    Used.IsWatched |= Checks.Rules.contains(UnusedSuppressionRule);
    for (auto [Index, Name] : enumerate(Comment.Names)) {
      if (!IsComplete ||
          !isPutToTest(Name, Checks.Rules, !Checked.Builds.empty()))
        Used.IsNeeded[Index] = true;
      for (const Finding &Found : Linted.Findings) {
        if (!hides(Comment, Index, Found))
          continue;
        Used.IsNeeded[Index] = true;
        Hidden.insert(&Found);
      }
    }
  }
  std::vector<Finding> Shown;
  copy_if(Linted.Findings, std::back_inserter(Shown),
          [&](const Finding &Found) { return !Hidden.contains(&Found); });
  return Shown;
}

std::vector<Finding> Suppressions::complaints() const {
  std::vector<Finding> Findings;
  Reporter Report(UnusedSuppressionRule, Findings);
  for (const auto &[Place, Used] : Seen) {
    const Suppression &Comment = Used.Comment;
    if (Comment.Covers.First == 0) {
      Report.warn(Comment.At,
                  "this hides nothing: NOLINTBEGIN and NOLINTEND must "
                  "come in pairs, with the same names, in one file");
      continue;
    }
    std::vector<std::string> Stale;
    std::string Hint;
    for (auto [Index, Name] : enumerate(Comment.Names)) {
      if (Used.IsNeeded[Index] || !Used.IsWatched)
        continue;
      Stale.push_back(Name == "*" ? "any rule" : "'" + Name + "'");
      if (rulesNamed(Name).empty())
        Hint = didYouMean(Name, ruleAndGroupNames());
    }
    if (!Stale.empty())
      Report.warn(Comment.At, "this comment hides no finding of {0}{1}",
                  listed(Stale), Hint);
  }
  return Findings;
}

} // namespace clcheck

#include "Init/Conditions.h"
#include "Support/Text.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace clcheck {

using Tokens = ArrayRef<std::string>;

static constexpr size_t MostWays = 6;

static std::vector<Way> both(ArrayRef<Way> First, ArrayRef<Way> Second) {
  std::vector<Way> All;
  for (const Way &Before : First)
    for (const Way &After : Second)
      if (All.size() < MostWays)
        append_range(All.emplace_back(Before), After);
  return All;
}

/// Where Operator stands outside all parentheses; or else the end.
static size_t findOutside(Tokens Condition, StringRef Operator) {
  int Depth = 0;
  for (auto [Index, Next] : enumerate(Condition)) {
    Depth += (Next == "(") - (Next == ")");
    if (Depth == 0 && Next == Operator)
      return Index;
  }
  return Condition.size();
}

static Way solveComparison(StringRef Name, StringRef Operator,
                           const std::string &Other, bool Holds) {
  if (Operator == "==" || Operator == "!=") {
    if ((Operator == "==") == Holds)
      return {{Name.str(), Other}};
    return {{Name.str(),
             Other == "0" ? std::optional<std::string>("1") : std::nullopt}};
  }
  int64_t Limit = 0;
  if (StringRef(Other).getAsInteger(0, Limit) ||
      !is_contained({"<", "<=", ">", ">="}, Operator))
    return {};
  bool IsAbove = Operator.starts_with(">") == Holds;
  bool MayEqual = Operator.ends_with("=") == Holds;
  return {{Name.str(),
           std::to_string(MayEqual ? Limit : Limit + (IsAbove ? 1 : -1))}};
}

static std::vector<Way> solve(Tokens Condition, bool Holds) {
  for (StringRef Operator : {"||", "&&"}) {
    size_t At = findOutside(Condition, Operator);
    if (At == Condition.size())
      continue;
    std::vector<Way> Left = solve(Condition.take_front(At), Holds);
    std::vector<Way> Right = solve(Condition.drop_front(At + 1), Holds);
    if ((Operator == "&&") == Holds)
      return both(Left, Right);
    append_range(Left, Right);
    return Left;
  }
  if (Condition.empty())
    return {};
  if (Condition.front() == "!")
    return solve(Condition.drop_front(), !Holds);
  if (Condition.front() == "(" &&
      findOutside(Condition, ")") + 1 == Condition.size())
    return solve(Condition.drop_front().drop_back(), Holds);
  if (Condition.size() == 1 && !isIdentifier(Condition.front()))
    return (Condition.front() != "0") == Holds ? std::vector<Way>(1)
                                               : std::vector<Way>();
  bool IsSwitch = Condition.front() == "defined";
  SmallVector<std::string> Words(Condition.drop_front(IsSwitch));
  erase_if(Words, [](StringRef Next) { return Next == "(" || Next == ")"; });
  if (Words.empty() || !isIdentifier(Words[0]))
    return {Way()};
  if (Words.size() == 1)
    return {{{Words[0], Holds ? std::optional<std::string>("1") : std::nullopt,
              IsSwitch}}};
  return {Words.size() == 3
              ? solveComparison(Words[0], Words[1], Words[2], Holds)
              : Way()};
}

static std::vector<Way> waysInto(const Outline &File,
                                 std::optional<size_t> Branch, unsigned Depth);

/// A macro that the file sets itself is reached through its own conditions.
static std::vector<Way> throughDefinitions(const Outline &File,
                                           const Way &Wanted, size_t Before,
                                           unsigned Depth) {
  constexpr unsigned MaxDepth = 3;
  std::vector<Way> All(1);
  for (const Assignment &Next : Wanted) {
    std::vector<Way> Own;
    for (const Outline::Definition &Defined : File.Definitions)
      if (Next.Value && Depth < MaxDepth && Defined.IsMacro &&
          Defined.Name == Next.Name && Defined.Offset < Before)
        append_range(
            Own, Defined.Alias.empty() || Next.IsSwitch
                     ? waysInto(File, File.branchAt(Defined.Offset), Depth + 1)
                     : std::vector<Way>{{{Defined.Alias, Next.Value}}});
    // That is, unless it only supplies a default.
    erase_if(Own, [&](const Way &Through) {
      return any_of(Through, [&](const Assignment &Step) {
        return Step.Name == Next.Name;
      });
    });
    All = both(All, Own.empty() ? std::vector<Way>{{Next}} : Own);
  }
  return All;
}

static std::vector<Way> waysInto(const Outline &File,
                                 std::optional<size_t> Branch, unsigned Depth) {
  if (!Branch)
    return {Way()};
  const Outline::Branch &Own = File.Branches[*Branch];
  std::vector<Way> All = waysInto(File, Own.Parent, Depth);
  for (std::optional<size_t> Earlier = Own.Earlier; Earlier;
       Earlier = File.Branches[*Earlier].Earlier)
    All = both(
        All,
        ArrayRef(solve(File.Branches[*Earlier].Condition, false)).take_front());
  std::vector<Way> Direct;
  for (const Way &Next : solve(Own.Condition, true))
    append_range(Direct, throughDefinitions(File, Next, Own.Begin, Depth));
  return both(All, Direct);
}

std::vector<Way> waysInto(const Outline &File, size_t Branch) {
  return waysInto(File, Branch, 0);
}

std::vector<Way> waysAround(const Outline &File, size_t Branch) {
  std::vector<Way> All = solve(File.Branches[Branch].Condition, false);
  // An include guard is no choice of the host's.
  erase_if(All, [&](const Way &Next) {
    return any_of(File.Definitions, [&](const Outline::Definition &Defined) {
      return Next.size() == 1 && Defined.Name == Next[0].Name &&
             File.branchAt(Defined.Offset) == Branch;
    });
  });
  for (std::optional<size_t> Earlier = File.Branches[Branch].Earlier; Earlier;
       Earlier = File.Branches[*Earlier].Earlier) {
    std::vector<Way> Into = waysInto(File, *Earlier);
    All.insert(All.begin(), Into.begin(), Into.end());
  }
  return All;
}

} // namespace clcheck

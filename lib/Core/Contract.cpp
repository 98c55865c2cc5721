#include "Core/Contract.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

namespace {
struct Guarantee {
  bool Contract::*IsGiven;
  StringLiteral Rule, Fault;
};
} // namespace

static constexpr Guarantee Guarantees[] = {
    {&Contract::HasNoRace, "data-race", "race"},
    {&Contract::HasNoDivergence, "barrier-divergence", "divergent barrier"},
    {&Contract::HasNoOverrun, "out-of-bounds", "overrun"}};

std::vector<std::string> Contract::proves() const {
  std::vector<std::string> Rules;
  for (const Guarantee &Next : Guarantees)
    if (this->*Next.IsGiven)
      Rules.emplace_back(Next.Rule);
  return Rules;
}

std::string Contract::promise() const {
  SmallVector<StringRef, 3> Faults;
  for (const Guarantee &Next : Guarantees)
    if (this->*Next.IsGiven)
      Faults.push_back(Next.Fault);
  if (Faults.empty())
    return "";
  return formatv("has no {0}{1}{2}{3}", join(drop_end(Faults), ", "),
                 Faults.size() > 1 ? " or " : "", Faults.back(),
                 Assumes.empty() ? "" : " if");
}

std::vector<std::string> Contract::lines() const {
  constexpr size_t Width = 72;
  std::vector<std::string> Lines;
  auto StandsAlone = [](const Clause &Next) {
    return StringRef(Next.Text).contains("||");
  };
  for (auto [Index, Next] : enumerate(Assumes))
    if (Index && Assumes[Index - 1].About == Next.About && !StandsAlone(Next) &&
        !StandsAlone(Assumes[Index - 1]) &&
        Lines.back().size() + Next.Text.size() < Width)
      Lines.back() += " && " + Next.Text;
    else
      Lines.push_back(Next.Text);
  return Lines;
}

std::vector<std::string> Contract::facts() const {
  std::vector<std::string> Facts = lines();
  for (std::string &Line : Facts)
    Line = formatv("assume=\"{0}\"", Line);
  return Facts;
}

} // namespace clcheck

#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Proof/RedundantBarriers.h"
#include "Analysis/Witness/LimitSuspects.h"
#include "Analysis/Witness/Suspects.h"
#include "Frontend/IR/Flatten.h"

using namespace llvm;

namespace clcheck {

const SearchResult &KernelFacts::searched() {
  if (!Searched)
    Searched = searchWitnesses(Model, findSuspects(Model));
  return *Searched;
}

const SearchResult &KernelFacts::searchedLimits() {
  if (!SearchedLimits)
    SearchedLimits = searchWitnesses(Model, findLimitSuspects(Model));
  return *SearchedLimits;
}

std::vector<const Witness *>
KernelFacts::faults(std::initializer_list<FaultKind> Kinds) {
  Asked.insert(Kinds);
  bool AreLimits = *Kinds.begin() >= FaultKind::Misaligned;
  std::vector<const Witness *> Chosen;
  for (const Witness &Found :
       (AreLimits ? searchedLimits() : searched()).Faults)
    if (is_contained(Kinds, Found.Seen.Key.Kind))
      Chosen.push_back(&Found);
  return Chosen;
}

std::vector<const Witness *> KernelFacts::badOperands(OperandRole Role) {
  std::vector<const Witness *> Chosen = faults({FaultKind::BadOperand});
  erase_if(Chosen, [&](const Witness *Shown) {
    return markedOperandOf(*Shown->Seen.Key.At)->Role != Role;
  });
  return Chosen;
}

std::vector<const CallBase *> KernelFacts::redundantBarriers() {
  return findRedundantBarriers(Model, Proofs);
}

static std::optional<Property> violatedBy(const Witness &Shown) {
  const FaultKey &Key = Shown.Seen.Key;
  if (Key.isRace())
    return Property::RaceFree;
  if (Key.Kind == FaultKind::Divergence ||
      Key.Kind == FaultKind::UnequalArguments)
    return Property::Convergent;
  if (Key.Kind == FaultKind::OutOfBounds)
    return Property::InBounds;
  return std::nullopt;
}

bool KernelFacts::hasFault(Property Wanted) {
  return any_of(searched().Faults, [&](const Witness &Shown) {
    return violatedBy(Shown) == Wanted;
  });
}

std::optional<Verdict> KernelFacts::verdictOfSearch(Property Wanted) {
  if (hasFault(Wanted))
    return Verdict::Fault;
  // A launch that fails, sensible or not, saves asking the solver.
  if (any_of(searched().Excused,
             [&](const Witness &Shown) { return violatedBy(Shown) == Wanted; }))
    return Verdict::Undecided;
  return std::nullopt;
}

bool KernelFacts::prove(Property Wanted) {
  return Proofs.obstacles(Wanted, Prover::Effort::FirstObstacle).empty();
}

Verdict KernelFacts::verdict(Property Wanted) {
  if (std::optional<Verdict> Known = verdictOfSearch(Wanted))
    return *Known;
  return prove(Wanted) ? Verdict::Proved : Verdict::Undecided;
}

std::vector<Obstacle> KernelFacts::obstacles(Property Wanted) {
  if (hasFault(Wanted))
    return {};
  return Proofs.obstacles(Wanted, Prover::Effort::AllObstacles);
}

static std::string whyNotFollowed(const CallBase &Call) {
  if (Call.isInlineAsm())
    return "inline assembly is not followed";
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return "a call through a pointer or a block is not followed";
  StringRef Name = builtinOf(Call).Name;
  // Clang moves the body of a kernel into a function of this name.
  Name.consume_front("__clang_ocl_kern_imp_");
  if (Callee->hasFnAttribute(ExternalAttribute))
    return formatv("'{0}' is not followed, since it has no definition here",
                   Name);
  if (Callee->isDeclaration())
    return formatv("what the built-in '{0}' does is not modelled", Name);
  if (staysForSize(Call))
    return formatv("'{0}' is not followed, since the kernel would pass {1:N} "
                   "instructions",
                   Name, MaxInstructions);
  return formatv("'{0}' is not followed, since it is recursive", Name);
}

static Gap gapOf(const OpenSuspect &Open, const Narrator &Words) {
  auto At = [](Location Place, const Twine &Reason) {
    return Gap{Gap::Kind::Partial, std::move(Place), Reason.str()};
  };
  switch (Open.Because) {
  case OpenSuspect::Cause::Budget:
    return At(Words.locate(*Open.At),
              "the search ran out of steps before it had settled this");
  case OpenSuspect::Cause::UnknownCondition: {
    Phrase Test = Words.condition(*Open.At);
    return At(Test.At, "the value of " + Test.quoted("condition") +
                           " is not computed, so what depends on it is not "
                           "followed");
  }
  case OpenSuspect::Cause::UnknownAddress: {
    Phrase Element = Words.access(*Open.At);
    return At(Element.At, "the address of " + Element.quoted("access") +
                              " is not computed");
  }
  case OpenSuspect::Cause::NoLaunch:
    return At(Words.locate(*Open.At),
              "no launch was found that meets its assumptions");
  }
  llvm_unreachable("unknown cause");
}

std::vector<Gap> KernelFacts::gaps() const {
  std::vector<Gap> Found;
  for (const CallBase *Call : Model.Memory.opaqueCalls())
    if (std::string Reason = whyNotFollowed(*Call); none_of(
            Found, [&](const Gap &Known) { return Known.Reason == Reason; }))
      Found.push_back({Gap::Kind::Partial, Words.locate(*Call), Reason});
  // One gap tells of each cause. The simulator stops at a call that is not
  // followed, which would pass for a spent budget.
  std::set<OpenSuspect::Cause> Told;
  if (!Found.empty())
    Told.insert(OpenSuspect::Cause::Budget);
  for (const std::optional<SearchResult> *Done : {&Searched, &SearchedLimits}) {
    if (!*Done)
      continue;
    for (const OpenSuspect &Open : (*Done)->Open)
      if (Asked.contains(Open.Kind) &&
          none_of((*Done)->Faults,
                  [&](const Witness &Shown) {
                    return is_contained(
                        {Shown.Seen.Key.At, Shown.Seen.Key.Other}, Open.At);
                  }) &&
          Told.insert(Open.Because).second)
        Found.push_back(gapOf(Open, Words));
  }
  return Found;
}

} // namespace clcheck

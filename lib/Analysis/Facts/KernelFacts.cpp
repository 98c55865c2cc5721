#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Facts/OclgrindLaunch.h"
#include "Analysis/Facts/Reasons.h"
#include "Analysis/Proof/RedundantBarriers.h"
#include "Frontend/IR/Flatten.h"

using namespace llvm;

namespace clcheck {

/// Under "gid < n", the edge of the work lies inside a range that is larger.
static std::vector<Extent> innerItems(const KernelModel &Model, Prover &Proofs,
                                      const Watch &Suspects) {
  constexpr uint64_t AlwaysRunWhole = 512;
  const std::optional<Extent> &Range = Model.Kernel.Facts.GlobalSize;
  if (!Range || volume(*Range) <= AlwaysRunWhole)
    return {};
  std::vector<const Access *> MayOverrun;
  std::vector<const Access *> MayRace;
  for (const Access &Made : Model.Memory.all()) {
    if (!Made.IsResolved || Made.Coordinate || Model.Data.on(*Made.Pointer))
      continue;
    if (Suspects.Bounds[Made.Id] &&
        all_of(Made.Objects, std::mem_fn(&MemoryObject::hasLength)))
      MayOverrun.push_back(&Made);
    if (Made.writes() && any_of(Made.Objects, [&](const MemoryObject *Object) {
          return Suspects.Races[Object->Id];
        }))
      MayRace.push_back(&Made);
  }
  return Proofs.innerItems(MayOverrun, MayRace);
}

/// Local arrays show which groups the whole kernel is written for.
static bool takesGroupFromArrays(const KernelModel &Model) {
  return !Model.Kernel.Facts.LocalSize &&
         any_of(Model.Memory.objects(), [](const MemoryObject &Object) {
           return Object.Space == AddressSpace::Local && Object.Size;
         });
}

std::optional<Extent> KernelFacts::knownGroup() {
  return takesGroupFromArrays(Model) ? searched(Part::Groups).LikeliestGroup
                                     : std::nullopt;
}

/// All parts take part whichever is asked about, so that the choice of rules
/// changes no result.
void KernelFacts::screenParts() {
  for (Part Next : {Part::Groups, Part::Buffers, Part::Private, Part::Operands})
    Suspects.emplace(Next, findSuspects(Model, Next));
  // A stated range is run in few launches, and each part picks its own groups.
  if (Model.Kernel.Facts.GlobalSize)
    return;
  SuspectsByPart Alike = partsToScreen(Model, Suspects);
  if (Alike.empty())
    return;
  bool FindsGroup = Alike.contains(Part::Groups);
  std::map<Part, SearchResult> Settled =
      screen(Model, Alike, FindsGroup ? std::nullopt : knownGroup());
  // Failures there may show that other groups were meant.
  if (!FindsGroup || !takesGroupFromArrays(Model) ||
      Settled.contains(Part::Groups))
    Searched.merge(Settled);
}

const SearchResult &KernelFacts::searched(Part Wanted) {
  if (Suspects.empty())
    screenParts();
  if (auto Done = Searched.find(Wanted); Done != Searched.end())
    return Done->second;
  Watch Watched = Suspects.at(Wanted);
  std::optional<Extent> Group;
  if (Wanted != Part::Groups && !Watched.isEmpty())
    Group = knownGroup();
  if (Wanted == Part::Buffers)
    Watched.InnerItems = innerItems(Model, Proofs, Watched);
  return Searched[Wanted] = searchWitnesses(Model, Watched, Group);
}

/// Such a fault can be ruled out without a look at the rest of its part.
static bool lacksSuspects(const KernelModel &Model, FaultKind Kind) {
  if (Kind == FaultKind::UnfinishedCopy)
    return none_of(Model.Memory.all(), std::mem_fn(&Access::IsCopy));
  return (Kind == FaultKind::Divergence ||
          Kind == FaultKind::UnequalArguments) &&
         all_of(Model.Memory.collectives(), [&](const CallBase *Call) {
           return isConvergent(Model, *Call);
         });
}

std::vector<const Witness *>
KernelFacts::faults(std::initializer_list<FaultKind> Kinds) {
  Asked.insert(Kinds);
  std::vector<const Witness *> Chosen;
  if (lacksSuspects(Model, *Kinds.begin()))
    return Chosen;
  for (Part Next : partsWith(*Kinds.begin()))
    for (const Witness &Found : searched(Next).Faults)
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

Reproducer KernelFacts::reproducerOf(const Witness &Shown) const {
  for (const auto &[Holder, Done] : Searched)
    if (WantsReproducers &&
        is_contained(make_pointer_range(Done.Faults), &Shown))
      return oclgrindLaunchOf(Model, Suspects.at(Holder), Shown);
  return {};
}

std::vector<const CallBase *> KernelFacts::redundantBarriers() {
  return findRedundantBarriers(Model, Proofs);
}

/// The kinds of fault that violate a property. They lie in the same parts.
static SmallVector<FaultKind, 2> violationsOf(Property Wanted) {
  switch (Wanted) {
  case Property::RaceFree:
    return {FaultKind::RaceInGroup, FaultKind::RaceBetweenGroups};
  case Property::Convergent:
    return {FaultKind::Divergence, FaultKind::UnequalArguments};
  case Property::InBounds:
    return {FaultKind::OutOfBounds};
  }
  llvm_unreachable("unknown property");
}

std::optional<Verdict> KernelFacts::verdictOfSearch(Property Wanted) {
  SmallVector<FaultKind, 2> Kinds = violationsOf(Wanted);
  auto Violates = [&](const Witness &Shown) {
    return is_contained(Kinds, Shown.Seen.Key.Kind);
  };
  std::optional<Verdict> Known;
  for (Part Next : partsWith(Kinds.front())) {
    if (any_of(searched(Next).Faults, Violates))
      return Verdict::Fault;
    // A launch that fails, sensible or not, saves asking the solver.
    for (const Excuse &Given : searched(Next).Excused)
      if (Violates(Given.Failing) && Given.Failing.Run.FreeTests.empty())
        Known = Verdict::Undecided;
  }
  return Known;
}

bool KernelFacts::prove(Property Wanted) {
  return Proofs.prove(Wanted, Prover::Goal::FirstObstacle).Obstacles.empty();
}

Verdict KernelFacts::verdict(Property Wanted) {
  if (std::optional<Verdict> Known = verdictOfSearch(Wanted))
    return *Known;
  return prove(Wanted) ? Verdict::Proved : Verdict::Undecided;
}

std::vector<Obstacle> KernelFacts::obstacles(Property Wanted) {
  if (verdictOfSearch(Wanted) == Verdict::Fault)
    return {};
  return Proofs.prove(Wanted, Prover::Goal::AllObstacles).Obstacles;
}

const Contract &KernelFacts::contract() {
  if (Offered)
    return *Offered;
  SmallVector<Property, 3> Wanted = {Property::RaceFree, Property::Convergent,
                                     Property::InBounds};
  erase_if(Wanted, [&](Property Next) {
    return verdictOfSearch(Next) == Verdict::Fault;
  });
  return Offered.emplace(contractFor(Wanted));
}

void KernelFacts::noteBrokenCondition(Finding &Found, Property Violated,
                                      const MemoryObject &Object) {
  auto [Entry, IsNew] = Broken.try_emplace(Violated);
  if (IsNew)
    Entry->second = brokenClauses(Model, Violated);
  // A length is about its own buffer alone, and says most.
  for (const Clause &Next : reverse(Entry->second)) {
    if (Next.About == Clause::Topic::Length &&
        !(Object.Declared &&
          StringRef(Next.Text).contains("len(" + Object.Declared->Name + ")")))
      continue;
    Found.note(Model.Kernel.At, "the launch breaks the kernel's condition {0}",
               Next.Text);
    return;
  }
}

static std::string whyNotFollowed(const CallBase &Call) {
  if (Call.isInlineAsm())
    return "inline assembly is not followed";
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return "a call through a pointer or a block is not followed";
  StringRef Name = builtinOf(Call).Name;
  Name.consume_front(KernelBodyPrefix);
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

std::vector<Gap> KernelFacts::gaps() const {
  std::vector<Gap> Found;
  for (const CallBase *Call : Model.Memory.opaqueCalls())
    if (std::string Reason = whyNotFollowed(*Call); none_of(
            Found, [&](const Gap &Known) { return Known.Reason == Reason; }))
      Found.push_back({Gap::Kind::Partial, Words.locate(*Call), Reason});
  // One gap tells of each cause.
  std::set<OpenSuspect::Cause> Told;
  for (const SearchResult &Done : make_second_range(Searched)) {
    for (const OpenSuspect &Open : Done.Open) {
      if (!Asked.contains(Open.Kind) || Done.reports(*Open.At) ||
          Open.Because == OpenSuspect::Cause::Unreached ||
          !Told.insert(Open.Because).second)
        continue;
      Note Reason = whyOpen(Open, Words);
      Found.push_back({Gap::Kind::Partial, Reason.At, Reason.Message});
    }
  }
  return Found;
}

std::vector<Note> KernelFacts::reasons() {
  std::vector<Note> Found;
  for (FaultKind Kind : Asked)
    for (Part Next : partsWith(Kind)) {
      const SearchResult &Done = searched(Next);
      append_range(Found,
                   explainSuspects(Model, Kind, Next, Suspects.at(Next), Done));
    }
  return Found;
}

} // namespace clcheck

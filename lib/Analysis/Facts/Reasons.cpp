#include "Analysis/Facts/Reasons.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {

Note whyOpen(const OpenSuspect &Open, const Narrator &Words) {
  switch (Open.Because) {
  case OpenSuspect::Cause::Budget:
    return {Words.locate(*Open.At),
            "the search ran out of steps before it had settled this"};
  case OpenSuspect::Cause::UnknownCondition: {
    Phrase Test = Words.condition(*Open.At);
    return {Test.At, "the value of " + Test.quoted("condition") +
                         " is not computed, so what depends on it is not "
                         "followed"};
  }
  case OpenSuspect::Cause::UnknownAddress: {
    Phrase Element = Words.access(*Open.At);
    return {Element.At,
            "the address of " + Element.quoted("access") + " is not computed"};
  }
  case OpenSuspect::Cause::NoLaunch:
    return {Words.locate(*Open.At),
            "no launch was found that meets its assumptions"};
  case OpenSuspect::Cause::Unreached:
    return {Words.locate(*Open.At), "no launch was found that gets here"};
  }
  llvm_unreachable("unknown cause");
}

static StringRef nameOf(FaultKind Kind) {
  switch (Kind) {
  case FaultKind::Divergence:
    return "divergence";
  case FaultKind::UnequalArguments:
    return "a difference of arguments";
  case FaultKind::OutOfBounds:
    return "an overrun";
  case FaultKind::RaceInGroup:
    return "a race";
  case FaultKind::RaceBetweenGroups:
    return "a race between groups";
  case FaultKind::UnsetRead:
    return "an unset read";
  case FaultKind::UnfinishedCopy:
    return "an unfinished copy";
  case FaultKind::Misaligned:
    return "a misaligned access";
  case FaultKind::BadOperand:
    return "a bad operand";
  case FaultKind::ProductOverflow:
    return "an overflow";
  }
  llvm_unreachable("unknown kind of fault");
}

namespace {

class Explainer {
public:
  Explainer(const KernelModel &Model, FaultKind Kind, Part Wanted,
            const Watch &Watched, const SearchResult &Done)
      : Model(Model), Words(Model), Kind(Kind), Wanted(Wanted), Done(Done),
        Watched(Watched) {}

  std::vector<Note> run();

private:
  void say(Location At, const Twine &Subject, const Twine &Outcome) {
    Said.push_back({std::move(At),
                    (nameOf(Kind) + " " + Subject + " is " + Outcome).str()});
  }
  void sayAt(const Instruction &Step, const Twine &Outcome) {
    Phrase Text = Model.Memory.madeBy(Step).empty() ? Words.operation(Step)
                                                    : Words.access(Step);
    say(Text.At, "at " + Text.quoted("place"), Outcome);
  }
  /// Whether it is a fault, or has been spoken of as excused or open.
  bool isSettled(const Instruction &Step) const;
  std::string byRunning() const {
    return formatv("cleared by simulation: it is not seen in {0}",
                   counted(Done.Launches, "trial"));
  }
  void explainExcuse(const Excuse &Given);
  void explainBounds(const Access &Made);
  void explainObject(const MemoryObject &Object);

  const KernelModel &Model;
  Narrator Words;
  FaultKind Kind;
  Part Wanted;
  const SearchResult &Done;
  const Watch &Watched;
  std::vector<Note> Said;
};

} // namespace

bool Explainer::isSettled(const Instruction &Step) const {
  auto Covers = [&](const Witness &Shown) {
    const FaultKey &Key = Shown.Seen.Key;
    return Key.involves(Step) &&
           (Key.Kind == Kind ||
            (Key.isRace() && Kind == FaultKind::RaceInGroup));
  };
  return any_of(Done.Faults, Covers) ||
         any_of(Done.Excused,
                [&](const Excuse &Given) { return Covers(Given.Failing); }) ||
         any_of(Done.Open, [&](const OpenSuspect &Open) {
           return Open.Kind == Kind && Open.At == &Step;
         });
}

void Explainer::explainExcuse(const Excuse &Given) {
  const Witness &Failing = Given.Failing;
  std::string Avoided = Given.Condition.str();
  if (Given.Passing) {
    Witness Passing{Failing.Seen, *Given.Passing, Failing.Inputs};
    Passing.Seen.Counters.clear();
    Avoided = "not " + Words.circumstances(Passing);
    if (Passing.Run.Data != Failing.Run.Data)
      Avoided += ", where the buffers hold other values";
    else if (StringRef(Words.circumstances(Failing))
                 .starts_with(Words.circumstances(Passing)))
      Avoided += ", where other arguments differ";
  }
  sayAt(*Failing.Seen.Key.At, "excused: it happens " +
                                  Words.circumstances(Failing) + ", but " +
                                  Avoided);
}

void Explainer::explainBounds(const Access &Made) {
  if (partOf(Made) != Wanted || Made.Coordinate || isSettled(*Made.At) ||
      (Made.Objects.size() == 1 && Made.Pointer == Made.Objects[0]->Base &&
       Made.Objects[0]->Size))
    return;
  if (Watched.Bounds[Made.Id])
    sayAt(*Made.At, byRunning());
  else if (mayLeaveArray(Model, Made))
    sayAt(*Made.At, "excused: the caller must see to it that the indices and "
                    "limits in memory are in range");
  else if (!Made.IsResolved)
    sayAt(*Made.At, "excused: the pointer comes from memory, so what it points "
                    "to is the caller's");
  else if (any_of(Made.Objects, std::mem_fn(&MemoryObject::hasLength)))
    sayAt(*Made.At, "cleared by the range of its index");
  else
    sayAt(*Made.At,
          "excused: the caller must pass a buffer that is long enough");
}

void Explainer::explainObject(const MemoryObject &Object) {
  ArrayRef<const Access *> All = Model.Memory.to(Object);
  if (partOf(Object) != Wanted || !Object.Declared || All.empty() ||
      any_of(All, [&](const Access *Made) { return isSettled(*Made->At); }))
    return;
  std::string Subject = "on " + Words.object(Object);
  if ((Kind == FaultKind::UnsetRead ? Watched.UnsetReads
                                    : Watched.Races)[Object.Id])
    say(Object.Declared->At, Subject, byRunning());
  else if (Kind == FaultKind::RaceInGroup && Object.isShared())
    say(Object.Declared->At, Subject, "cleared: " + whyRaceFree(Model, Object));
}

std::vector<Note> Explainer::run() {
  SmallPtrSet<const Instruction *, 8> Told;
  for (const Excuse &Given : Done.Excused)
    if (const FaultKey &Key = Given.Failing.Seen.Key;
        Key.Kind == Kind && !Done.reports(*Key.At) &&
        Told.insert(Key.At).second)
      explainExcuse(Given);
  for (const OpenSuspect &Open : Done.Open)
    if (Open.Kind == Kind && !Done.reports(*Open.At)) {
      Note Reason = whyOpen(Open, Words);
      say(Reason.At, "here", "given up: " + Reason.Message);
    }

  if (Kind == FaultKind::Divergence)
    for (const CallBase *Call : Model.Memory.collectives())
      if (!isSettled(*Call))
        sayAt(*Call, isConvergent(Model, *Call)
                         ? "cleared: nothing that leads here differs between "
                           "the work-items"
                         : byRunning());
  if (Kind == FaultKind::OutOfBounds)
    for (const Access &Made : Model.Memory.all())
      explainBounds(Made);
  if (Kind == FaultKind::RaceInGroup || Kind == FaultKind::UnsetRead)
    for (const MemoryObject &Object : Model.Memory.objects())
      explainObject(Object);
  return std::move(Said);
}

std::vector<Note> explainSuspects(const KernelModel &Model, FaultKind Kind,
                                  Part Wanted, const Watch &Watched,
                                  const SearchResult &Done) {
  return Explainer(Model, Kind, Wanted, Watched, Done).run();
}

} // namespace clcheck

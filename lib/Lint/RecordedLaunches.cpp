#include "Lint/RecordedLaunches.h"
#include "Support/Wire.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace clcheck {

using Kind = RecordedArgument::Kind;

namespace {

/// Makes a function use other values for some of its arguments, while it lives.
class Substitution {
public:
  explicit Substitution(Function &Body) : Body(Body) {}
  Substitution(const Substitution &) = delete;
  Substitution &operator=(const Substitution &) = delete;
  ~Substitution() {
    for (auto [Operand, Passed] : Changed)
      Operand->set(Passed);
    for (Instruction *Step : Added)
      Step->eraseFromParent();
  }

  void replace(Argument &Passed, Value *With, uint64_t Offset = 0) {
    if (Offset) {
      IRBuilder<> Builder(&*Body.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      With = Builder.CreatePtrAdd(With, Builder.getInt64(Offset));
      Added.push_back(cast<Instruction>(With));
    }
    for (Use &Operand : make_early_inc_range(Passed.uses())) {
      Changed.emplace_back(&Operand, &Passed);
      Operand.set(With);
    }
  }

private:
  Function &Body;
  std::vector<std::pair<Use *, Argument *>> Changed;
  std::vector<Instruction *> Added;
};

} // namespace

static AddressSpace spaceOfArgument(const Argument &Passed) {
  return static_cast<AddressSpace>(Passed.getType()->getPointerAddressSpace());
}

/// False for an empty range, which runs nothing.
static bool addRange(const RecordedLaunch &Launch, LaunchFacts &Facts) {
  for (auto [Name, Sizes] : {std::pair("global-size", &Launch.Global),
                             {"local-size", &Launch.Local},
                             {"global-offset", &Launch.Offset}})
    if (!Sizes->empty() &&
        errorToBool(
            Facts.add(Name, formatv("{0:$[,]}", iterator_range(*Sizes)).str())))
      return false;
  return Facts.GlobalSize.has_value();
}

static void addLength(const Variable &Declared, uint64_t Bytes,
                      LaunchFacts &Facts) {
  // A last element that is only partly there must not raise a false alarm.
  Facts.IsPartial |= Bytes % Declared.ElementSize != 0;
  Facts.Buffers.erase(Declared.Name);
  Facts.IsPartial |= errorToBool(
      Facts.add("buffer", formatv("{0}={1}", Declared.Name,
                                  divideCeil(Bytes, Declared.ElementSize))
                              .str()));
}

static void addArgument(Argument &Passed, const Variable &Declared,
                        const RecordedArgument &Given, LaunchFacts &Facts,
                        Substitution &Changes) {
  if (Declared.IsInteger && Given.Is == Kind::Value) {
    APInt Value =
        APInt(64, Given.Bits).trunc(Passed.getType()->getIntegerBitWidth());
    Facts.Arguments[Declared.Name] =
        Declared.IsSigned ? Value.sext(LaunchFacts::ArgumentBits)
                          : Value.zext(LaunchFacts::ArgumentBits);
  }
  if (!Declared.IsPointer || Given.Is == Kind::Other)
    return;
  if (Given.Is == Kind::Buffer ||
      spaceOfArgument(Passed) == AddressSpace::Local)
    addLength(Declared, Given.Bytes, Facts);
  else if (Given.Bits == 0)
    Changes.replace(Passed, Constant::getNullValue(Passed.getType()));
  if (Given.Allows != RecordedArgument::Use::ReadWrite)
    (Given.Allows == RecordedArgument::Use::ReadOnly ? Facts.ReadOnly
                                                     : Facts.WriteOnly)
        .insert(Declared.Name);
}

/// Each buffer that overlaps one that starts no later becomes a part of that
/// one.
static void joinBuffers(Function &Body, ArrayRef<Variable> Parameters,
                        ArrayRef<RecordedArgument> Given, LaunchFacts &Facts,
                        Substitution &Changes) {
  SmallVector<unsigned> Order;
  for (unsigned Index : seq<unsigned>(Given.size()))
    if (Given[Index].Is == Kind::Buffer && Parameters[Index].IsPointer &&
        !Body.getArg(Index)->use_empty())
      Order.push_back(Index);
  stable_sort(Order, [&](unsigned Left, unsigned Right) {
    return std::tie(Given[Left].Memory, Given[Left].Offset) <
           std::tie(Given[Right].Memory, Given[Right].Offset);
  });
  std::optional<unsigned> Base;
  uint64_t End = 0;
  for (unsigned Index : Order) {
    const RecordedArgument &Next = Given[Index];
    if (!Base || Given[*Base].Memory != Next.Memory || Next.Offset >= End) {
      Base = Index;
      End = Next.Offset + Next.Bytes;
      continue;
    }
    Argument &Whole = *Body.getArg(*Base);
    Argument &Part = *Body.getArg(Index);
    const RecordedArgument &First = Given[*Base];
    // The one length of the two hides an overrun of either.
    Facts.IsPartial |= Whole.getType() != Part.getType() ||
                       First.Offset != Next.Offset || First.Bytes != Next.Bytes;
    if (Whole.getType() != Part.getType())
      continue;
    End = std::max(End, Next.Offset + Next.Bytes);
    addLength(Parameters[*Base], End - First.Offset, Facts);
    Changes.replace(Part, &Whole, Next.Offset - First.Offset);
    if (First.Allows != Next.Allows) {
      Facts.ReadOnly.erase(Parameters[*Base].Name);
      Facts.WriteOnly.erase(Parameters[*Base].Name);
    }
    Facts.Overlaps.push_back(formatv("'{0}' in the buffer of '{1}'",
                                     Parameters[Index].Name,
                                     Parameters[*Base].Name));
  }
}

/// Launches that differ only in what no fact can state, such as a float, are
/// one.
static std::vector<RecordedLaunch> launchesOf(const Function &Body,
                                              ArrayRef<Variable> Parameters,
                                              const RecordedProgram &Recorded) {
  std::vector<RecordedLaunch> Found;
  std::set<std::string> Seen;
  for (const RecordedLaunch &Launch : Recorded.Launches) {
    if (Launch.Kernel != Body.getName() ||
        Launch.Arguments.size() != Parameters.size())
      continue;
    RecordedLaunch Plain = Launch;
    for (auto [Passed, Declared, Given] :
         zip(Body.args(), Parameters, Plain.Arguments))
      if (Passed.use_empty() || (!Declared.IsInteger && !Declared.IsPointer))
        Given = {};
    if (Seen.insert(wire::encode(Plain)).second)
      Found.push_back(std::move(Plain));
  }
  return Found;
}

size_t forEachLaunch(Function &Body, ArrayRef<Variable> Parameters,
                     const RecordedProgram &Recorded,
                     function_ref<void(const LaunchFacts &)> Visit) {
  std::vector<RecordedLaunch> All = launchesOf(Body, Parameters, Recorded);
  size_t Count = std::min(All.size(), MostLaunches);
  size_t Visited = 0;
  for (size_t Index = 0; Index < Count; ++Index) {
    const RecordedLaunch &Launch =
        All[Index * (All.size() - 1) / std::max<size_t>(Count - 1, 1)];
    LaunchFacts Facts{.IsRecorded = true, .IsPartial = Count < All.size()};
    if (!addRange(Launch, Facts))
      continue;
    Substitution Changes(Body);
    for (auto [Passed, Declared, Given] :
         zip(Body.args(), Parameters, Launch.Arguments))
      addArgument(Passed, Declared, Given, Facts, Changes);
    joinBuffers(Body, Parameters, Launch.Arguments, Facts, Changes);
    Visit(Facts);
    ++Visited;
  }
  return Visited ? All.size() : 0;
}

} // namespace clcheck

#include "Lint/RecordedLaunches.h"
#include "Support/Wire.h"
#include "llvm/ADT/StringExtras.h"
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
    for (auto [Operand, Passed] : reverse(Changed))
      Operand->set(Passed);
    for (Instruction *Step : reverse(Added))
      Step->eraseFromParent();
  }

  void replace(Argument &Passed, Value *With, uint64_t Offset = 0) {
    if (Offset) {
      IRBuilder<> Builder(&*Body.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      With = Builder.CreatePtrAdd(With, Builder.getInt64(Offset));
      Added.push_back(cast<Instruction>(With));
    }
    for (Use &Operand : make_early_inc_range(Passed.uses())) {
      if (Operand.getUser() == With)
        continue;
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

/// Of an integer parameter, or of a field of a struct that is one.
static std::optional<APInt> valueIn(const RecordedArgument &Given,
                                    const Variable &Declared) {
  uint64_t Start = Declared.Offset.value_or(0);
  if (Given.Is != Kind::Value || Declared.ElementSize > sizeof Given.Bits)
    return std::nullopt;
  APInt Value(8 * Declared.ElementSize, 0);
  for (uint64_t Index : seq(Start, Start + Declared.ElementSize)) {
    int Byte = -1;
    if (Index < Given.Contents.size())
      Byte = Given.Contents[Index];
    else if (Given.Contents.empty() && Index < sizeof Given.Bits)
      Byte = uint8_t(Given.Bits >> 8 * Index);
    if (Byte < 0)
      return std::nullopt;
    Value.insertBits(Byte, 8 * (Index - Start), 8);
  }
  return Declared.IsSigned ? Value.sext(LaunchFacts::ArgumentBits)
                           : Value.zext(LaunchFacts::ArgumentBits);
}

/// Itself, or its fields.
static ArrayRef<Variable> integersIn(const Variable &Declared) {
  return Declared.IsInteger ? ArrayRef(Declared) : ArrayRef(Declared.Fields);
}

static void addImage(const Variable &Declared, const RecordedArgument &Given,
                     LaunchFacts &Facts) {
  for (auto [Side, Pixels] : {std::pair(Quantity::Kind::Width, Given.Width),
                              {Quantity::Kind::Height, Given.Height}}) {
    if (!Pixels)
      continue;
    std::string Name = Quantity{Side, Declared.Name}.text();
    Facts.ImageSizes[Name] = Pixels;
    Facts.IsPartial |= errorToBool(
        Facts.add("assume", formatv("{0} == {1}", Name, Pixels).str()));
  }
}

static void addArgument(Argument &Passed, const Variable &Declared,
                        const RecordedArgument &Given, LaunchFacts &Facts,
                        Substitution &Changes) {
  for (const Variable &Integer : integersIn(Declared))
    if (std::optional<APInt> Value = valueIn(Given, Integer))
      Facts.Arguments[Integer.Name] = *Value;
  if (Given.IsUnwritten)
    Facts.Unwritten.insert(Declared.Name);
  if (Declared.Image != ImageAccess::NoImage)
    addImage(Declared, Given, Facts);
  if (!Declared.IsPointer)
    return;
  // It may be any of the other buffers.
  if (Given.Is == Kind::Other) {
    Facts.IsPartial |= !Passed.use_empty();
    return;
  }
  if (Given.isMemory() || spaceOfArgument(Passed) == AddressSpace::Local) {
    if (Given.Bytes)
      addLength(Declared, Given.Bytes, Facts);
    else
      Facts.IsPartial = true;
  } else if (Given.Bits == 0) {
    Changes.replace(Passed, Constant::getNullValue(Passed.getType()));
  }
  // The parameter stands for the whole allocation, all of which it may reach.
  if (Given.Is == Kind::Pointer && Given.Offset)
    Changes.replace(Passed, &Passed, Given.Offset);
  if (Given.Allows != RecordedArgument::Use::ReadWrite)
    (Given.Allows == RecordedArgument::Use::ReadOnly ? Facts.ReadOnly
                                                     : Facts.WriteOnly)
        .insert(Declared.Name);
}

static void addSharedImages(ArrayRef<Variable> Parameters,
                            ArrayRef<RecordedArgument> Given,
                            LaunchFacts &Facts) {
  for (auto [Source, From] : zip(Parameters, Given))
    for (auto [Target, To] : zip(Parameters, Given))
      if (Source.Image == ImageAccess::ReadOnly &&
          Target.Image == ImageAccess::WriteOnly && From.Is == Kind::Image &&
          To.Is == Kind::Image && From.Memory == To.Memory)
        Facts.SharedImages.emplace_back(Source.Name, Target.Name);
}

/// Each buffer that overlaps one that starts no later becomes a part of that
/// one.
static void joinBuffers(Function &Body, ArrayRef<Variable> Parameters,
                        std::vector<RecordedArgument> Given, LaunchFacts &Facts,
                        Substitution &Changes) {
  for (RecordedArgument &Next : Given)
    if (Next.Is == Kind::Pointer) {
      Next.Is = Kind::Buffer;
      Next.Offset = 0;
    }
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
    if (!Base || Given[*Base].Memory != Next.Memory ||
        (Next.Bytes && Next.Offset >= End)) {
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
    if (First.Bytes)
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
  size_t Declared =
      count_if(Parameters, [](const Variable &Next) { return !Next.Offset; });
  for (const RecordedLaunch &Launch : Recorded.Launches) {
    if (Launch.Kernel != Body.getName() || !Launch.Refusal.empty() ||
        Launch.Arguments.size() != Declared)
      continue;
    RecordedLaunch Plain = Launch;
    std::string Integers;
    for (auto [Passed, Parameter, Given] :
         zip(Body.args(), Parameters, Plain.Arguments)) {
      for (const Variable &Integer : integersIn(Parameter))
        if (std::optional<APInt> Value = valueIn(Given, Integer);
            Value && (Integer.Offset || !Passed.use_empty()))
          Integers += toString(*Value, 10, /*Signed=*/true) + ",";
      if (Passed.use_empty() ||
          (!Parameter.IsPointer && Parameter.Image == ImageAccess::NoImage))
        Given = {};
    }
    if (Seen.insert(wire::encode(Plain) + Integers).second)
      Found.push_back(Launch);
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
    LaunchFacts Facts{.SubGroupSize = Launch.SubGroupSize,
                      .IsRecorded = true,
                      .IsPartial = Count < All.size()};
    if (!addRange(Launch, Facts))
      continue;
    Substitution Changes(Body);
    for (auto [Passed, Declared, Given] :
         zip(Body.args(), Parameters, Launch.Arguments))
      addArgument(Passed, Declared, Given, Facts, Changes);
    joinBuffers(Body, Parameters, Launch.Arguments, Facts, Changes);
    addSharedImages(Parameters, Launch.Arguments, Facts);
    Visit(Facts);
    ++Visited;
  }
  return Visited ? All.size() : 0;
}

} // namespace clcheck

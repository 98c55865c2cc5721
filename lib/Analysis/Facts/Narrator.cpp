#include "Analysis/Facts/Narrator.h"
#include "Analysis/Policy/LaunchShape.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

SmallVector<Frame, 2> Narrator::framesOf(const Instruction &Step) const {
  SmallVector<Frame, 2> Frames;
  const Instruction *Placed = &Step;
  while (Placed && !(Placed->getDebugLoc() && Placed->getDebugLoc().getLine()))
    Placed = Placed->getNextNode();
  // The outermost place is in the stub that Clang puts around a kernel's body.
  for (const DILocation *Place = Placed ? Placed->getDebugLoc().get() : nullptr;
       Place && (Place->getInlinedAt() || Frames.empty());
       Place = Place->getInlinedAt()) {
    SmallString<256> File = Place->getFilename();
    if (!File.starts_with("<"))
      sys::path::make_absolute(Place->getDirectory(), File);
    Frames.push_back({{normalPath(File), Place->getLine(), Place->getColumn()},
                      Place->getScope()->getSubprogram()->getName()});
  }
  if (Frames.empty())
    Frames.push_back({Model.Kernel.At, Model.Kernel.Body.getName()});
  return Frames;
}

size_t Narrator::sharedFrames(const Instruction &First,
                              const Instruction &Second) const {
  SmallVector<Frame, 2> Mine = framesOf(First);
  SmallVector<Frame, 2> Theirs = framesOf(Second);
  size_t Shared = 1;
  while (Shared < std::min(Mine.size(), Theirs.size()) &&
         Mine[Mine.size() - Shared].At.place() ==
             Theirs[Theirs.size() - Shared].At.place())
    ++Shared;
  return Shared;
}

void Narrator::noteCallers(Finding &Found, const Instruction &Step) const {
  SmallVector<Frame, 2> Frames = framesOf(Step);
  for (auto [Callee, Caller] : zip(Frames, drop_begin(Frames)))
    Found.note(call(Caller.At).At, "'{0}' is called here", Callee.Function);
}

Finding &Narrator::noteWitness(Finding &Found, const Witness &Shown) const {
  Found.note(Found.At, "this happens to {0}, {1}", item(Shown, Shown.Seen.Item),
             circumstances(Shown));
  noteCallers(Found, *Shown.Seen.Key.At);
  return Found;
}

static std::string nameOf(const MemoryObject &Named) {
  if (Named.Declared)
    return Named.Declared->Name;
  return Named.Is == MemoryObject::Kind::Table ? "a literal" : "a temporary";
}

std::string Narrator::object(const MemoryObject &Named) const {
  return Named.Declared ? "'" + nameOf(Named) + "'" : nameOf(Named);
}

std::string Narrator::element(const MemoryObject &Holder,
                              int64_t Offset) const {
  if (Holder.Is == MemoryObject::Kind::Image) {
    constexpr int64_t Span = 1 << 20;
    return formatv("pixel ({0}, {1}) of {2}", Offset % Span,
                   Offset / Span % Span, nameOf(Holder));
  }
  const Variable *Declared = Holder.Declared;
  if (!Declared || (!Declared->IsPointer && Declared->Lengths.empty()))
    return nameOf(Holder);
  int64_t Index =
      divideFloorSigned(Offset, static_cast<int64_t>(Declared->ElementSize));
  std::string Inner;
  if (Index >= 0) {
    for (uint64_t Length :
         reverse(ArrayRef(Declared->Lengths)
                     .drop_front(!Declared->Lengths.empty()))) {
      Inner.insert(0, formatv("[{0}]", Index % Length));
      Index /= static_cast<int64_t>(Length);
    }
  }
  return formatv("{0}[{1}]{2}", Declared->Name, Index, Inner);
}

std::string Narrator::overrun(const Fault &Seen) const {
  const MemoryObject &Object = *Seen.Object;
  if (Object.Is == MemoryObject::Kind::Null)
    return "a null pointer is dereferenced";
  const Variable *Declared = Object.Declared;
  bool IsLine = Declared && Declared->Lengths.size() <= 1;
  if (Seen.Length &&
      !(IsLine && Object.Size == Seen.Length * Object.elementSize() &&
        !Declared->Lengths.empty()))
    return formatv("index {0} is outside an array of {1} in {2}", Seen.Offset,
                   counted(Seen.Length, "element"), object(Object));

  auto Element = static_cast<int64_t>(Object.elementSize());
  int64_t Offset = Seen.Length ? Seen.Offset * Element : Seen.Offset;
  if (Offset < 0)
    return formatv("{0} is before the start of {1}", element(Object, Offset),
                   object(Object));
  if (!Seen.ObjectSize)
    return formatv(
        "{0} is outside {1}: the index has wrapped around below zero",
        element(Object, Offset), object(Object));
  if (!Declared || (!Declared->IsPointer && Declared->Lengths.empty()))
    return formatv("an access of {0} at offset {1} runs past the end of {2}, "
                   "which has {3}",
                   counted(Seen.Size, "byte"), Offset, object(Object),
                   counted(*Seen.ObjectSize, "byte"));
  // Of a wide access, name the first element that is too far.
  return formatv("{0} is past the end of {1}, which has {2}",
                 element(Object, std::max<int64_t>(Offset, *Seen.ObjectSize)),
                 object(Object),
                 IsLine ? counted(*Seen.ObjectSize / Element, "element")
                        : counted(Declared->Lengths.front(), "row"));
}

static std::string position(const Extent &Id, unsigned Dimensions) {
  std::string Text = formatExtent(Id, Dimensions);
  return Dimensions > 1 ? "(" + Text + ")" : Text;
}

std::string Narrator::group(const Witness &Found,
                            const WorkItem &Member) const {
  return "group " + position(Member.Group, Found.Run.Dimensions);
}

std::string Narrator::item(const Witness &Found, const WorkItem &Named) const {
  unsigned Dimensions = Found.Run.Dimensions;
  std::string Text = "work-item " + position(Named.Local, Dimensions);
  if (Named.Group != Extent{} ||
      Found.Seen.Key.Kind == FaultKind::RaceBetweenGroups)
    Text += " of " + group(Found, Named);
  return Text;
}

std::string Narrator::circumstances(const Witness &Found) const {
  const Launch &Run = Found.Run;
  const Fault &Seen = Found.Seen;
  ValueSet Involved;
  bool ReadsData = false;
  for (const Instruction *Step : {Seen.Key.At, Seen.Key.Other, Seen.Effect}) {
    if (!Step)
      continue;
    for (const Access &Made : Model.Memory.madeBy(*Step))
      collectOperands(*Made.Pointer, Involved);
    if (!isa<StoreInst>(Step))
      collectOperands(*Step, Involved);
    for (Block Controller : Model.Flow.allControllersOf(Step->getParent()))
      collectOperands(*conditionOf(Controller), Involved);
  }
  for (size_t Next = 0; Next < Involved.size(); ++Next) {
    ReadsData |= Involved[Next] != Seen.Key.At &&
                 isa<LoadInst>(Involved[Next]) &&
                 Model.Data.on(*Involved[Next]);
    if (const auto *Phi = dyn_cast<PHINode>(Involved[Next]))
      for (Block From : Phi->blocks())
        for (Block Controller : Model.Flow.controllersOf(From))
          collectOperands(*conditionOf(Controller), Involved);
  }

  std::vector<std::string> Parts = {
      "local size " + formatExtent(Run.Local, Run.Dimensions),
      "global size " + formatExtent(Run.Global, Run.Dimensions)};
  if (LaunchShape(Model).dependsOnSubGroups())
    Parts.push_back(formatv("sub-group size {0}", Run.SubGroupSize));
  if (Run.Offset != Extent{})
    Parts.push_back("global offset " +
                    formatExtent(Run.Offset, Run.Dimensions));
  for (auto [Chosen, Value] : zip(Found.Inputs, Run.Inputs)) {
    const std::string &Name = Model.Kernel.parameter(*Chosen.Passed).Name;
    bool SetsLength = Seen.Object && Seen.Object->StatedLength &&
                      Seen.Object->StatedLength->mentions({.Name = Name});
    if (Model.Memory.objectAt(*Chosen.Passed) ||
        !(SetsLength || Involved.contains(Chosen.Passed)))
      continue;
    std::string Lane = Chosen.Passed->getType()->isVectorTy()
                           ? formatv(".s{0:x-}", Chosen.Lane).str()
                           : "";
    Parts.push_back(Chosen.Type->isIntegerTy()
                        ? formatv("{0}{1} = {2}", Name, Lane, Value).str()
                        : formatv("{0}{1} = {2:F1}", Name, Lane,
                                  static_cast<double>(Value) / 2)
                              .str());
  }
  append_range(Parts, Model.Kernel.Facts.Overlaps);
  if (ReadsData)
    Parts.emplace_back("suitable data");
  std::vector<std::string> Counters;
  for (auto [Name, Value] : Seen.Counters)
    Counters.push_back(formatv("{0} = {1}", Name, Value));
  return "with " + listed(Parts) +
         (Counters.empty() ? "" : ", when " + listed(Counters));
}

} // namespace clcheck

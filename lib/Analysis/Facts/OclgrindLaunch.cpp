#include "Analysis/Facts/OclgrindLaunch.h"
#include "Analysis/Policy/LaunchShape.h"
#include "Analysis/Simulation/LaunchValues.h"
#include "Analysis/Simulation/Simulator.h"
#include "Analysis/Witness/LaunchSpace.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

static constexpr uint64_t LargestBuffer = 1 << 26;
/// Data that is not all zeros must be written out byte by byte.
static constexpr uint64_t LargestListedBuffer = 1 << 23;

namespace {

/// What one argument holds.
struct Memory {
  SimulatedMemory::Contents Bytes;
  uint64_t Size = 0;
};

} // namespace

static StringRef obstacleTo(const KernelModel &Model, const Witness &Shown) {
  if (LaunchShape(Model).dependsOnSubGroups())
    return "Oclgrind has no sub-groups";
  if (Shown.Run.Offset != Extent{})
    return "a .sim file has no global offset";
  if (!Model.Kernel.Facts.Overlaps.empty())
    return "a .sim file cannot pass one buffer twice";
  if (any_of(Model.Kernel.Body.args(),
             [](const Argument &Passed) {
               return Passed.getType()->isTargetExtTy();
             }) ||
      any_of(Model.Memory.objects(), [](const MemoryObject &Object) {
        return Object.Is == MemoryObject::Kind::Image;
      }))
    return "a .sim file cannot pass images, samplers or pipes";
  if (!Shown.Run.FreeTests.empty())
    return "it takes data for which a test has its rare outcome";
  return "";
}

/// Runs the whole launch, and adds what it reads and how far it reaches.
static void measure(const KernelModel &Model, const Watch &Watched,
                    const Witness &Shown, MutableArrayRef<Memory> ByArgument) {
  constexpr uint64_t MostSteps = 100'000'000;
  Slice Needed(Model, Watched);
  LaunchSpace Space(Model, Needed);
  Simulator Machine(Model, Watched, Needed, Shown.Inputs, Space.constants());
  Machine.runEverything();
  Machine.run(Shown.Run, {.MostSteps = MostSteps});
  for (auto [Passed, Held] : zip(Model.Kernel.Body.args(), ByArgument)) {
    const MemoryObject *Object = Model.Memory.objectAt(Passed);
    if (!Object)
      continue;
    Held.Bytes.merge(Machine.memory().inputOf(*Object));
    Held.Size = std::max<uint64_t>(Held.Size, Machine.reachOf(*Object));
  }
}

static void addScalars(const KernelModel &Model, const Witness &Shown,
                       MutableArrayRef<Memory> ByArgument) {
  const KernelDescription &Kernel = Model.Kernel;
  for (auto [Chosen, Value] : zip(Shown.Inputs, Shown.Run.Inputs)) {
    const Variable &Declared = Kernel.parameter(*Chosen.Passed);
    const Argument *Holder =
        Kernel.argumentNamed(StringRef(Declared.Name).take_until([](char Next) {
          return Next == '.';
        }));
    Memory &Held =
        ByArgument[(Declared.Offset ? Holder : Chosen.Passed)->getArgNo()];
    uint64_t Size = divideCeil(Chosen.Type->getScalarSizeInBits(), 8);
    uint64_t Start = Declared.Offset.value_or(0) + Chosen.Lane * Size;
    for (uint64_t Byte : seq(Size))
      Held.Bytes[static_cast<int64_t>(Start + Byte)] =
          bitsOf(Chosen, Value) >> (8 * Byte);
  }
}

static std::string spell(const Memory &Held) {
  constexpr uint64_t BytesPerLine = 32;
  if (none_of(make_second_range(Held.Bytes), identity()))
    return formatv("<size={0} uchar fill=0>\n", Held.Size);
  std::string Text = formatv("<size={0} uchar hex>", Held.Size);
  for (uint64_t Offset : seq(Held.Size)) {
    auto Byte = Held.Bytes.find(static_cast<int64_t>(Offset));
    Text += Offset % BytesPerLine ? ' ' : '\n';
    Text += utohexstr(Byte == Held.Bytes.end() ? 0 : Byte->second);
  }
  return Text + "\n";
}

Reproducer oclgrindLaunchOf(const KernelModel &Model, const Watch &Watched,
                            const Witness &Shown) {
  if (StringRef Obstacle = obstacleTo(Model, Shown); !Obstacle.empty())
    return {.Obstacle = Obstacle.str()};
  const KernelDescription &Kernel = Model.Kernel;
  std::vector<Memory> ByArgument(Kernel.Body.arg_size());
  // The witness's own data comes first; the rest only keeps the run in bounds.
  Watch Everything(Model.Memory);
  fill(Everything.Bounds, UINT32_MAX);
  measure(Model, Watched, Shown, ByArgument);
  measure(Model, Everything, Shown, ByArgument);
  addScalars(Model, Shown, ByArgument);

  const Launch &Run = Shown.Run;
  std::string Text =
      formatv("{0}\n{1:$[ ]}\n{2:$[ ]}\n", Kernel.Body.getName(),
              iterator_range(Run.Global), iterator_range(Run.Local));
  uint64_t Total = 0;
  LaunchValues ValueOf(Model, Shown.Inputs, Run);
  for (auto [Passed, Declared, Held] :
       zip(Kernel.Body.args(), Kernel.Parameters, ByArgument)) {
    if (Declared.Offset)
      break;
    const MemoryObject *Object = Model.Memory.objectAt(Passed);
    Held.Size = Declared.IsPointer ? alignTo(std::max<uint64_t>(Held.Size, 1),
                                             Declared.ElementSize)
                                   : Declared.ElementSize;
    if (std::optional<int64_t> Length =
            ValueOf({Quantity::Kind::Length, Declared.Name});
        Declared.IsPointer && Object && Object->hasLength() && Length > 0)
      Held.Size = SaturatingMultiply<uint64_t>(*Length, Declared.ElementSize);
    if (Held.Size > (Held.Bytes.empty() ? LargestBuffer : LargestListedBuffer))
      return {.Obstacle = formatv("'{0}' would take {1:N} bytes", Declared.Name,
                                  Held.Size)};
    Total += Held.Size;
    Text += "\n# " + Declared.Name + "\n";
    Text += Object && Object->Space == AddressSpace::Local
                ? formatv("<size={0}>\n", Held.Size).str()
                : spell(Held);
  }

  std::vector<std::string> Options;
  // Where the values do not matter to the witness, they are all zeros.
  if (Shown.Seen.Key.isRace())
    Options.emplace_back("--data-races --uniform-writes");
  if (Shown.Seen.Key.Kind == FaultKind::UnsetRead)
    Options.emplace_back("--uninitialized");
  Options.push_back(formatv("--local-mem-size {0} --constant-mem-size {0}",
                            PowerOf2Ceil(Total + (1 << 18))));
  return {.Launch = Text, .Options = join(Options, " ")};
}

} // namespace clcheck

#include "Analysis/Kernel/Footprint.h"

using namespace llvm;

namespace clcheck {

void Footprint::add(const Variable *Declared, uint64_t Size, Align Alignment) {
  Bytes = SaturatingAdd(Bytes, offsetToAlignment(Bytes, Alignment), Size);
  if (Declared && Size > LargestBytes) {
    Largest = Declared;
    LargestBytes = Size;
  }
}

static uint64_t statedSize(const KernelModel &Model,
                           const MemoryObject &Buffer) {
  const LaunchFacts &Facts = Model.Kernel.Facts;
  std::optional<int64_t> Length =
      Facts.valueOf({Quantity::Kind::Length, Buffer.Declared->Name});
  return SaturatingMultiply<uint64_t>(std::max<int64_t>(Length.value_or(0), 0),
                                      Buffer.elementSize());
}

static Footprint footprintOf(const KernelModel &Model, AddressSpace Space,
                             function_ref<bool(const MemoryObject &)> Counts) {
  SmallVector<const MemoryObject *> Used;
  for (const MemoryObject &Object : Model.Memory.objects())
    if (Object.Space == Space && Counts(Object) &&
        (Object.StatedLength || !Model.Memory.to(Object).empty()))
      Used.push_back(&Object);
  // The order that needs the least padding.
  stable_sort(Used, [](const MemoryObject *Left, const MemoryObject *Right) {
    return Left->Alignment.valueOrOne() > Right->Alignment.valueOrOne();
  });
  Footprint Result;
  for (const MemoryObject *Object : Used)
    Result.add(Object->Declared,
               Object->StatedLength ? statedSize(Model, *Object)
                                    : Object->Size.value_or(0),
               Object->Alignment.valueOrOne());
  return Result;
}

std::vector<Footprint> constantBuffersOf(const KernelModel &Model) {
  std::vector<Footprint> Buffers = {footprintOf(
      Model, AddressSpace::Constant,
      [](const MemoryObject &Object) { return !Object.StatedLength; })};
  for (const MemoryObject &Buffer : Model.Memory.objects())
    if (Buffer.StatedLength)
      Buffers.push_back(footprintOf(
          Model, AddressSpace::Constant,
          [&](const MemoryObject &Object) { return &Object == &Buffer; }));
  return Buffers;
}

Footprint footprintIn(const KernelModel &Model, AddressSpace Space) {
  return footprintOf(Model, Space, [](const MemoryObject &) { return true; });
}

Footprint footprintOfParameters(const KernelModel &Model) {
  constexpr uint64_t HandleSize = 8;
  const DataLayout &Layout = Model.Kernel.Body.getDataLayout();
  Footprint Result;
  for (const Argument &Passed : Model.Kernel.Body.args()) {
    if (Model.Kernel.parameter(Passed).Offset)
      continue;
    Type *Held =
        Passed.hasByValAttr() ? Passed.getParamByValType() : Passed.getType();
    // The limit is on the sum of the sizes, with no word on padding.
    Result.add(&Model.Kernel.parameter(Passed),
               Held->isTargetExtTy()
                   ? HandleSize
                   : Layout.getTypeAllocSize(Held).getFixedValue(),
               Align());
  }
  return Result;
}

} // namespace clcheck

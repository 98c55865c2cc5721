#include "Analysis/Simulation/Memory.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/Endian.h"
#include <cmath>

using namespace llvm;

namespace clcheck {

void SimulatedMemory::reset(const Launch &Run) {
  Pattern = Run.Data;
  Seed = mixBits(static_cast<uint64_t>(Pattern), Run.DataSeed);
  GroupSize = volume(Run.Local);
  PageTable.clear();
  ++Changes;
  UnsetValues.clear();
  Generations.clear();
  Inputs.clear();
}

void SimulatedMemory::forget(const Place &Any) {
  ++Generations[Any.block(0).first];
  ++Changes;
}

SimulatedMemory::Page &SimulatedMemory::findPage(const Place &At) {
  PageKey Key = At.block(PageShift);
  Page *&Found = PageTable[Key];
  if (!Found && PageTable.size() > Pages.size())
    Found = &Pages.emplace_back();
  else if (!Found)
    Found = &(Pages[PageTable.size() - 1] = {});
  if (uint32_t Current = Generations.lookup(Key.first);
      Found->Generation != Current) {
    Found->Generation = Current;
    Found->States.fill(State::Unknown);
    for (auto [Slot, Byte] : enumerate(Found->Bytes))
      Byte = mixBits(At.Object->Id, Key.second * PageSize + Slot);
  }
  return *Found;
}

uint64_t SimulatedMemory::invent(uint64_t Identity, uint64_t Position,
                                 const Type &Scalar, unsigned Width) const {
  uint64_t Noise = mixBits(mixBits(Identity, Position), Seed);
  bool IsReal = Scalar.isFloatingPointTy();
  auto Number = [&](double Value) {
    return IsReal ? fromDouble(Value, Width)
                  : static_cast<uint64_t>(static_cast<int64_t>(Value)) &
                        maskTrailingOnes<uint64_t>(Width);
  };
  auto Below = [&](uint64_t Limit) {
    return static_cast<double>((Noise >> 8) % Limit);
  };
  switch (Pattern) {
  case DataPattern::Small:
    return Number(IsReal ? Below(1024) / 256 - 1 : Below(2 * GroupSize + 1));
  case DataPattern::Extreme:
    if (Noise % 4 && !Constants.empty())
      return Number(
          static_cast<double>(Constants[(Noise >> 32) % Constants.size()]) +
          Below(3) - 1);
    return Number(Noise & 4 ? Below(2)
                            : Below(1 << 21) - (IsReal ? 1 << 20 : 0));
  case DataPattern::Ascending:
    return Number(static_cast<double>(static_cast<int64_t>(Position)));
  case DataPattern::Constant:
    return Number(4);
  case DataPattern::Zero:
    return 0;
  case DataPattern::Sparse:
    return Below(2 * GroupSize) == 0 ? Number(100) : 0;
  case DataPattern::Tested:
    // One value in as many as there are sentinels is none of them.
    if (size_t Choice = (Noise >> 32) % (Sentinels.size() + 1);
        Choice < Sentinels.size() &&
        (IsReal || std::fabs(Sentinels[Choice]) < 0x1p62))
      return Number(Sentinels[Choice]);
    return Number(Below(2 * GroupSize) + 1);
  case DataPattern::Random:
    return IsReal ? Number(Below(1 << 16) / 64 - 512)
                  : Noise & maskTrailingOnes<uint64_t>(Width);
  }
  llvm_unreachable("unknown data pattern");
}

static Cell readTable(const MemoryObject &Table, int64_t Offset) {
  const auto &Global = *cast<GlobalVariable>(Table.Base);
  const auto *Byte = dyn_cast_or_null<ConstantInt>(
      ConstantFoldLoadFromConst(const_cast<Constant *>(Global.getInitializer()),
                                Type::getInt8Ty(Global.getContext()),
                                APInt(64, Offset), Global.getDataLayout()));
  return Byte ? Cell{Byte->getZExtValue()} : Cell::unknown();
}

Cell SimulatedMemory::loadFromTable(const Place &From, unsigned Size) {
  auto [Entry, IsNew] = TableValues.try_emplace(
      {uint64_t(From.Object->Id) << 32 | Size, From.Offset});
  for (unsigned Index = 0; IsNew && Index < Size; ++Index) {
    Cell Byte = readTable(*From.Object, From.Offset + Index);
    Entry->second.Bits |= Byte.Bits << (8 * Index);
    Entry->second.IsUnknown |= Byte.IsUnknown;
  }
  return Entry->second;
}

Cell SimulatedMemory::load(const Place &From, const Type &Scalar,
                           unsigned Size) {
  const MemoryObject &Object = *From.Object;
  if (Size > sizeof(uint64_t))
    return Cell::unknown(mixBits(Object.Id, From.Offset));
  if (Object.Is == MemoryObject::Kind::Table)
    return loadFromTable(From, Size);
  // Most loads find all their bytes known, and in one page.
  if (size_t First = From.Offset & (PageSize - 1);
      First + sizeof(uint64_t) <= PageSize) {
    const Page &Holder = pageOf(From);
    uint64_t Mask = maskTrailingOnes<uint64_t>(8 * Size);
    constexpr uint64_t AllKnown = UINT64_MAX / 0xFF * uint8_t(State::Known);
    if (!((support::endian::read64le(&Holder.States[First]) ^ AllKnown) & Mask))
      return {support::endian::read64le(&Holder.Bytes[First]) & Mask};
  }
  Cell Result;
  std::optional<uint64_t> Invented;
  Page *Current = nullptr;
  for (unsigned Index = 0; Index < Size; ++Index) {
    Place At = From + Index;
    size_t Slot = At.Offset & (PageSize - 1);
    if (!Index || !Slot)
      Current = &pageOf(At);
    Page &Holder = *Current;
    if (Holder.States[Slot] == State::Known) {
      Result.Bits |= uint64_t(Holder.Bytes[Slot]) << (8 * Index);
      continue;
    }
    if (Holder.States[Slot] == State::Unwritten && Object.HoldsInput &&
        !Scalar.isPointerTy()) {
      if (!Invented)
        Invented = invent(Object.Id, From.Offset / static_cast<int>(Size),
                          Scalar, 8 * Size);
      Holder.Bytes[Slot] = *Invented >> (8 * Index);
      Holder.States[Slot] = State::Known;
      if (KeepsInputs)
        Inputs[&Object][At.Offset] = Holder.Bytes[Slot];
    }
    // Garbage differs from place to place.
    if (Holder.States[Slot] == State::Unwritten)
      Holder.Bytes[Slot] = mixBits(Object.Id, At.Offset);
    Result.Bits |= uint64_t(Holder.Bytes[Slot]) << (8 * Index);
    Result.IsUnknown |= Holder.States[Slot] != State::Known;
  }
  if (Result.IsUnknown)
    Result.Unset = UnsetValues.lookup(From.block(0));
  return Result;
}

void SimulatedMemory::store(const Place &To, Cell Value, unsigned Size) {
  if (Size > sizeof(uint64_t))
    return markWritten(To, Size);
  Page *Holder = &pageOf(To);
  for (unsigned Index = 0; Index < Size; ++Index) {
    size_t Slot = (To.Offset + Index) & (PageSize - 1);
    if (Index && !Slot)
      Holder = &pageOf(To + Index);
    Holder->Bytes[Slot] = Value.Bits >> (8 * Index);
    Holder->States[Slot] = Value.IsUnknown ? State::Unknown : State::Known;
  }
  if (Value.Unset)
    UnsetValues[To.block(0)] = Value.Unset;
  else if (!UnsetValues.empty())
    UnsetValues.erase(To.block(0));
}

void SimulatedMemory::copy(const Place &To, const Place &From, uint64_t Size) {
  // The type is lost; words are the best guess for made-up data.
  unsigned Piece = Size % 4 ? 1 : 4;
  const Type &Word = *Type::getInt32Ty(From.Object->Base->getContext());
  for (uint64_t Done = 0; Done < Size; Done += Piece)
    store(To + Done, load(From + Done, Word, Piece), Piece);
}

MutableArrayRef<SimulatedMemory::State>
SimulatedMemory::statesInPage(const Place &From, uint64_t Size) {
  return MutableArrayRef(pageOf(From).States)
      .drop_front(From.Offset & (PageSize - 1))
      .take_front(Size);
}

void SimulatedMemory::markWritten(const Place &To, uint64_t Size) {
  for (uint64_t Done = 0; Done < Size;) {
    MutableArrayRef<State> States = statesInPage(To + Done, Size - Done);
    llvm::fill(States, State::Unknown);
    Done += States.size();
  }
}

bool SimulatedMemory::isUnwritten(const Place &At, uint64_t Size) {
  if (At.Object->HoldsInput)
    return false;
  // The first byte mostly tells.
  if (Size && pageOf(At).States[At.Offset & (PageSize - 1)] != State::Unwritten)
    return false;
  for (uint64_t Done = 0; Done < Size;) {
    ArrayRef<State> States = statesInPage(At + Done, Size - Done);
    if (!all_of(States, [](State Byte) { return Byte == State::Unwritten; }))
      return false;
    Done += States.size();
  }
  return true;
}

} // namespace clcheck

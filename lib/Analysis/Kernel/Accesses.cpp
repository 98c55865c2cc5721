#include "Analysis/Kernel/Accesses.h"
#include "Frontend/IR/Canonicalize.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace clcheck {

const Value *Access::storedValue() const {
  const auto *Store = dyn_cast<StoreInst>(At);
  return Store ? Store->getValueOperand() : nullptr;
}

SmallVector<const Value *, 2> Access::addressParts() const {
  SmallVector<const Value *, 2> Parts;
  for (const Value *Part : {Pointer, Count, Stride, Coordinate, Level})
    if (Part)
      Parts.push_back(Part);
  return Parts;
}

Align Access::alignment() const {
  if (isa<LoadInst, StoreInst>(At))
    return getLoadStoreAlignment(At);
  if (At->isAtomic())
    return Align(Size);
  if (const auto *Bulk = dyn_cast<MemIntrinsic>(At))
    return Bulk->getParamAlign(writes() ? 0 : 1).valueOrOne();
  return Align();
}

static AddressSpace spaceOf(const Value &Pointer) {
  return Pointer.getType()->isPointerTy()
             ? static_cast<AddressSpace>(
                   Pointer.getType()->getPointerAddressSpace())
             : AddressSpace::Global;
}

static bool isUsedIn(const Value &Used, const Function &Body) {
  return any_of(Used.users(), [&](const User *By) {
    const auto *Step = dyn_cast<Instruction>(By);
    return Step ? Step->getFunction() == &Body
                : !isa<GlobalValue>(By) && isUsedIn(*By, Body);
  });
}

void Accesses::addObjects(const KernelDescription &Kernel) {
  using Kind = MemoryObject::Kind;
  const DataLayout &Layout = Kernel.Body.getDataLayout();
  auto Add = [&](Kind Is, const Value &Base, const Variable *Declared) {
    MemoryObject &Added =
        Objects.emplace_back(MemoryObject{static_cast<unsigned>(Objects.size()),
                                          Is, &Base, spaceOf(Base), Declared});
    if (Is == Kind::Variable || Is == Kind::Table)
      Added.Alignment = Base.getPointerAlignment(Layout);
    // OpenCL C 1 has no CLK_IMAGE_MEM_FENCE, and images are global memory.
    if (Is == Kind::Image && Kernel.LanguageVersion >= 200)
      Added.OrderedBy = ImageFence;
    else if (Added.Space == AddressSpace::Local)
      Added.OrderedBy = LocalFence;
    ByBase[&Base] = &Added;
    return &Added;
  };
  Objects.push_back(
      {0, Kind::Null, nullptr, AddressSpace::Private, nullptr, 0});
  for (const Argument &Passed : Kernel.Body.args()) {
    const Variable &Declared = Kernel.parameter(Passed);
    const auto *Special = dyn_cast<TargetExtType>(Passed.getType());
    if (Special && Special->getName().contains("Image")) {
      Add(Kind::Image, Passed, &Declared)->HoldsInput = true;
    } else if (Passed.hasByValAttr()) {
      MemoryObject *Copy = Add(Kind::Variable, Passed, &Declared);
      Copy->Size = Layout.getTypeAllocSize(Passed.getParamByValType());
      Copy->HoldsInput = true;
    } else if (Passed.getType()->isPointerTy()) {
      MemoryObject *Buffer = Add(Kind::Buffer, Passed, &Declared);
      Buffer->HoldsInput = Buffer->Space != AddressSpace::Local;
      if (auto Stated = Kernel.Facts.Buffers.find(Declared.Name);
          Stated != Kernel.Facts.Buffers.end())
        Buffer->StatedLength = &Stated->second;
      Buffer->HasAssumedLength =
          Kernel.Facts.constrains({Quantity::Kind::Length, Declared.Name});
    }
  }
  for (const GlobalVariable &Global : Kernel.Body.getParent()->globals()) {
    if (!isUsedIn(Global, Kernel.Body))
      continue;
    bool IsTable =
        spaceOf(Global) == AddressSpace::Constant && Global.hasInitializer();
    MemoryObject *Added = Add(IsTable ? Kind::Table : Kind::Variable, Global,
                              Kernel.Lowered.variableOf(Global));
    if (Global.hasInitializer())
      Added->Size = Layout.getTypeAllocSize(Global.getValueType());
    // An earlier launch may have left anything in a program-scope variable.
    Added->HoldsInput = !IsTable && Added->Space != AddressSpace::Local;
  }
  for (const Instruction &Next : Kernel.Body.getEntryBlock())
    if (const auto *Slot = dyn_cast<AllocaInst>(&Next))
      if (std::optional<TypeSize> Size = Slot->getAllocationSize(Layout))
        Add(Kind::Variable, *Slot, Kernel.Lowered.variableOf(*Slot))->Size =
            *Size;
}

/// Follows a[i].b[j] from the outside in. Pointer arithmetic ends the chain,
/// since &a[n] is a fine place to start counting from.
static void findSubscripts(const Value &Pointer, uint64_t Size,
                           const DataLayout &Layout,
                           SmallVectorImpl<Subscript> &Subscripts) {
  using namespace PatternMatch;
  const auto *Step = dyn_cast<GEPOperator>(&Pointer);
  // A cast to a wider type also makes the element a mere starting point.
  if (Step && Size > Layout.getTypeAllocSize(Step->getResultElementType()))
    return;
  for (; Step && Step->getNumIndices() == 2 &&
         match(Step->getOperand(1), m_Zero());
       Step = dyn_cast<GEPOperator>(Step->getPointerOperand())) {
    const auto *Array = dyn_cast<ArrayType>(Step->getSourceElementType());
    const auto *Outer = dyn_cast<GEPOperator>(Step->getPointerOperand());
    if (Outer && Outer->getResultElementType() != Step->getSourceElementType())
      Outer = nullptr;
    // tile[0][i] walks a whole tile on purpose, and a member of length one is
    // how C89 spells a flexible array.
    bool IsFlat = Outer ? Outer->getSourceElementType()->isArrayTy() &&
                              Outer->hasAllZeroIndices()
                        : isa<GlobalVariable>(Step->getPointerOperand());
    if (Array && Array->getNumElements() > 1 && !IsFlat)
      Subscripts.push_back({Step->getOperand(2), Array->getNumElements()});
    if (!Outer)
      break;
  }
}

Access &Accesses::add(const Instruction &At, Access::Kind Does,
                      const Value &Pointer, uint64_t Size) {
  FirstOf.try_emplace(&At, All.size());
  Access &Added = All.emplace_back(
      Access{static_cast<unsigned>(All.size()), &At, Does, &Pointer, Size});
  std::tie(Added.Vector, Added.VectorSize) = vectorAround(At);
  if (Added.isAtomic())
    Added.Scope = scopeOf(At);
  SmallVector<const Value *> Bases = {&Pointer};
  if (Pointer.getType()->isPointerTy()) {
    Bases.clear();
    getUnderlyingObjects(&Pointer, Bases, nullptr, /*MaxLookup=*/0);
    findSubscripts(Pointer, Size, At.getDataLayout(), Added.Subscripts);
  }
  for (const Value *Base : Bases) {
    const MemoryObject *Object =
        isa<ConstantPointerNull>(Base) ? &Objects.front() : objectAt(*Base);
    Added.IsResolved &= Object != nullptr;
    if (Object && !is_contained(Added.Objects, Object))
      Added.Objects.push_back(Object);
  }
  if (!Added.IsResolved) {
    Added.Objects.clear();
    for (const MemoryObject &Object : drop_begin(Objects))
      if (spaceOf(Pointer) == Object.Space ||
          spaceOf(Pointer) == AddressSpace::Generic)
        Added.Objects.push_back(&Object);
  }
  return Added;
}

void Accesses::addCall(const CallBase &Call) {
  using Kind = Access::Kind;
  constexpr uint64_t HandleSize = 8;
  Builtin Called = builtinOf(Call);
  if (Called.needsConvergence())
    Collectives.push_back(&Call);
  if (const auto *Bulk = dyn_cast<MemIntrinsic>(&Call)) {
    const auto *Fixed = dyn_cast<ConstantInt>(Bulk->getLength());
    auto AddSide = [&](Kind Does, const Value &Pointer) {
      add(Call, Does, Pointer, Fixed ? Fixed->getZExtValue() : 1).Count =
          Fixed ? nullptr : Bulk->getLength();
    };
    if (const auto *Transfer = dyn_cast<MemTransferInst>(Bulk))
      AddSide(Kind::Read, *Transfer->getRawSource());
    AddSide(Kind::Write, *Bulk->getRawDest());
  } else if (Called.Kind == CallKind::AsyncCopy) {
    for (Kind Does : {Kind::Read, Kind::Write}) {
      const Value &Pointer = *Call.getArgOperand(Does == Kind::Read);
      Access &Side = add(Call, Does, Pointer, Called.elementSize());
      Side.IsCopy = true;
      Side.Count = Call.getArgOperand(2);
      Side.Subscripts.clear();
      if (Call.arg_size() == 5 && spaceOf(Pointer) != AddressSpace::Local)
        Side.Stride = Call.getArgOperand(3);
    }
  } else if (Called.Kind == CallKind::WaitForCopies) {
    Access &List = add(Call, Kind::Read, *Call.getArgOperand(1), HandleSize);
    List.Count = Call.getArgOperand(0);
    List.Subscripts.clear();
  } else if (Called.Kind == CallKind::ImageWrite) {
    Access &Pixel = add(Call, Kind::Write, *Call.getArgOperand(0), 1);
    Pixel.Coordinate = Call.getArgOperand(1);
    if (Call.arg_size() == 4)
      Pixel.Level = Call.getArgOperand(2);
  } else if (Called.Kind == CallKind::ImageRead) {
    // Only a read without a sampler can see what the kernel writes.
    if (Call.arg_size() == 2)
      add(Call, Kind::Read, *Call.getArgOperand(0), 1).Coordinate =
          Call.getArgOperand(1);
  } else if (Called.Kind == CallKind::Opaque) {
    Opaque.push_back(&Call);
  }
}

static uint16_t usedLanesOf(const Instruction &Load) {
  const auto *Vector = dyn_cast<FixedVectorType>(Load.getType());
  if (!Vector || Load.use_empty() || Vector->getNumElements() > 16)
    return UINT16_MAX;
  uint16_t Used = 0;
  for (const User *By : Load.users()) {
    const auto *Shuffle = dyn_cast<ShuffleVectorInst>(By);
    const auto *Lane = isa<ExtractElementInst>(By)
                           ? dyn_cast<ConstantInt>(By->getOperand(1))
                           : nullptr;
    if (Lane) {
      Used |= 1 << Lane->getLimitedValue(15);
    } else if (Shuffle && isa<UndefValue>(Shuffle->getOperand(1))) {
      for (int From : Shuffle->getShuffleMask())
        Used |= From >= 0 && From < 16 ? 1 << From : 0;
    } else {
      return UINT16_MAX;
    }
  }
  return Used;
}

void Accesses::addInstruction(const Instruction &Next) {
  using Kind = Access::Kind;
  auto SizeOf = [&](const Value &Moved) {
    return Next.getDataLayout().getTypeStoreSize(Moved.getType());
  };
  if (isa<LoadInst>(Next))
    add(Next, Next.isAtomic() ? Kind::AtomicRead : Kind::Read,
        *Next.getOperand(0), SizeOf(Next))
        .UsedLanes = usedLanesOf(Next);
  else if (isa<StoreInst>(Next))
    add(Next, Next.isAtomic() ? Kind::AtomicWrite : Kind::Write,
        *Next.getOperand(1), SizeOf(*Next.getOperand(0)));
  else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Next))
    add(Next, Kind::AtomicWrite, *Next.getOperand(0),
        SizeOf(*Next.getOperand(1)));
  else if (const auto *Call = dyn_cast<CallBase>(&Next))
    addCall(*Call);
}

Accesses::Accesses(const KernelDescription &Kernel, const ControlFlow &Flow) {
  addObjects(Kernel);
  for (Block Next : Flow.blocks())
    for (const Instruction &Step : *Next)
      addInstruction(Step);
  ByObject.resize(Objects.size());
  for (const Access &Made : All) {
    for (const MemoryObject *Object : Made.Objects) {
      ByObject[Object->Id].push_back(&Made);
      Objects[Object->Id].IsWritten |= Made.writes();
    }
  }
}

ArrayRef<Access> Accesses::madeBy(const Instruction &Maker) const {
  if (!isa<LoadInst, StoreInst, CallBase, AtomicRMWInst, AtomicCmpXchgInst>(
          Maker))
    return {};
  auto First = FirstOf.find(&Maker);
  if (First == FirstOf.end())
    return {};
  return all().drop_front(First->second).take_while([&](const Access &Made) {
    return Made.At == &Maker;
  });
}

bool isSameAddress(const Value &First, const Value &Second) {
  const auto *Left = dyn_cast<GetElementPtrInst>(&First);
  const auto *Right = dyn_cast<GetElementPtrInst>(&Second);
  return &First == &Second ||
         (Left && Right && Left->getNumOperands() == Right->getNumOperands() &&
          equal(Left->operand_values(), Right->operand_values(),
                [](const Value *Mine, const Value *Theirs) {
                  return isSameAddress(*Mine, *Theirs);
                }));
}

bool isUpdate(const Access &Write, const Access &Read) {
  ValueSet Parts;
  if (Write.storedValue() && !Write.isAtomic() &&
      isSameAddress(*Write.Pointer, *Read.Pointer))
    collectOperands(*Write.storedValue(), Parts);
  return Parts.contains(Read.At);
}

} // namespace clcheck

#include "Analysis/Policy/CallersData.h"
#include "Analysis/Kernel/Phases.h"
#include "Analysis/Kernel/Sources.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

uint32_t kernelsBounds(const KernelModel &Model, const Access &Made) {
  const DataInfluence &Data = Model.Data;
  Block In = Made.block();
  bool HasEnd = any_of(Made.Objects, std::mem_fn(&MemoryObject::hasLength));
  // A mask in memory may be what keeps a stencil off the edge of a buffer.
  if (!HasEnd && Made.Subscripts.empty() && Data.onRunning(In))
    return 0;
  uint32_t Bits = 0;
  auto Add = [&](size_t Level, ArrayRef<const Value *> Parts, uint64_t Length) {
    if ((HasEnd || Level) && Data.isLimitedByData(*Parts.front(), In))
      return;
    for (Side Towards : {Side::Low, Side::High})
      if (none_of(Parts, [&](const Value *Part) {
            return Data.isUnlimited(*Part, Towards, {In}, Length);
          }))
        Bits |= Watch::boundsBit(Level, Towards);
  };
  // In a[gid].b[i], the one index may be the caller's and the other not.
  for (auto [Depth, Level] : enumerate(Made.Subscripts))
    Add(Depth + 1, Level.Index, Level.Length);
  uint64_t Length = 0;
  if (!Made.Subscripts.empty())
    Length = Made.Subscripts.front().Length;
  else if (Made.Objects.size() == 1 && Made.Size)
    Length = Made.Objects[0]->Size.value_or(0) / Made.Size;
  if (HasEnd || !Data.onRunning(In))
    Add(0, Made.addressParts(), Length);
  return HasEnd ? Bits : Bits & ~Watch::boundsBit(0, Side::High);
}

bool mayGoEitherWay(const KernelModel &Model, const CmpInst &Test) {
  // A compare-and-swap that always failed would be tried again without end.
  const Loop *Around = Model.Flow.Loops.getLoopFor(Test.getParent());
  if (Around && Around->isLoopExiting(Test.getParent()) &&
      any_of(Test.operand_values(), [](const Value *Operand) {
        const auto *Old = dyn_cast<ExtractValueInst>(Operand);
        return Old && isa<AtomicCmpXchgInst>(Old->getAggregateOperand());
      }))
    return false;
  // "i < n" with a size from memory is the caller's, and so is "lid == winner".
  return all_of(Test.operand_values(),
                [&](const Value *Operand) {
                  return Model.Data.on(*Operand) || isa<Constant>(Operand) ||
                         isa<Argument>(Operand);
                }) &&
         Model.Data.on(Test) && (isa<FCmpInst>(Test) || Test.isEquality());
}

/// A plain read that only prepares an atomic on the same place, as in a
/// compare-and-swap loop or "if (v < *p) atomic_min(p, v)", may be stale.
static bool preparesAtomic(const KernelModel &Model, const Access &Read) {
  if (Read.Does != Access::Kind::Read || Read.Objects.empty())
    return false;
  return any_of(Model.Memory.to(*Read.Objects[0]), [&](const Access *Atomic) {
    if (Atomic->Does != Access::Kind::AtomicWrite ||
        !isSameAddress(*Atomic->Pointer, *Read.Pointer))
      return false;
    ValueSet Parts;
    for (const Value *Operand : Atomic->At->operand_values())
      collectOperands(*Operand, Parts);
    for (Block Controller : Model.Flow.allControllersOf(Atomic->block()))
      collectOperands(*conditionOf(Controller), Parts);
    return Parts.contains(Read.At);
  });
}

static bool hasDataAddress(const KernelModel &Model, const Access &Made) {
  return any_of(Made.addressParts(),
                [&](const Value *Part) { return Model.Data.on(*Part); });
}

/// Whether many different inputs give one result: a byte, a mask, a remainder,
/// or a cell computed from a position.
static bool narrows(const Instruction &Step) {
  constexpr uint64_t WidestMask = 0xFFFF;
  uint64_t Mask = 0;
  if (match(&Step, m_And(m_Value(), m_ConstantInt(Mask))))
    return Mask <= WidestMask;
  if (match(&Step, m_IRem(m_Value(), m_Value())))
    return true;
  if (isa<ZExtInst, SExtInst>(Step))
    return Step.getOperand(0)->getType()->isIntOrIntVectorTy(8);
  if (!Step.getType()->isIntOrIntVectorTy() ||
      isa<CmpInst, BitCastInst>(Step) || Step.getNumOperands() == 0 ||
      !Step.getOperand(0)->getType()->isFPOrFPVectorTy())
    return false;
  // An index that is kept in a float and rounded is only converted.
  ValueSet Parts;
  collectOperands(Step, Parts);
  return any_of(Parts, [](const Value *Part) {
    return match(Part, m_FMul(m_Value(), m_Value())) ||
           match(Part, m_FDiv(m_Value(), m_Value())) ||
           match(Part, m_Intrinsic<Intrinsic::fmuladd>());
  });
}

/// What Computed is made of, less the tests that choose between values. Empty
/// if that holds data, unlike a rank or the result of a search.
static ValueSet partsWithoutData(const Value &Computed) {
  ValueSet Parts;
  Parts.insert(&Computed);
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    const auto *Step = dyn_cast<Instruction>(Parts[Next]);
    if (!Step || isa<CmpInst>(Step))
      continue;
    if (Step->mayReadFromMemory() || Step->getType()->isFPOrFPVectorTy())
      return {};
    Parts.insert_range(Step->operand_values());
  }
  return Parts;
}

/// Where a search ends, whichever work-item makes it.
static bool isSearchResult(const Value &Index) {
  ValueSet Parts = partsWithoutData(Index);
  return !Parts.empty() && all_of(Parts, [](const Value *Part) {
    return queryOf(*Part) == Query::None;
  });
}

/// Whether no caller can keep the work-items apart: all data that differs
/// within Unit enters the address narrowed, and no id does.
static bool mustCollide(const KernelModel &Model, const Access &Made,
                        Spread Unit) {
  ValueSet Parts;
  Parts.insert(Made.Pointer);
  bool IsNarrowed = false;
  // In a buffer, the keys that are sought may all differ.
  bool IsLocal = Made.Objects.front()->Space == AddressSpace::Local;
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    const auto *Step = dyn_cast<Instruction>(Parts[Next]);
    if (!Step || Model.Uniform.of(*Step) <= Unit)
      continue;
    if (Model.Data.on(*Step) > Unit &&
        (narrows(*Step) ||
         (IsLocal && isa<PHINode>(Step) && isSearchResult(*Step))))
      IsNarrowed = true;
    else if (isa<PHINode>(Step) || Step->mayReadFromMemory() ||
             queryOf(*Step) != Query::None)
      return false;
    else
      Parts.insert_range(Step->operand_values());
  }
  return IsNarrowed;
}

/// "a[i] = ...; ... = a[index[i]];" reads what the kernel has just published,
/// whichever elements the indices pick. With an offset, or the other way round,
/// they may well pick another part of the buffer. The same goes for an atomic
/// on what its group has just cleared.
static bool gathersWhatIsPublished(const KernelModel &Model,
                                   const Access &Write, const Access &Read,
                                   bool InGroup) {
  if (Write.Does != Access::Kind::Write ||
      (Read.writes() && !(Read.isAtomic() && InGroup)) ||
      hasDataAddress(Model, Write) || Model.Data.onRunning(Write.block()))
    return false;
  ValueSet Parts;
  collectOperands(*Write.Pointer, Parts);
  collectOperands(*Read.Pointer, Parts);
  auto Never = [](const Instruction &) { return false; };
  return none_of(Parts,
                 [](const Value *Part) {
                   return isa<Argument>(Part) && Part->getType()->isIntegerTy();
                 }) &&
         canReach(*Write.At, *Read.At, Never) &&
         !canReach(*Read.At, *Write.At, Never);
}

/// "bins[value * WIDTH + lid]++" gives each work-item a table of its own, which
/// only a value that is out of range leaves.
static bool staysInOwnColumn(const KernelModel &Model, const Access &Made) {
  if (Made.isAtomic() || Model.Data.on(*Made.Pointer) != Spread::Item ||
      none_of(Model.Memory.to(*Made.Objects.front()), [&](const Access *Write) {
        return Write->writes() && isSameAddress(*Write->Pointer, *Made.Pointer);
      }))
    return false;
  return any_of(termsOf(*Made.Pointer), [&](const Value *Term) {
    // "lid % 12" is a column too, but "lid / 32" is many work-items' table.
    ValueSet Parts;
    collectOperands(*Term, Parts);
    return !Model.Data.on(*Term) && !match(Term, m_Shr(m_Value(), m_Value())) &&
           !match(Term, m_IDiv(m_Value(), m_Value())) &&
           any_of(Parts, [](const Value *Part) {
             return queryOf(*Part) == Query::LocalId;
           });
  });
}

/// A merge stores where its search ends, while others still read the array. No
/// caller can keep those apart, unless both stay in one work-item's own part.
static bool overwritesWhatOthersRead(const KernelModel &Model,
                                     const Access &Write, const Access &Read) {
  ValueSet Parts = partsWithoutData(*Write.Pointer);
  if (Write.Does != Access::Kind::Write || Read.Does != Access::Kind::Read ||
      hasDataAddress(Model, Read) || Parts.empty())
    return false;
  // An own part takes a pitch, of the id or of the rest.
  ValueSet ReadsTerms = termsOf(*Read.Pointer);
  bool HasPitch =
      Write.Subscripts.size() > 1 || any_of(Parts, [](const Value *Part) {
        return match(Part, m_Mul(m_Value(), m_Value())) ||
               match(Part, m_Shl(m_Value(), m_Value()));
      });
  return !HasPitch || none_of(termsOf(*Write.Pointer), [&](const Value *Term) {
    return ReadsTerms.contains(Term) && Model.Uniform.of(*Term) > Spread::Group;
  });
}

/// "if (v > limit) *out = v" lets in whoever is past a threshold. It takes an
/// equality or a window to single one work-item out.
static bool admitsMany(const KernelModel &Model, const Access &Store) {
  ValueSet Parts;
  for (Block Controller : Model.Flow.allControllersOf(Store.block()))
    collectSources(Model, *conditionOf(Controller), Parts);
  SmallVector<const Value *> Tests(
      make_filter_range(Parts, [&](const Value *Part) {
        return isa<CmpInst>(Part) && Model.Data.on(*Part);
      }));
  if (Tests.size() != 1 || Model.Uniform.of(*Store.Pointer) > Spread::Group)
    return false;
  // Flags and neighbours' sums may well differ at one place alone.
  const auto &Test = *cast<CmpInst>(Tests.front());
  return !Test.isEquality() && !match(Test.getOperand(1), m_Zero()) &&
         any_of(Test.operand_values(), [&](const Value *Side) {
           return Model.Uniform.of(*Side) <= Spread::Group;
         });
}

/// Whether the whole group makes one store, and Other is that store too, or
/// reads back what its work-item has stored there.
static bool repeatsOwnStore(const KernelModel &Model, const Access &Store,
                            const Access &Other) {
  if (Store.Does != Access::Kind::Write || !Store.storedValue() ||
      Model.Uniform.of(*Store.storedValue()) > Spread::Group ||
      Model.Uniform.ofRunning(Store.block()) > Spread::Group)
    return false;
  return &Store == &Other ||
         (!Other.writes() &&
          Model.Uniform.of(*Store.Pointer) <= Spread::Group &&
          !Model.Data.on(*Store.storedValue()) &&
          !Model.Flow.Loops.getLoopFor(Store.block()) &&
          Model.Flow.Dominators.dominates(Store.At, Other.At));
}

static StringRef conditionOnRace(const KernelModel &Model, const Fault &Seen) {
  const Access &Later = *Seen.Made;
  const Access &Earlier = *Seen.OtherMade;
  const DataInfluence &Data = Model.Data;
  bool IsLocal = Seen.Object->Space == AddressSpace::Local;
  bool InGroup = Seen.Key.Kind == FaultKind::RaceInGroup;
  // A count or a sum, as in "if (hit) ++*count", is there for many to add to.
  bool Updates = isUpdate(Later, Earlier) || isUpdate(Earlier, Later);
  if ((Earlier.isAtomic() && preparesAtomic(Model, Later)) ||
      (Later.isAtomic() && preparesAtomic(Model, Earlier)))
    return "the read only prepares an atomic, and may be stale";

  if (InGroup && !Seen.PassOrder && !Seen.SharesVector &&
      (repeatsOwnStore(Model, Later, Earlier) ||
       repeatsOwnStore(Model, Earlier, Later)))
    return "the work-items store the same value";

  // Whatever data picks in a local table meets the work-item that fills it.
  // Elsewhere the caller's indices may keep work-items apart.
  unsigned Scattered =
      hasDataAddress(Model, Later) + hasDataAddress(Model, Earlier);
  bool IsTable =
      IsLocal &&
      ((!staysInOwnColumn(Model, Later) && !staysInOwnColumn(Model, Earlier)) ||
       overwritesWhatOthersRead(Model, Later, Earlier) ||
       overwritesWhatOthersRead(Model, Earlier, Later));
  if (Scattered > IsTable &&
      !(Updates &&
        mustCollide(Model, Later, InGroup ? Spread::Group : Spread::Launch)) &&
      !gathersWhatIsPublished(Model, Later, Earlier, InGroup) &&
      !gathersWhatIsPublished(Model, Earlier, Later, InGroup))
    return "not if the indices from memory keep the work-items apart";

  // "if (a[gid] == key) *found = gid" may let only one in, and a colouring in
  // memory only those that are apart. No caller colours a local tile.
  Spread Apart = InGroup ? Spread::SubGroup : Spread::Group;
  bool IsExchange = IsLocal && (Later.writes() != Earlier.writes() ||
                                Later.isAtomic() != Earlier.isAtomic());
  if (Data.onRunning(Later.block()) >= Apart &&
      Data.onRunning(Earlier.block()) >= Apart && !Updates && !IsExchange &&
      !(&Later == &Earlier && admitsMany(Model, Later)))
    return "not if the data lets only one of the work-items get there";
  return "";
}

/// For an access that it switches off, an application passes any buffer. A
/// recording has that buffer, and not the switch.
static bool mayBeStandIn(const KernelModel &Model, const Fault &Seen) {
  const LaunchFacts &Facts = Model.Kernel.Facts;
  bool RestsOnBuffers = Seen.Key.isRace()
                            ? !Facts.Overlaps.empty()
                            : Seen.Key.Kind == FaultKind::OutOfBounds &&
                                  (!Seen.Object || !Seen.Object->Declared ||
                                   Seen.Object->StatedLength);
  return Facts.IsRecorded && RestsOnBuffers &&
         any_of(std::array{Seen.Key.At, Seen.Key.Other},
                [&](const Instruction *Step) {
                  return Step && Model.Data.isSwitchedByData(Step->getParent());
                });
}

static bool mayPickOnlyWhatIsSet(const KernelModel &Model, const Fault &Seen) {
  ArrayRef<const Access *> All = Model.Memory.to(*Seen.Object);
  // A count or a sum sets no element that was unset.
  auto Sets = [&](const Access *Made) {
    if (const auto *Atomic = dyn_cast<AtomicRMWInst>(Made->At))
      return Atomic->getOperation() == AtomicRMWInst::Xchg;
    return Made->writes() && none_of(All, [&](const Access *Read) {
             return isUpdate(*Made, *Read);
           });
  };
  return any_of(All,
                [&](const Access *Made) {
                  return hasDataAddress(Model, *Made) &&
                         (Made == Seen.Made || Sets(Made));
                }) &&
         any_of(All, [](const Access *Made) {
           return Made->Does == Access::Kind::Write || isa<StoreInst>(Made->At);
         });
}

StringRef conditionOnData(const KernelModel &Model, const Fault &Seen) {
  if (mayBeStandIn(Model, Seen))
    return "not if the data switches the access off, and the buffer only "
           "stands in";
  if (Seen.Key.isRace())
    return conditionOnRace(Model, Seen);
  if (Seen.Key.Kind == FaultKind::UnsetRead && Seen.Object &&
      mayPickOnlyWhatIsSet(Model, Seen))
    return "not if the indices from memory pick only elements that are set";
  return "";
}

} // namespace clcheck

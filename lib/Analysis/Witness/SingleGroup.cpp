#include "Analysis/Witness/SingleGroup.h"
#include "Frontend/IR/Builtins.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

static bool holdsId(const ValueSet &Parts, Query Id, uint64_t Dimension) {
  return any_of(Parts, [&](const Value *Part) {
    return (Id == Query::GlobalId && queryOf(*Part) == Query::GlobalLinearId) ||
           (queryOf(*Part) == Id &&
            dimensionOf(cast<CallBase>(*Part)).value_or(Dimension) ==
                Dimension);
  });
}

static ValueSet partsOf(const Access &Made) {
  ValueSet Parts;
  collectOperands(*Made.Pointer, Parts);
  return Parts;
}

bool indexesLocalMemoryByGlobalId(const KernelModel &Model,
                                  uint64_t Dimension) {
  // Anything else may bring the id back into the group's range.
  auto OnlyGrows = [](const Value *Part) {
    return isa<Argument, GetElementPtrInst, CastInst>(Part) ||
           queryOf(*Part) != Query::None ||
           match(Part, m_Add(m_Value(), m_Value())) ||
           match(Part, m_Mul(m_Value(), m_Value())) ||
           match(Part, m_Shl(m_Value(), m_Value()));
  };
  return any_of(Model.Memory.all(), [&](const Access &Made) {
    if (!Made.IsResolved || Made.Objects.front()->Space != AddressSpace::Local)
      return false;
    ValueSet Parts = partsOf(Made);
    return all_of(Parts, OnlyGrows) &&
           holdsId(Parts, Query::GlobalId, Dimension);
  });
}

/// It is written by the global id, and read back by the local one.
static bool mixesIds(const KernelModel &Model, const MemoryObject &Buffer,
                     uint64_t Dimension) {
  bool ReadsByLocalId = false;
  for (const Access *Made : Model.Memory.to(Buffer)) {
    ValueSet Parts = partsOf(*Made);
    bool IsGlobal = holdsId(Parts, Query::GlobalId, Dimension);
    if (Made->writes() && !IsGlobal)
      return false;
    ReadsByLocalId |= !IsGlobal && holdsId(Parts, Query::LocalId, Dimension);
  }
  return ReadsByLocalId;
}

bool neverTellsGroupsApart(const KernelModel &Model, uint64_t Dimension) {
  SmallPtrSet<const MemoryObject *, 4> Mixed;
  // Without a barrier, the local id is more likely a slip.
  for (const MemoryObject &Object : Model.Memory.objects())
    if (Object.Space == AddressSpace::Global && Object.IsWritten &&
        !Model.Memory.collectives().empty() &&
        mixesIds(Model, Object, Dimension))
      Mixed.insert(&Object);
  ValueSet Steering;
  for (Block Member : Model.Flow.blocks())
    if (const Value *Condition = conditionOf(Member))
      collectOperands(*Condition, Steering);
  for (const Access &Made : Model.Memory.all()) {
    if (Made.Objects.size() == 1 && Mixed.contains(Made.Objects[0]))
      continue;
    for (const Value *Part : {Made.Pointer, Made.Coordinate, Made.Count})
      if (Part)
        collectOperands(*Part, Steering);
  }
  return !holdsId(Steering, Query::GlobalId, Dimension);
}

} // namespace clcheck

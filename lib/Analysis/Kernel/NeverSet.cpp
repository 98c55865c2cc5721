#include "Analysis/Kernel/NeverSet.h"
#include "Frontend/IR/Flatten.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

/// A mask or a choice may throw the garbage away.
static bool passesOn(const User &Step) {
  return isa<CastInst, CmpInst, GetElementPtrInst>(Step) ||
         (isa<BinaryOperator>(Step) &&
          cast<Instruction>(Step).getOpcode() != Instruction::And);
}

static bool takesEffect(const KernelModel &Model, const Instruction &Start) {
  ValueSet Derived;
  Derived.insert(&Start);
  for (size_t Next = 0; Next < Derived.size(); ++Next) {
    if (isa<BranchInst, SwitchInst>(Derived[Next]))
      return true;
    // What is computed on one path alone is computed to be used.
    if (!passesOn(*cast<User>(Derived[Next])) &&
        !(Next && isa<PHINode>(Derived[Next])))
      continue;
    for (const User *By : Derived[Next]->users()) {
      if (any_of(Model.Memory.madeBy(*cast<Instruction>(By)),
                 [&](const Access &Made) {
                   return Made.Pointer == Derived[Next] ||
                          (Made.storedValue() == Derived[Next] &&
                           Made.IsResolved &&
                           Made.Objects.front()->Space == AddressSpace::Global);
                 }))
        return true;
      Derived.insert(By);
    }
  }
  return false;
}

std::vector<NeverSet> findNeverSet(const KernelModel &Model) {
  std::vector<NeverSet> Found;
  SmallPtrSet<const Value *, 4> Seen;
  for (Block Member : Model.Flow.blocks())
    for (const Instruction &Step : *Member)
      for (const Value *Operand : Step.operand_values())
        if (const auto *Unset = dyn_cast<Instruction>(Operand);
            Unset && isUnsetValue(*Unset) && !Unset->getType()->isVectorTy() &&
            !Seen.contains(Unset) && takesEffect(Model, Step)) {
          Seen.insert(Unset);
          Found.push_back({Unset, &Step});
        }
  return Found;
}

/// By value, a bit for each lane that may be unset.
using UnsetLanes = DenseMap<const Value *, uint64_t>;

static uint64_t allLanesOf(const Value &Held) {
  const auto *Vector = dyn_cast<FixedVectorType>(Held.getType());
  return maskTrailingOnes<uint64_t>(
      Vector ? std::min(Vector->getNumElements(), 64U) : 1);
}

static uint64_t unsetLanesOf(const Instruction &Step, const UnsetLanes &Known) {
  auto Operand = [&](unsigned Index) {
    return Known.lookup(Step.getOperand(Index));
  };
  uint64_t Lane = 0;
  if (match(&Step, m_InsertElt(m_Value(), m_Value(), m_ConstantInt(Lane))) &&
      Lane < 64)
    return (Operand(0) & ~(uint64_t(1) << Lane)) | Operand(1) << Lane;
  if (match(&Step, m_ExtractElt(m_Value(), m_ConstantInt(Lane))) && Lane < 64)
    return Operand(0) >> Lane & 1;
  uint64_t Lanes = 0;
  if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&Step)) {
    int Half = popcount(allLanesOf(*Step.getOperand(0)));
    for (auto [Into, From] : enumerate(Shuffle->getShuffleMask()))
      if (From >= 0)
        Lanes |= (Operand(From >= Half) >> From % Half & 1) << Into % 64;
    return Lanes;
  }
  // The simulator takes a built-in that mixes lanes to ignore the unset ones.
  for (const Value *Part : Step.operand_values())
    if (uint64_t Own = Known.lookup(Part))
      Lanes |= allLanesOf(*Part) == allLanesOf(Step) ? Own : allLanesOf(Step);
  return Lanes;
}

/// Whether the step stores a vector with some lane set, which nothing reads
/// back.
static bool storesPadding(const KernelModel &Model, const Use &Stored,
                          uint64_t Lanes) {
  ArrayRef<Access> Made =
      Model.Memory.madeBy(*cast<Instruction>(Stored.getUser()));
  return Lanes != allLanesOf(*Stored) && Made.size() == 1 &&
         !is_contained(Made[0].addressParts(), Stored.get()) &&
         all_of(Made[0].Objects, [&](const MemoryObject *Object) {
           return all_of(Model.Memory.to(*Object), [](const Access *Other) {
             return Other->Does == Access::Kind::Write;
           });
         });
}

bool mayUseUnsetVariable(const KernelModel &Model) {
  UnsetLanes Known;
  SmallVector<const Instruction *> Pending;
  for (const Instruction &Step : instructions(Model.Kernel.Body)) {
    if (isUnsetValue(Step)) {
      Known[&Step] = allLanesOf(Step);
      Pending.push_back(&Step);
    }
  }
  while (!Pending.empty()) {
    const Instruction *Source = Pending.pop_back_val();
    for (const Use &Next : Source->uses()) {
      const auto &By = *cast<Instruction>(Next.getUser());
      if (By.isTerminator() || By.mayReadOrWriteMemory()) {
        if (!storesPadding(Model, Next, Known.lookup(Source)))
          return true;
      } else if (uint64_t Lanes = unsetLanesOf(By, Known);
                 Lanes & ~Known.lookup(&By)) {
        Known[&By] |= Lanes;
        Pending.push_back(&By);
      }
    }
  }
  return false;
}

} // namespace clcheck

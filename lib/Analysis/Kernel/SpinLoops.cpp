#include "Analysis/Kernel/SpinLoops.h"
#include "Analysis/Kernel/Phases.h"
#include "Analysis/Kernel/Sources.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clcheck {

static bool isInvariant(const Value &Computed, const Loop &Around) {
  ValueSet Parts;
  collectOperands(Computed, Parts);
  return none_of(Parts, [&](const Value *Part) {
    const auto *Step = dyn_cast<Instruction>(Part);
    return Step && Around.contains(Step) &&
           (isa<PHINode>(Step) || Step->mayReadFromMemory());
  });
}

/// Whether making it again changes nothing. A compare-exchange that expects
/// what it last saw gets somewhere, and so does a counter.
static bool isPoll(const Access &Made, const Loop &Around) {
  const auto *Update = dyn_cast<AtomicRMWInst>(Made.At);
  return Made.IsResolved && Made.Objects.size() == 1 &&
         Made.Objects[0]->isShared() &&
         all_of(Made.At->operand_values(),
                [&](const Value *Operand) {
                  return isInvariant(*Operand, Around);
                }) &&
         (!Update || match(Update->getValOperand(), m_Zero()) ||
          is_contained(
              {AtomicRMWInst::Xchg, AtomicRMWInst::Or, AtomicRMWInst::And},
              Update->getOperation()));
}

/// The access that the loop's only test waits on. Null if anything else can end
/// the loop, such as a count of attempts.
static const Access *pollOf(const KernelModel &Model, const Loop &Around) {
  Block Exit = Around.getExitingBlock();
  if (!Exit || !conditionOf(Exit) ||
      any_of(Model.Memory.collectives(),
             [&](const CallBase *Call) { return Around.contains(Call); }))
    return nullptr;
  ValueSet Parts;
  collectSources(Model, *conditionOf(Exit), Parts);
  const Access *Poll = nullptr;
  for (const Value *Part : Parts) {
    const auto *Step = dyn_cast<Instruction>(Part);
    if (!Step || !Around.contains(Step))
      continue;
    ArrayRef<Access> Made = Model.Memory.madeBy(*Step);
    if (Made.empty() ? isa<BinaryOperator>(Step) &&
                           any_of(Step->users(), IsaPred<PHINode>)
                     : Poll || !isPoll(Made.front(), Around))
      return nullptr;
    if (!Made.empty())
      Poll = &Made.front();
  }
  return Poll;
}

/// "if (lid == 0)" lets one work-item take the lock for its group.
static bool isLeadersOnly(const KernelModel &Model, const Loop &Around) {
  return any_of(
      Model.Flow.allControllersOf(Around.getHeader()), [&](Block Controller) {
        const auto *Test = dyn_cast<ICmpInst>(conditionOf(Controller));
        return Test && Test->isEquality() && !Model.Data.on(*Test) &&
               Model.Uniform.of(*Test) == Spread::Item;
      });
}

static bool keepsWaiting(const KernelModel &Model, const Loop &Around,
                         const Access &Poll, const Access &Release) {
  auto Reaches = [&](const Access &From, const Access &To) {
    return canReach(
        *From.At, *To.At, [](const Instruction &) { return false; },
        [&](Block Earlier, Block Later) {
          return !Model.Flow.Dominators.dominates(Later, Earlier);
        });
  };
  // The poll may be at the end of the loop, with the exit at its start.
  bool Follows = canReach(*Around.getHeader()->getFirstNonPHIIt(), *Release.At,
                          [](const Instruction &) { return false; });
  if (Reaches(Release, Poll))
    return false;
  bool IsOwnPlace = Model.Uniform.of(*Poll.Pointer) == Spread::Item;
  bool IsLocal = Poll.Objects[0]->Space == AddressSpace::Local;
  const auto *Update = dyn_cast<AtomicRMWInst>(Poll.At);
  if (Poll.writes() &&
      !(Update && Update->getOperation() != AtomicRMWInst::Xchg &&
        match(Update->getValOperand(), m_Zero())))
    return Follows && !isLeadersOnly(Model, Around) &&
           (!IsOwnPlace || Model.Data.on(*Poll.Pointer));
  // A flag that a whole group waits on is another group's to raise.
  if (Follows) {
    ValueSet Parts;
    collectOperands(*Poll.Pointer, Parts);
    return IsLocal || (IsOwnPlace && !isLeadersOnly(Model, Around) &&
                       any_of(Parts, [](const Value *Part) {
                         return queryOf(*Part) == Query::GlobalId;
                       }));
  }
  std::vector<Block> Deciding = Model.Flow.allControllersOf(Release.block());
  auto Shared = make_filter_range(Deciding, [&](Block Controller) {
    return is_contained(Model.Flow.allControllersOf(Poll.block()), Controller);
  });
  // The innermost branch that they share is the one that parts them.
  Block Parting = nullptr;
  for (Block Controller : Shared)
    Parting = Controller;
  return Parting && Model.Uniform.of(*Parting->getTerminator()) == Spread::Item;
}

std::vector<SpinLoop> findSpinLoops(const KernelModel &Model) {
  std::vector<SpinLoop> Found;
  for (const Loop *Around : Model.Flow.Loops.getLoopsInPreorder()) {
    const Access *Poll = pollOf(Model, *Around);
    if (!Poll)
      continue;
    SmallVector<const Access *> Writes(make_filter_range(
        Model.Memory.to(*Poll->Objects[0]),
        [&](const Access *Made) { return Made != Poll && Made->writes(); }));
    // Whoever wins the lock may do its work and release it within the loop.
    if (any_of(Writes,
               [&](const Access *Made) { return Around->contains(Made->At); }))
      continue;
    auto *Release = find_if(Writes, [&](const Access *Made) {
      return keepsWaiting(Model, *Around, *Poll, *Made);
    });
    if (Release != Writes.end())
      Found.push_back(
          {Around->getExitingBlock()->getTerminator(), Poll, *Release});
  }
  return Found;
}

} // namespace clcheck

#include "Frontend/IR/Probes.h"
#include "Frontend/IR/OperandMarks.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace clcheck {

void probeVariable(LoweredProgram &Lowered, const Location &Declared,
                   const Location &Named) {
  for (Function &Body : *Lowered.Module) {
    // A macro may use its argument several times.
    SmallVector<Instruction *> Reads;
    SmallVector<Instruction *> Writes;
    for (Instruction &Step : instructions(Body)) {
      const Value *Pointer = getLoadStorePointerOperand(&Step);
      const Variable *Held =
          Pointer ? Lowered.variableOf(*Pointer->stripPointerCasts()) : nullptr;
      if (!Held || Held->At.place() != Declared.place() ||
          !getLoadStoreType(&Step)->isIntegerTy())
        continue;
      // A parameter is stored with no place, and an assignment at its operator.
      const DebugLoc &At = Step.getDebugLoc();
      bool IsOnLine = At && At.getLine() == Named.Line;
      if (isa<LoadInst>(Step) && IsOnLine && At.getCol() == Named.Column)
        Reads.push_back(&Step);
      if (isa<StoreInst>(Step) &&
          (Writes.empty() || Writes.front()->getDebugLoc() == At) &&
          (At && At.getLine() ? IsOnLine && At.getCol() >= Named.Column
                              : Named.place() == Declared.place()))
        Writes.push_back(&Step);
    }
    for (Instruction *Step : Reads.empty() ? Writes : Reads) {
      Value &Probed = Reads.empty() ? *Step->getOperand(0) : *Step;
      IRBuilder<> Build(Step->getNextNode());
      markOperand(
          Build, OperandRole::Probe, Probed,
          ConstantRange::getEmpty(Probed.getType()->getIntegerBitWidth()),
          Probed);
    }
  }
}

} // namespace clcheck

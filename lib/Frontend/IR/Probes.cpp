#include "Frontend/IR/Probes.h"
#include "Frontend/IR/OperandMarks.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace clcheck {

void probeVariable(LoweredProgram &Lowered, const Location &Declared,
                   const Location &Named) {
  for (Function &Body : *Lowered.Module) {
    Instruction *Read = nullptr;
    Instruction *Write = nullptr;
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
      if (isa<LoadInst>(Step) && IsOnLine && At.getCol() == Named.Column &&
          !Read)
        Read = &Step;
      if (isa<StoreInst>(Step) && !Write &&
          (At && At.getLine() ? IsOnLine && At.getCol() >= Named.Column
                              : Named.place() == Declared.place()))
        Write = &Step;
    }
    if (!Read && !Write)
      continue;
    Value &Probed = Read ? *Read : *Write->getOperand(0);
    IRBuilder<> Build((Read ? Read : Write)->getNextNode());
    markOperand(Build, OperandRole::Probe, Probed,
                ConstantRange::getEmpty(Probed.getType()->getIntegerBitWidth()),
                Probed);
  }
}

} // namespace clcheck

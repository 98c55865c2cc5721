#include "Frontend/IR/LoweredProgram.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace clcheck {

static constexpr StringLiteral VariableMetadata = "clcheck.variable";
/// LLVM makes names unique by appending to them; this marks where they end.
static constexpr StringLiteral NameEnd = ".var";

void LoweredProgram::describe(Value &Storage, Variable Declared) {
  MDNode *Index =
      MDNode::get(Context, ConstantAsMetadata::get(ConstantInt::get(
                               Type::getInt64Ty(Context), Variables.size())));
  if (auto *Slot = dyn_cast<AllocaInst>(&Storage)) {
    Slot->setMetadata(VariableMetadata, Index);
    Slot->setName(Declared.Name + NameEnd);
  } else {
    cast<GlobalObject>(Storage).setMetadata(VariableMetadata, Index);
  }
  Variables.push_back(std::move(Declared));
}

const Variable *LoweredProgram::variableOf(const Value &Storage) const {
  const MDNode *Index = nullptr;
  if (const auto *Slot = dyn_cast<Instruction>(&Storage))
    Index = Slot->getMetadata(VariableMetadata);
  else if (const auto *Global = dyn_cast<GlobalObject>(&Storage))
    Index = Global->getMetadata(VariableMetadata);
  if (!Index)
    return nullptr;
  return &Variables[mdconst::extract<ConstantInt>(Index->getOperand(0))
                        ->getZExtValue()];
}

StringRef promotedName(const Value &Promoted) {
  StringRef Name = Promoted.getName();
  return Name.contains(NameEnd) && !Name.contains(".sroa")
             ? Name.split(NameEnd).first
             : "";
}

} // namespace clcheck

#include "Offline/NvidiaImages.h"
#include "Offline/Machine.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace clcheck {

static std::vector<CallInst *> imageInstructionsIn(Module &Code) {
  std::vector<CallInst *> Found;
  for (Function &Next : Code)
    for (Instruction &Step : instructions(Next))
      if (auto *Call = dyn_cast<CallInst>(&Step); Call && Call->isInlineAsm())
        if (is_contained({"tex", "txq", "suq", "sust"},
                         cast<InlineAsm>(Call->getCalledOperand())
                             ->getAsmString()
                             .split('.')
                             .first))
          Found.push_back(Call);
  return Found;
}

void inlineImageUses(Module &Code) {
  SetVector<Function *> Users;
  for (CallInst *Call : imageInstructionsIn(Code)) {
    // Two that became one would have to choose their image as they run.
    Call->addFnAttr(Attribute::NoMerge);
    Users.insert(Call->getFunction());
  }
  for (size_t Index = 0; Index < Users.size(); ++Index) {
    Function &Helper = *Users[Index];
    if (isKernel(Helper))
      continue;
    Helper.removeFnAttr(Attribute::OptimizeNone);
    Helper.removeFnAttr(Attribute::NoInline);
    Helper.addFnAttr(Attribute::AlwaysInline);
    for (User *Use : Helper.users())
      if (auto *Call = dyn_cast<CallInst>(Use))
        Users.insert(Call->getFunction());
  }
}

static void declareParameters(Function &Kernel) {
  const MDNode *Types = Kernel.getMetadata("kernel_arg_base_type");
  const MDNode *Accesses = Kernel.getMetadata("kernel_arg_access_qual");
  LLVMContext &Context = Kernel.getContext();
  for (unsigned Index = 0; Types && Index < Types->getNumOperands(); ++Index) {
    StringRef Access = cast<MDString>(Accesses->getOperand(Index))->getString();
    StringRef Kind = Access == "read_only" ? "rdoimage" : "wroimage";
    if (cast<MDString>(Types->getOperand(Index))->getString() == "sampler_t")
      Kind = "sampler";
    else if (Access == "none")
      continue;
    Kernel.getParent()
        ->getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(MDNode::get(
            Context,
            {ValueAsMetadata::get(&Kernel), MDString::get(Context, Kind),
             ValueAsMetadata::get(
                 ConstantInt::get(Type::getInt32Ty(Context), Index))}));
  }
}

/// Bits are the sum of the CLK_* constants, as Clang's header has them.
static std::string declareSampler(Module &Code, uint64_t Bits) {
  static constexpr StringRef Modes[] = {"wrap", "clamp_to_edge",
                                        "clamp_to_border", "wrap", "mirror"};
  constexpr uint64_t Normalized = 1;
  constexpr uint64_t Linear = 0x20;
  std::string Name = formatv("__clcheck_sampler_{0}", Bits);
  std::string Declaration = formatv(
      ".global .samplerref {0} = {{ addr_mode_0 = {1}, addr_mode_1 = {1}, "
      "addr_mode_2 = {1}, filter_mode = {2}{3} };",
      Name, Modes[std::min<size_t>(Bits / 2 % 8, std::size(Modes) - 1)],
      Bits & Linear ? "linear" : "nearest",
      Bits & Normalized ? "" : ", force_unnormalized_coords = 1");
  if (!StringRef(Code.getModuleInlineAsm()).contains(Declaration))
    Code.appendModuleInlineAsm(Declaration);
  return Name;
}

static std::string nameOf(const Value &Handle, Module &Code) {
  if (const auto *Parameter = dyn_cast<Argument>(&Handle);
      Parameter && isKernel(*Parameter->getParent()))
    return formatv("{0}_param_{1}", Parameter->getParent()->getName(),
                   Parameter->getArgNo());
  if (const auto *Call = dyn_cast<CallInst>(&Handle);
      Call && Call->getCalledOperand()->getName() == SamplerInitializer)
    if (const auto *Bits = dyn_cast<ConstantInt>(Call->getArgOperand(0)))
      return declareSampler(Code, Bits->getZExtValue());
  reportFatalUsageError("an image or sampler is chosen as the kernel runs");
}

static void nameOperands(CallInst &Call) {
  auto *Old = cast<InlineAsm>(Call.getCalledOperand());
  std::string Text = Old->getAsmString().str();
  const auto *Results = dyn_cast<StructType>(Call.getType());
  size_t Outputs =
      Results ? Results->getNumElements() : !Call.getType()->isVoidTy();
  for (Use &Operand : Call.args()) {
    if (!Operand->getType()->isPointerTy())
      continue;
    std::string Mark = "$" + utostr(Outputs + Operand.getOperandNo());
    if (size_t At = Text.find(Mark); At != std::string::npos)
      Text.replace(At, Mark.size(),
                   nameOf(*Operand->stripPointerCasts(), *Call.getModule()));
    Value *Handle = Operand;
    Operand = Constant::getNullValue(Handle->getType());
    RecursivelyDeleteTriviallyDeadInstructions(Handle);
  }
  Call.setCalledOperand(InlineAsm::get(Old->getFunctionType(), Text,
                                       Old->getConstraintString(),
                                       Old->hasSideEffects()));
}

void nameImages(Module &Code) {
  for (Function &Kernel : make_filter_range(Code, isKernel))
    declareParameters(Kernel);
  for (CallInst *Call : imageInstructionsIn(Code))
    nameOperands(*Call);
  if (Function *Initializer = Code.getFunction(SamplerInitializer))
    for (User *Use : make_early_inc_range(Initializer->users()))
      if (Use->use_empty())
        cast<Instruction>(Use)->eraseFromParent();
}

std::string withOpaqueParameters(StringRef Ptx) {
  std::string Text = Ptx.str();
  for (StringRef Kind : {".texref", ".surfref", ".samplerref"})
    Text = join(split(Text, (".u64 .ptr " + Kind).str()), Kind);
  return Text;
}

} // namespace clcheck

#include "Offline/Link.h"
#include "Support/Text.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;

namespace clcheck {

/// Lint's links back to the AST are addresses, which differ from run to run.
static void dropAstLinks(Module &Code) {
  if (NamedMDNode *Links = Code.getNamedMetadata("clang.global.decl.ptrs"))
    Links->eraseFromParent();
  for (GlobalObject &Object : Code.global_objects())
    Object.eraseMetadata(Code.getMDKindID("clcheck.variable"));
  for (Function &Next : Code)
    for (Instruction &Step : instructions(Next))
      for (StringRef Kind : {"clang.decl.ptr", "clcheck.variable"})
        Step.setMetadata(Kind, nullptr);
}

void keepKernels(Module &Code) {
  for (GlobalObject &Object : Code.global_objects()) {
    auto *Defined = dyn_cast<Function>(&Object);
    if (Object.isDeclaration() || Object.hasLocalLinkage() ||
        Object.hasAppendingLinkage() || (Defined && isKernel(*Defined)))
      continue;
    Object.setLinkage(GlobalValue::InternalLinkage);
    Object.setComdat(nullptr);
  }
  ModuleAnalysisManager NoAnalyses;
  GlobalDCEPass().run(Code, NoAnalyses);
}

/// The libraries were compiled for no processor in particular, and what was
/// inferred for that does not hold for this one.
static void adoptProcessor(Function &Next) {
  AttributeMask Stale;
  for (Attribute Given : Next.getAttributes().getFnAttrs())
    if (Given.isStringAttribute() &&
        (Given.getKindAsString().starts_with("amdgpu-no-") ||
         is_contained({"target-cpu", "target-features", "frame-pointer"},
                      Given.getKindAsString())))
      Stale.addAttribute(Given);
  Next.removeFnAttrs(Stale);
}

Error linkProgram(Module &Code, const Machine &Target) {
  dropAstLinks(Code);
  keepKernels(Code);
  for (StringRef Bitcode : Target.libraries()) {
    if (none_of(Code, [](const Function &Next) {
          return Next.isDeclaration() && !Next.isIntrinsic();
        }))
      break;
    auto Library =
        getLazyBitcodeModule({Bitcode, "library"}, Code.getContext());
    if (!Library)
      return Library.takeError();
    if (Error Failed = (*Library)->materializeMetadata())
      return Failed;
    for (NamedMDNode &Named :
         make_early_inc_range((*Library)->named_metadata()))
      Named.eraseFromParent();
    (*Library)->setTargetTriple(Code.getTargetTriple());
    (*Library)->setDataLayout(Code.getDataLayout());
    if (Linker::linkModules(Code, std::move(*Library), Linker::LinkOnlyNeeded))
      return failure("could not link its built-in functions");
  }
  for (Function &Next : Code)
    if (Target.lacks(Next.getName()))
      Next.deleteBody();
  keepKernels(Code);
  Target.prepare(Code);
  for (Function &Next : Code) {
    adoptProcessor(Next);
    // Clang moves a kernel's body here, but only kernels may own local memory.
    if (Next.getName().starts_with("__clang_ocl_kern_imp_")) {
      Next.removeFnAttr(Attribute::OptimizeNone);
      Next.removeFnAttr(Attribute::NoInline);
      Next.addFnAttr(Attribute::AlwaysInline);
    }
  }
  return Error::success();
}

} // namespace clcheck

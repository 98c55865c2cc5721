#include "Check/Kernels.h"
#include "Analysis/Source/PhraseIndex.h"
#include "Frontend/IR/Flatten.h"
#include "Frontend/Lowering.h"
#include "clang/AST/Decl.h"

using namespace clang;

namespace clcheck {

static bool hasOtherForms(const FunctionDecl &Kernel, SourceFacts &Source) {
  return !Source.calls().to(Kernel).empty() ||
         llvm::any_of(Source.parsed().skippedCode(), [&](SourceRange Lines) {
           return Source.isBefore(Kernel.getBeginLoc(), Lines.getBegin()) &&
                  Source.isBefore(Lines.getBegin(), Kernel.getEndLoc());
         });
}

void forEachKernel(
    SourceFacts &Source, LoweredProgram &Lowered,
    ArrayRef<const FunctionDecl *> Kernels,
    llvm::function_ref<void(const FunctionDecl &, KernelFacts &)> Visit) {
  Flattener Inliner(Lowered);
  PhraseIndex Phrases(Source);
  for (const FunctionDecl *Declared : Kernels) {
    llvm::Function *Body =
        Lowered.Module->getFunction(Declared->getNameAsString());
    if (!Body || Body->isDeclaration() ||
        Body->arg_size() != Declared->getNumParams())
      continue;
    Inliner.flattenKernel(*Body);
    KernelDescription Kernel{*Body,
                             Lowered,
                             Source.launchFactsOf(*Declared),
                             Source.profile(),
                             Phrases,
                             Source.locate(Declared->getLocation())};
    for (const ParmVarDecl *Parameter : Declared->parameters())
      Kernel.Parameters.push_back(describe(*Parameter, Source.parsed()));
    Kernel.HasOtherForms = hasOtherForms(*Declared, Source);
    KernelFacts Facts(std::move(Kernel));
    Visit(*Declared, Facts);
  }
}

} // namespace clcheck

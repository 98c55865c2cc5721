#include "Check/Kernels.h"
#include "Analysis/Source/PhraseIndex.h"
#include "Check/RecordedLaunches.h"
#include "Frontend/IR/Flatten.h"
#include "Frontend/Lowering.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace clcheck {

static bool hasOtherForms(const FunctionDecl &Kernel, SourceFacts &Source) {
  return !Source.calls().to(Kernel).empty() ||
         llvm::any_of(Source.parsed().skippedCode(), [&](SourceRange Lines) {
           return Source.isBefore(Kernel.getBeginLoc(), Lines.getBegin()) &&
                  Source.isBefore(Lines.getBegin(), Kernel.getEndLoc());
         });
}

std::vector<std::string> forEachKernel(
    SourceFacts &Source, LoweredProgram &Lowered,
    ArrayRef<const FunctionDecl *> Kernels,
    llvm::function_ref<void(const FunctionDecl &, KernelFacts &)> Visit) {
  std::vector<std::string> Notices;
  Flattener Inliner(Lowered);
  PhraseIndex Phrases(Source);
  for (const FunctionDecl *Declared : Kernels) {
    llvm::Function *Body =
        Lowered.Module->getFunction(Declared->getNameAsString());
    if (!Body || Body->isDeclaration() ||
        Body->arg_size() != Declared->getNumParams())
      continue;
    Inliner.flattenKernel(*Body);
    std::vector<Variable> Parameters;
    for (const ParmVarDecl *Parameter : Declared->parameters())
      Parameters.push_back(describe(*Parameter, Source.parsed()));
    const LaunchFacts &Stated = Source.launchFactsOf(*Declared);
    auto Check = [&](LaunchFacts Launch) {
      // The driver takes this from reqd_work_group_size.
      if (!Launch.LocalSize && Declared->hasAttr<ReqdWorkGroupSizeAttr>())
        Launch.LocalSize = Stated.LocalSize;
      KernelFacts Facts({*Body, Lowered, Launch, Source.profile(), Phrases,
                         Source.locate(Declared->getLocation()), Parameters,
                         hasOtherForms(*Declared, Source)});
      Visit(*Declared, Facts);
    };
    const auto &Recorded = Source.parsed().source().Recorded;
    size_t Launches =
        Recorded ? forEachLaunch(*Body, Parameters, *Recorded, Check) : 0;
    if (!Launches)
      Check(Stated);
    if (Launches > MostLaunches)
      Notices.push_back(
          llvm::formatv("of {0} different launches of '{1}', {2} are checked",
                        Launches, Body->getName(), MostLaunches));
  }
  return Notices;
}

} // namespace clcheck

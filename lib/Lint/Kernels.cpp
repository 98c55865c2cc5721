#include "Lint/Kernels.h"
#include "Frontend/IR/ExposeFields.h"
#include "Frontend/Lowering.h"
#include "Lint/RecordedLaunches.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace clcheck {

static bool hasOtherForms(const FunctionDecl &Kernel, SourceFacts &Source) {
  return !Source.calls().to(Kernel).empty() ||
         llvm::any_of(Source.parsed().skippedCode(), [&](SourceRange Lines) {
           return Source.isBefore(Kernel.getBeginLoc(), Lines.getBegin()) &&
                  Source.isBefore(Lines.getBegin(), Kernel.getEndLoc());
         });
}

std::vector<Gap>
KernelWalker::visit(const FunctionDecl &Declared,
                    llvm::function_ref<void(KernelFacts &)> Visit) {
  std::string Name = Declared.getNameAsString();
  Location At = Source.locate(Declared.getLocation());
  if (!Flattened.contains(&Declared)) {
    llvm::Function *Body = Lowered.Kernels.lookup(&Declared);
    if (!Body || Body->isDeclaration() ||
        Body->arg_size() != Declared.getNumParams())
      return {{Gap::Kind::Unanalysed, At,
               "Clang generates no code for it that matches its declaration",
               Name}};
    Inliner.flattenKernel(*Body);
    std::vector<Variable> Parameters;
    for (const ParmVarDecl *Parameter : Declared.parameters())
      Parameters.push_back(describe(*Parameter, Source.parsed()));
    Body = &exposeFields(*Body, Parameters);
    Flattened[&Declared] = {Body, Parameters};
  }
  auto [Body, Parameters] = Flattened.lookup(&Declared);
  const LaunchFacts &Stated = Source.launchFactsOf(Declared);
  std::vector<Gap> Gaps;
  std::vector<RecordedLaunch> Refused;
  if (Recorded)
    llvm::copy_if(Recorded->Launches, std::back_inserter(Refused),
                  [&](const RecordedLaunch &Launch) {
                    return Launch.Kernel == Name && !Launch.Refusal.empty();
                  });
  auto Check = [&](LaunchFacts Launch) {
    // The driver takes this from reqd_work_group_size.
    if (!Launch.LocalSize && Declared.hasAttr<ReqdWorkGroupSizeAttr>())
      Launch.LocalSize = Stated.LocalSize;
    if (!Launch.SubGroupSize)
      Launch.SubGroupSize = Stated.SubGroupSize;
    Launch.IsLockstep = Stated.IsLockstep;
    if (Launch.IsRecorded)
      Launch.Promised = Stated.Assumptions;
    KernelFacts Facts({*Body, Lowered, Launch, Source.profile(), Phrases, At,
                       Parameters, hasOtherForms(Declared, Source),
                       Source.languageVersion(), Refused});
    Visit(Facts);
    llvm::append_range(Gaps, Facts.gaps());
  };
  size_t Launches =
      Recorded ? forEachLaunch(*Body, Parameters, *Recorded, Check) : 0;
  if (!Launches)
    Check(Stated);
  if (Launches > MostLaunches)
    Gaps.push_back(
        {Gap::Kind::Partial, At,
         llvm::formatv("of its {0} different launches, {1} are checked",
                       Launches, MostLaunches)});
  for (Gap &Next : Gaps)
    Next.Kernel = Name;
  sortAndUnique(Gaps);
  return Gaps;
}

void KernelWalker::visitWith(const FunctionDecl &Declared,
                             const RecordedProgram *Launches,
                             llvm::function_ref<void(KernelFacts &)> Visit) {
  llvm::SaveAndRestore Replaced(Recorded, Launches);
  visit(Declared, Visit);
}

} // namespace clcheck

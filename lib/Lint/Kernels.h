#ifndef CLCHECK_LINT_KERNELS_H
#define CLCHECK_LINT_KERNELS_H

#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Source/PhraseIndex.h"
#include "Analysis/Source/SourceFacts.h"
#include "Core/Recording.h"
#include "Frontend/IR/Flatten.h"

namespace clcheck {

/// Leads from the kernels of a program to their facts.
class KernelWalker {
public:
  /// Recorded may be null.
  KernelWalker(SourceFacts &Source, LoweredProgram &Lowered,
               const RecordedProgram *Recorded)
      : Source(Source), Lowered(Lowered), Recorded(Recorded), Inliner(Lowered),
        Phrases(Source) {}

  /// Hands Visit the facts of a kernel that was lowered: once, or once for each
  /// launch that was recorded. Returns the gaps in what Visit was told; if it
  /// was never called, one of them says why.
  std::vector<Gap> visit(const clang::FunctionDecl &Declared,
                         llvm::function_ref<void(KernelFacts &)> Visit);
  /// The same for these launches, whatever was recorded. With null, for the
  /// stated facts.
  void visitWith(const clang::FunctionDecl &Declared,
                 const RecordedProgram *Launches,
                 llvm::function_ref<void(KernelFacts &)> Visit);

private:
  SourceFacts &Source;
  LoweredProgram &Lowered;
  const RecordedProgram *Recorded;
  Flattener Inliner;
  PhraseIndex Phrases;
  /// The kernels that are flattened, each with its parameters.
  llvm::DenseMap<const clang::FunctionDecl *,
                 std::pair<llvm::Function *, std::vector<Variable>>>
      Flattened;
};

} // namespace clcheck

#endif

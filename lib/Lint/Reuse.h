#ifndef CLCHECK_LINT_REUSE_H
#define CLCHECK_LINT_REUSE_H

#include "Analysis/Source/SourceFacts.h"
#include "Lint/Lint.h"
#include "llvm/ADT/BitVector.h"

namespace clcheck {

/// Which functions of a program need not be parsed or analysed, since an
/// earlier check found nothing in the same code.
///
/// A body is skipped only if that cannot change the result: it is clean, no
/// finding elsewhere rests on it, and it is neither a caller of a function that
/// must be read nor called by one.
class Reuse {
public:
  /// Source has its launch facts, and no errors.
  Reuse(const SourceFacts &Source, const Task &Asked,
        const LintSettings &Settings);

  /// Like ParsedProgram::parse, with the bodies skipped that may be.
  static llvm::Expected<std::unique_ptr<ParsedProgram>>
  parse(const Task &Asked, const Profile &Device, const LintSettings &Settings);

  bool isKnownClean(const clang::FunctionDecl &Kernel) const;

  /// For LintSettings::Clean. The syntax rules have run, and the others have
  /// found nothing in CleanKernels.
  std::vector<uint64_t>
  cleanCode(llvm::ArrayRef<const clang::FunctionDecl *> CleanKernels) const;

private:
  using Edges = std::vector<llvm::SmallVector<unsigned, 2>>;

  uint64_t keyOfBody(unsigned Index) const;
  uint64_t keyOfKernel(unsigned Index) const;
  /// By definition, given the fingerprints of clean code.
  llvm::BitVector skippable(const std::set<uint64_t> &Clean) const;

  const SourceFacts &Source;
  const Task &Asked;
  const LintSettings &Settings;
  llvm::ArrayRef<Definition> All;
  llvm::DenseMap<const clang::FunctionDecl *, unsigned> Indices;
  /// Of the rules and the device.
  uint64_t Shared;
  bool SkipsKernels;
  /// By names alone, so they may have more than the calls.
  Edges Callees, Callers;
  /// Those that may be recursive, or name a function which is only declared.
  llvm::BitVector AlwaysParsed;
};

} // namespace clcheck

#endif

#ifndef CLCHECK_ANALYSIS_KERNEL_KERNELDESCRIPTION_H
#define CLCHECK_ANALYSIS_KERNEL_KERNELDESCRIPTION_H

#include "Analysis/Kernel/SourcePhrases.h"
#include "Core/LaunchFacts.h"
#include "Core/Profile.h"
#include "Core/Recording.h"
#include "Frontend/IR/LoweredProgram.h"

namespace clcheck {

/// What the analyses of one kernel start from.
struct KernelDescription {
  /// Flattened; see Frontend/IR/Flatten.h.
  llvm::Function &Body;
  const LoweredProgram &Lowered;
  const LaunchFacts &Facts;
  const Profile &Device;
  SourcePhrases &Phrases;
  Location At;
  /// One for each argument of Body; see Frontend/IR/ExposeFields.h.
  std::vector<Variable> Parameters;
  /// Another kernel calls it, or #if leaves out a part of it. What holds here
  /// need not hold there.
  bool HasOtherForms = false;
  /// Of OpenCL C, such as 120.
  unsigned LanguageVersion = 120;
  /// The launches of a recording that the driver refused.
  llvm::ArrayRef<RecordedLaunch> Refused;

  const Variable &parameter(const llvm::Argument &Passed) const {
    return Parameters[Passed.getArgNo()];
  }
  /// Null if there is no such parameter or field.
  const llvm::Argument *argumentNamed(llvm::StringRef Name) const {
    for (const llvm::Argument &Passed : Body.args())
      if (parameter(Passed).Name == Name)
        return &Passed;
    return nullptr;
  }
  /// The value that the facts give an integer argument, in its own width.
  std::optional<llvm::APInt> statedValue(const llvm::Argument &Passed) const {
    auto Stated = Facts.Arguments.find(parameter(Passed).Name);
    if (Stated == Facts.Arguments.end() || !Passed.getType()->isIntegerTy())
      return std::nullopt;
    return Stated->second.trunc(Passed.getType()->getIntegerBitWidth());
  }
};

} // namespace clcheck

#endif

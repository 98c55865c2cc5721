#ifndef CLCHECK_OFFLINE_GENERATE_H
#define CLCHECK_OFFLINE_GENERATE_H

#include "Offline/Machine.h"
#include "Offline/SourceMap.h"
#include "llvm/Target/TargetMachine.h"

namespace clcheck {

/// LLVM's optimiser and code generator for one target.
class Generator {
public:
  static llvm::Expected<Generator> create(const llvm::Triple &Triple,
                                          const CompileRequest &Request);

  llvm::Error optimize(llvm::Module &Code, llvm::StringRef Pipeline);

  /// Spoils Code. What the back end says, and its figures for the kernels that
  /// are listed there, go into Result.
  llvm::Expected<std::string> emit(llvm::Module &Code,
                                   llvm::CodeGenFileType Form,
                                   const SourceMap &Places,
                                   BuildResult &Result);

private:
  explicit Generator(llvm::TargetMachine *Target) : Target(Target) {}

  std::unique_ptr<llvm::TargetMachine> Target;
};

} // namespace clcheck

#endif

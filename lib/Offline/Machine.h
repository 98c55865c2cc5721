#ifndef CLCHECK_OFFLINE_MACHINE_H
#define CLCHECK_OFFLINE_MACHINE_H

#include "Offline/Protocol.h"
#include "llvm/IR/Module.h"

namespace clcheck {

/// What sets one family of targets apart.
class Machine {
public:
  virtual ~Machine() = default;

  /// Bitcode that defines built-ins. Each is asked in turn for what is still
  /// undefined.
  virtual std::vector<llvm::StringRef> libraries() const = 0;
  /// Built-ins that the libraries have, and this processor has not.
  virtual bool lacks(llvm::StringRef Symbol) const { return false; }
  /// Passes that bring calls of the libraries about; mostly none.
  virtual llvm::StringRef pipelineBeforeLinking() const { return ""; }
  /// Whether a built-in that is left then goes to the driver.
  virtual bool leavesToDriver(llvm::StringRef Symbol) const { return false; }
  /// Pipelines in the syntax of 'opt -passes'. A later one is used if finish
  /// rejects the code from those before it.
  virtual std::vector<llvm::StringRef> pipelines(bool Optimizes) const {
    return {Optimizes ? "default<O3>" : "always-inline,globaldce"};
  }
  /// Completes the program once the libraries are linked.
  virtual void prepare(llvm::Module &) const {}
  /// Rewrites what the back end would get wrong. Runs before and after the
  /// pipeline.
  virtual void adapt(llvm::Module &) const {}
  /// Runs last, and once.
  virtual void conclude(llvm::Module &) const {}
  /// Whether the code generator is to write an object file, and not text.
  virtual bool hasObjects() const { return true; }
  /// Turns what the code generator wrote into what a driver loads.
  virtual llvm::Expected<std::string> finish(std::string Code) const {
    return Code;
  }
  /// The functions that finished code calls, and that no driver will know.
  virtual std::vector<std::string> importsOf(llvm::StringRef) const {
    return {};
  }

  virtual unsigned constantSpace() const { return 4; }
  static constexpr unsigned LocalSpace = 3;
};

std::unique_ptr<Machine> createAmd(llvm::StringRef Processor);
std::unique_ptr<Machine> createNvidia();
std::unique_ptr<Machine> createSpirV();

inline bool isKernel(const llvm::Function &Candidate) {
  return Candidate.hasKernelCallingConv() && !Candidate.isDeclaration();
}

} // namespace clcheck

#endif

#ifndef CLCHECK_ANALYSIS_HOST_KERNELCATALOG_H
#define CLCHECK_ANALYSIS_HOST_KERNELCATALOG_H

#include "Analysis/Host/Signature.h"
#include "Core/Recording.h"

namespace clcheck {

/// What the host is seen to make a program of. Each part may be unknown.
struct ProgramSource {
  /// All of the source, if it is made of literals.
  std::optional<std::string> Text;
  /// The kernel files whose names went into reading it.
  std::vector<std::string> Files;
  std::optional<std::string> Options;
};

/// Something that goes wrong in a kernel under one launch, and that the kernel
/// is not to blame for.
struct LaunchFault {
  /// In the kernel.
  Location At;
  /// Completes "this launch of 'k' ...".
  std::string Effect;
  std::string Detail;
  /// The parameter that it concerns, if any.
  std::string Parameter;
};

/// The kernels that a host file may launch.
class KernelCatalog {
public:
  virtual ~KernelCatalog() = default;

  /// Each kernel of that name that the host may mean. They live as long as the
  /// catalog does.
  virtual std::vector<const KernelSignature *>
  find(const ProgramSource &Program, llvm::StringRef Name) = 0;
  /// The kernels that the program has, if Name is certainly not among them.
  virtual std::vector<const KernelSignature *>
  findInstead(const ProgramSource &Program, llvm::StringRef Name) = 0;
  /// Empty also if options that are not known could change the kernel.
  virtual std::vector<LaunchFault> faultsOf(const KernelSignature &Kernel,
                                            const RecordedLaunch &Launch) = 0;
};

} // namespace clcheck

#endif

#ifndef CLCHECK_LINT_KERNELINDEX_H
#define CLCHECK_LINT_KERNELINDEX_H

#include "Analysis/Host/HostFacts.h"
#include "Core/Task.h"
#include "Core/TextMap.h"

namespace clcheck {

/// Finds the kernels that a host file may mean by a name: in its string
/// literals, else in the kernel files that it names, else in the other programs
/// of the run.
class KernelIndex {
public:
  KernelIndex(const Task &HostFile, const HostFacts &Host,
              llvm::ArrayRef<EmbeddedProgram> Embedded);

  std::vector<KernelSignature> find(llvm::StringRef Name);

  /// What was read, or sought in vain, so far.
  std::vector<Dependency> Dependencies;

private:
  struct Candidate {
    Task Asked;
    /// Empty for a file.
    std::vector<TextSegment> Segments;
    std::optional<std::vector<KernelSignature>> Kernels;
  };

  void addText(const MappedText &Text, llvm::StringRef Options);
  void addFile(llvm::StringRef Name);
  void read(Candidate &Next);

  const Task &HostFile;
  std::vector<Candidate> Literals, Files, Peers;
};

} // namespace clcheck

#endif

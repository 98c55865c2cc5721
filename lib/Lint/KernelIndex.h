#ifndef CLCHECK_LINT_KERNELINDEX_H
#define CLCHECK_LINT_KERNELINDEX_H

#include "Analysis/Host/HostFacts.h"
#include "Core/Task.h"
#include "Core/TextMap.h"

namespace clcheck {

/// Finds the kernels that a host file may mean by a name: in the source that
/// the program is seen to be made of, else in the file's string literals, else
/// in the kernel files that it names, else in the other programs of the run.
class KernelIndex final : public KernelCatalog {
public:
  KernelIndex(const Task &HostFile, const HostFacts &Host,
              llvm::ArrayRef<EmbeddedProgram> Embedded);
  ~KernelIndex() override;

  std::vector<const KernelSignature *> find(const ProgramSource &Program,
                                            llvm::StringRef Name) override;
  std::vector<const KernelSignature *>
  findInstead(const ProgramSource &Program, llvm::StringRef Name) override;
  std::vector<LaunchFault> faultsOf(const KernelSignature &Kernel,
                                    const RecordedLaunch &Launch) override;

  /// What was read, or sought in vain, so far.
  std::vector<Dependency> Dependencies;

private:
  struct Reading;
  struct Candidate {
    Task Asked;
    /// Empty for a file.
    std::vector<TextSegment> Segments;
    /// Its options are those of the host's call.
    bool HasOptions = false;
    /// Null until it is needed.
    std::shared_ptr<Reading> Read;
  };
  using Candidates = std::vector<Candidate *>;

  void addText(const MappedText &Text, llvm::StringRef Options, bool AreKnown);
  void addFile(llvm::StringRef Name);
  Candidates madeOf(const ProgramSource &Program);
  Reading &read(Candidate &Next);

  const Task &HostFile;
  std::deque<Candidate> All;
  Candidates Literals, Files, Peers;
  /// Copies of files, with the options that the host builds them with.
  std::map<std::pair<const Candidate *, std::string>, Candidate *> Built;
  llvm::DenseMap<const KernelSignature *, Candidate *> Owners;
};

} // namespace clcheck

#endif

#ifndef CLCHECK_ANALYSIS_FACTS_NARRATOR_H
#define CLCHECK_ANALYSIS_FACTS_NARRATOR_H

#include "Analysis/Witness/Search.h"

namespace clcheck {

/// One level of an inlined instruction's call chain.
struct Frame {
  Location At;
  /// The function that the place is in.
  llvm::StringRef Function;
};

/// Puts instructions and witnesses into the source's own words.
class Narrator {
public:
  explicit Narrator(const KernelModel &Model) : Model(Model) {}

  /// The instruction itself first, the kernel's body last. Never empty.
  llvm::SmallVector<Frame, 2> framesOf(const llvm::Instruction &Step) const;
  Location locate(const llvm::Instruction &Step) const {
    return framesOf(Step).front().At;
  }
  /// How many frames, counted from the kernel's, two instructions share.
  size_t sharedFrames(const llvm::Instruction &First,
                      const llvm::Instruction &Second) const;

  Phrase access(const llvm::Instruction &Step) const {
    return Model.Kernel.Phrases.accessAt(locate(Step));
  }
  Phrase operation(const llvm::Instruction &Step) const {
    return Model.Kernel.Phrases.operationAt(locate(Step));
  }
  Phrase call(const Location &At) const {
    return Model.Kernel.Phrases.callAt(At);
  }
  Phrase condition(const llvm::Instruction &Branch) const {
    return Model.Kernel.Phrases.conditionAt(locate(Branch));
  }

  /// "'tile'".
  std::string object(const MemoryObject &Named) const;
  /// "tile[1][0]", for a byte offset.
  std::string element(const MemoryObject &Holder, int64_t Offset) const;
  /// "a[8] is past the end of 'a', which has 8 elements", or the like.
  std::string overrun(const Fault &Seen) const;
  /// "work-item 3" by local id, with its group if that matters.
  std::string item(const Witness &Found, const WorkItem &Named) const;
  std::string group(const Witness &Found, const WorkItem &Member) const;
  /// "with local size 8, global size 24 and n = 21, when i = 2".
  std::string circumstances(const Witness &Found) const;

  /// Adds notes on who meets a fault and when, and on the calls that lead
  /// there.
  Finding &noteWitness(Finding &Found, const Witness &Shown) const;
  /// Adds a note for each call that leads to an instruction in a helper.
  void noteCallers(Finding &Found, const llvm::Instruction &Step) const;

private:
  const KernelModel &Model;
};

} // namespace clcheck

#endif

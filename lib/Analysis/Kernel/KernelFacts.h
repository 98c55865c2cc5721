#ifndef CLCHECK_ANALYSIS_KERNEL_KERNELFACTS_H
#define CLCHECK_ANALYSIS_KERNEL_KERNELFACTS_H

#include "Analysis/Kernel/Narrator.h"
#include "Core/Report.h"

namespace clcheck {

/// What rules can learn about one kernel. Analyses run on first use.
class KernelFacts {
public:
  explicit KernelFacts(KernelDescription Kernel) : Model(std::move(Kernel)) {}

  const KernelModel &model() const { return Model; }
  const Narrator &narrator() const { return Words; }

  /// The faults of these kinds that a sensible caller cannot avoid, in the
  /// order in which they happen.
  std::vector<const Witness *> faults(std::initializer_list<FaultKind> Kinds);

  void recordVerdicts(KernelReport &Report);

private:
  const SearchResult &searched();

  KernelModel Model;
  Narrator Words{Model};
  std::optional<SearchResult> Searched;
};

} // namespace clcheck

#endif

#ifndef CLCHECK_ANALYSIS_SIMULATION_HANDSHAKES_H
#define CLCHECK_ANALYSIS_SIMULATION_HANDSHAKES_H

#include "Analysis/Simulation/RaceDetector.h"

namespace clcheck {

/// The order that releases and acquires give to other accesses. An access
/// precedes another if its work-item then released something, and the other's
/// later acquired something that had been released. A barrier extends either to
/// the whole group. The two need not be the same atomic, which covers chains of
/// them, and errs towards order.
class Handshakes {
public:
  void reset();

  void release(Place At, const Touch &By);
  void acquire(Place At, const Touch &By);

  bool precedes(const Touch &Earlier, const Touch &Later) const;

private:
  struct Event {
    uint32_t Time, Item, Barriers;
  };

  llvm::DenseSet<std::pair<uint64_t, int64_t>> Released;
  /// By group, in the order of time.
  llvm::DenseMap<uint32_t, std::vector<Event>> Releases, Acquires;
};

} // namespace clcheck

#endif

#include "Analysis/Simulation/Handshakes.h"

using namespace llvm;

namespace clcheck {

void Handshakes::reset() {
  Released.clear();
  Releases.clear();
  Acquires.clear();
}

void Handshakes::release(Place At, const Touch &By) {
  Released.insert(At.block(0));
  Releases[By.Group].push_back({By.Time, By.Item, By.Barriers});
}

void Handshakes::acquire(Place At, const Touch &By) {
  if (Released.contains(At.block(0)))
    Acquires[By.Group].push_back({By.Time, By.Item, By.Barriers});
}

bool Handshakes::precedes(const Touch &Earlier, const Touch &Later) const {
  auto Given = Releases.find(Earlier.Group);
  auto Taken = Acquires.find(Later.Group);
  if (Given == Releases.end() || Taken == Acquires.end())
    return false;
  auto Last = find_if(reverse(Taken->second), [&](const Event &Acquire) {
    return Acquire.Item == Later.Item || Acquire.Barriers < Later.Barriers;
  });
  if (Last == Taken->second.rend())
    return false;
  auto First = partition_point(Given->second, [&](const Event &Release) {
    return Release.Time < Earlier.Time;
  });
  for (; First != Given->second.end() && First->Time < Last->Time; ++First)
    if (First->Item == Earlier.Item || First->Barriers > Earlier.Barriers)
      return true;
  return false;
}

} // namespace clcheck

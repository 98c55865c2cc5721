#ifndef CLCHECK_ANALYSIS_WITNESS_SEARCHSTATE_H
#define CLCHECK_ANALYSIS_WITNESS_SEARCHSTATE_H

#include "Analysis/Witness/Search.h"
#include "Analysis/Witness/Steering.h"
#include <deque>
#include <set>

namespace clcheck {

/// One search of one part of a kernel. Explore.cpp looks for launches that
/// fail, Judge.cpp for launches that excuse them, FitGroup.cpp for a group that
/// may, and Search.cpp asks what harm they do.
class Search {
public:
  Search(const KernelModel &Model, const Watch &Watched,
         std::optional<Extent> KnownGroup)
      : Model(Model), Watched(Watched), Needed(Model, Watched),
        Space(Model, Needed),
        Machine(Model, Watched, Needed, Space.inputs(), Space.constants()),
        Steer(Model, Space, Machine), Examined(Model, Machine.code()),
        MayReshape(!KnownGroup), Covered(Machine.code().probeCount()) {
    if (KnownGroup)
      Space.prefer(*KnownGroup);
  }

  /// Promising launches are tried first.
  SearchResult run(llvm::ArrayRef<Witness> Promising = {});

  /// Explores as run does, but judges nothing. GoesOn sees each trial, and may
  /// end the search. It has the steps of that many searches. The result has no
  /// faults and no open suspects.
  SearchResult survey(size_t Parts,
                      llvm::function_ref<bool(const Trial &)> GoesOn);
  /// Follows survey. Those of the suspects that it has not put to the test.
  std::vector<OpenSuspect> openAmong(const Watch &Suspects) const {
    return Examined.openSuspects(Suspects);
  }

  /// Needs values to be tracked. Whether the order of the two accesses of a
  /// race makes any difference.
  bool isHarmful(const Witness &Race);

private:
  /// Budgets are in simulated steps, so that results are the same everywhere.
  static constexpr uint64_t TotalBudget = 30'000'000;

  struct Accusation {
    ExcuseTerms Terms;
    /// Some launch avoids this pair of accesses, though not the whole race.
    bool IsIncidental = false;
    /// Some launch might have excused it, had there been steps to end it.
    bool IsDoubtful = false;
  };
  using Accusations = llvm::MutableArrayRef<Accusation>;

  Trial simulate(const Launch &Run, Plan Wanted = {});
  bool explore(const Launch &Wanted, bool IsOwed = false,
               uint64_t MostSteps = Trial::MostSteps);
  void exploreData(const Launch &Run, Plan::Groups Among, uint64_t MostSteps);
  bool mayExplore(bool IsOwed);
  uint64_t explorationBudget() const;
  bool addToPool(Trial Outcome);
  void exploreAll();
  const Trial *sensibleTrialAt(uint32_t Probe) const;
  const Trial *fullestTrial() const;
  void steerControl();
  void varyData();

  void judgeNewTrials();
  bool judge(const Trial &Accused);
  std::optional<Extent> largestFittingGroup(const Launch &Base);
  bool tryFittingGroup(const Trial &Accused, Accusations Made);
  bool isLikelyMisfit(const Extent &Local) const;
  bool isExcused(const Trial &Accused, Accusations Made);
  bool tryExcuse(const Trial &Other, const Trial &Accused, Accusations Made);
  bool tryLaunch(const Launch &Wanted, const Trial &Accused, Accusations Made);
  bool repair(const Requirement &Goal, const Trial &Lacking,
              const Trial &Accused, Accusations Made);
  bool witnessesFail(const Launch &Run, llvm::ArrayRef<const Fault *> Sought,
                     Trial &Partial);
  bool failsIn(const Launch &Run, const Fault &Seen);
  bool failsInAny(llvm::ArrayRef<Launch> Runs, const Fault &Seen);
  Launch essenceOf(Launch Run) const;
  std::vector<Launch> withOtherLimits(const Accusation &Made,
                                      const Launch &Run) const {
    return Made.Terms.withOtherLimits(
        Run, Space.inputs(), std::bind_front(&LaunchSpace::isFree, &Space));
  }
  Witness witnessOf(const Fault &Seen, const Trial &In) const {
    return {Seen, In.Run, Space.inputs().vec()};
  }
  void noteExcuse(Excuse Found);
  void leaveOpen(const Fault &Seen) {
    Result.Open.push_back(
        {Seen.Key.Kind, OpenSuspect::Cause::Budget, Seen.Key.At});
  }

  const KernelModel &Model;
  const Watch &Watched;
  Slice Needed;
  LaunchSpace Space;
  Simulator Machine;
  Steering Steer;
  Examination Examined;
  bool MayReshape;
  /// Null unless this is a survey.
  llvm::function_ref<bool(const Trial &)> Surveyor;
  size_t Budgets = 1;
  bool IsCalledOff = false;
  std::set<Launch> Explored;
  /// Those that were run in a few of their groups only.
  std::set<Launch> PartlyExplored;
  uint64_t ExploredSteps = 0;
  bool IsSpent = false;
  /// Allowed launches; each is judged in turn, and may excuse the others.
  std::deque<Trial> Pool;
  size_t Judged = 0;
  /// Those that have no failure which another launch avoids, and what they did.
  std::vector<const Trial *> Sensible;
  std::vector<uint8_t> Covered;
  llvm::SmallPtrSet<const Trial *, 8> Senseless;
  std::set<std::pair<uint32_t, const Trial *>> Steered;
  unsigned SteeredTrials = 0;
  /// In the search for one excuse.
  std::set<Launch> Tried;
  ValueSet Causes;
  unsigned Repairs = 0;
  std::set<std::pair<Extent, Objection>> Misfits;
  /// Once it has been sought: the largest fitting group, if there is one.
  std::optional<std::optional<Extent>> Fitted;
  /// For failsIn.
  std::map<Launch, Trial> Variations;
  /// For isHarmful.
  std::map<Launch, Trial> Outcomes;
  SearchResult Result;
};

} // namespace clcheck

#endif

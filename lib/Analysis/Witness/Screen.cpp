#include "Analysis/Witness/Screen.h"
#include "Analysis/Witness/SearchState.h"

using namespace llvm;

namespace clcheck {

SuspectsByPart partsToScreen(const KernelModel &Model, SuspectsByPart All) {
  constexpr size_t LeastPercentShared = 70;
  // Values are tracked in a second search, so such a part may take two.
  std::vector<std::pair<Part, Watch>> Searches;
  for (auto [Holder, Watched] : All) {
    if (Watched.TracksValues)
      Searches.emplace_back(Holder, Watched);
    Watched.TracksValues = false;
    if (!Watched.isEmpty())
      Searches.emplace_back(Holder, Watched);
  }
  if (Searches.size() < 2)
    return {};
  std::vector<size_t> Sizes;
  for (const Watch &Watched : make_second_range(Searches))
    Sizes.push_back(Slice(Model, Watched).size());
  std::erase_if(All, [](const auto &Entry) { return Entry.second.isEmpty(); });
  for (auto [Holder, Size] : zip(make_first_range(Searches), Sizes))
    if (100 * Size < LeastPercentShared * *max_element(Sizes))
      All.erase(Holder);
  erase_if(Searches,
           [&](const auto &Next) { return !All.contains(Next.first); });
  return Searches.size() < 2 ? SuspectsByPart() : All;
}

static Part partOf(const Fault &Seen) {
  SmallVector<Part, 3> Possible = partsWith(Seen.Key.Kind);
  if (Possible.size() == 1)
    return Possible.front();
  if (Seen.Key.Kind == FaultKind::OutOfBounds)
    return partOf(*Seen.Made);
  return Seen.Object ? partOf(*Seen.Object) : Part::Private;
}

static Watch unionOf(const KernelModel &Model, const SuspectsByPart &Parts) {
  Watch All(Model.Memory);
  All.SpansGroups = false;
  for (const Watch &Next : make_second_range(Parts)) {
    assert(Next.InnerItems.empty() && "a stated range is not screened");
    for (auto [Ends, More] : zip(All.Bounds, Next.Bounds))
      Ends |= More;
    All.Races |= Next.Races;
    All.UnsetReads |= Next.UnsetReads;
    append_range(All.Collectives, Next.Collectives);
    All.Copies |= Next.Copies;
    All.Limits.insert_range(Next.Limits);
    All.TracksValues |= Next.TracksValues;
    All.SpansGroups |= Next.SpansGroups;
  }
  return All;
}

std::map<Part, SearchResult> screen(const KernelModel &Model,
                                    const SuspectsByPart &Parts,
                                    std::optional<Extent> KnownGroup) {
  SuspectsByPart Clean = Parts;
  bool HasEndlessTrial = false;
  auto StrikeOff = [&](const Trial &Tried) {
    HasEndlessTrial |= Tried.IsInconclusive || Tried.isTooLong();
    // Each of these may hide the faults of other parts. A branch on an unset
    // value is stepped over.
    if (Tried.HasDiverged || Tried.Faults.size() >= Trial::MostFaults ||
        any_of(Tried.Faults, [](const Fault &Seen) { return Seen.Effect; }))
      Clean.clear();
    for (const Fault &Seen : Tried.Faults)
      // An unset variable that has had no effect leaves nothing to judge.
      if (!Seen.IsHarmless || Seen.Object)
        Clean.erase(partOf(Seen));
    return !Clean.empty();
  };
  Watch All = unionOf(Model, Parts);
  Search Together(Model, All, KnownGroup);
  SearchResult Shared = Together.survey(Parts.size(), StrikeOff);

  std::map<Part, SearchResult> Settled;
  for (const auto &[Holder, Watched] : Clean) {
    SearchResult &Own = Settled[Holder] = Shared;
    erase_if(Own.Excused, [Wanted = Holder](const Excuse &Given) {
      return partOf(Given.Failing.Seen) != Wanted;
    });
    Own.Open = Together.openAmong(Watched);
  }
  auto Has = [](const SearchResult &Done, OpenSuspect::Cause Wanted) {
    return is_contained(
        map_range(Done.Open, std::mem_fn(&OpenSuspect::Because)), Wanted);
  };
  // A search of its own is leaner, and may get to its end. That is of use only
  // if nothing else leaves the kernel partly analysed.
  if (!HasEndlessTrial && Model.Memory.opaqueCalls().empty() &&
      none_of(make_second_range(Settled), [&](const SearchResult &Done) {
        return Has(Done, OpenSuspect::Cause::UnknownCondition) ||
               Has(Done, OpenSuspect::Cause::UnknownAddress);
      }))
    std::erase_if(Settled, [&](const auto &Entry) {
      return Has(Entry.second, OpenSuspect::Cause::Budget);
    });
  return Settled;
}

} // namespace clcheck

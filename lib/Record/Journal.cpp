#include "Record/Journal.h"
#include "Device/Status.h"
#include "Support/Wire.h"
#include "llvm/ADT/MapVector.h"
#include <map>

using namespace llvm;

namespace clcheck {

namespace {

class JournalReader {
public:
  /// False if the event is damaged.
  bool add(std::string_view Event);
  Journal finish();

private:
  using Identity = std::pair<uint64_t, std::string>;

  void addBuild(BuildEvent Event);
  void addCall(EventKind Kind, CallEvent Event);

  Journal Result;
  std::map<Identity, size_t> Indices;
  struct Attempts {
    /// How many there were, less those that were refused.
    int Accepted = 0;
    int32_t Refusal = 0;
  };
  /// By their encoding.
  MapVector<std::string, Attempts, std::map<std::string, unsigned>> Launches;
  std::map<std::pair<std::string, int32_t>, uint64_t> Failures;
  std::map<std::string, KernelTime> Times;
};

} // namespace

void JournalReader::addBuild(BuildEvent Event) {
  auto [Known, IsNew] = Indices.try_emplace({Event.Key, Event.Device.Name},
                                            Result.Programs.size());
  if (IsNew)
    Result.Programs.push_back({std::move(Event.Source),
                               std::move(Event.Options),
                               std::move(Event.Folder),
                               Event.Device,
                               {Event.Device.Name},
                               Event.Time,
                               std::move(Event.Headers)});
  // From the driver's cache, a later build may have an empty log.
  RecordedProgram &Done = Result.Programs[Known->second].Done;
  if (Done.Status > 0) {
    Done.Status = Event.Status;
    Done.Log = std::move(Event.Log);
  }
}

void JournalReader::addCall(EventKind Kind, CallEvent Event) {
  if (Kind == EventKind::Failure) {
    ++Failures[{Event.Text, Event.Number}];
  } else if (Kind == EventKind::Opaque) {
    ++Result.Run.Opaque;
  } else if (Kind == EventKind::Time) {
    uint64_t Taken = std::max<int64_t>(Event.Number, 0);
    KernelTime &Sum =
        Times.try_emplace(Event.Text, KernelTime{Event.Text, 0, 0, Taken})
            .first->second;
    Sum = {Sum.Kernel, Sum.Launches + 1, Sum.Total + Taken,
           std::min(Sum.Shortest, Taken), std::max(Sum.Longest, Taken)};
  } else {
    Result.Calls.push_back(std::move(Event));
  }
}

bool JournalReader::add(std::string_view Event) {
  EventKind Kind = EventKind::Call;
  if (!wire::read(Event, Kind))
    return false;
  if (Kind == EventKind::Launch) {
    ++Launches[std::string(Event)].Accepted;
    return true;
  }
  if (Kind == EventKind::Refusal) {
    std::optional<RefusalEvent> Refused = wire::decode<RefusalEvent>(Event);
    if (Refused) {
      Attempts &Known = Launches[Refused->Launch];
      Known = {Known.Accepted - 1, Refused->Status};
    }
    return Refused.has_value();
  }
  if (Kind == EventKind::Build) {
    std::optional<BuildEvent> Build = wire::decode<BuildEvent>(Event);
    if (Build)
      addBuild(std::move(*Build));
    return Build.has_value();
  }
  std::optional<CallEvent> Call = wire::decode<CallEvent>(Event);
  if (Call)
    addCall(Kind, std::move(*Call));
  return Call.has_value();
}

Journal JournalReader::finish() {
  for (const auto &[Bytes, Tried] : Launches) {
    std::optional<LaunchEvent> Event = wire::decode<LaunchEvent>(Bytes);
    Result.Run.IsDamaged |= !Event;
    if (!Event)
      continue;
    for (uint64_t Key : Event->Keys) {
      auto Known = Indices.find({Key, Event->Device});
      if (Known == Indices.end())
        continue;
      auto &Into = Result.Programs[Known->second].Done.Launches;
      if (Tried.Accepted > 0)
        Into.push_back(Event->Launch);
      if (Tried.Refusal)
        Into.emplace_back(Event->Launch).Refusal = statusName(Tried.Refusal);
    }
  }
  for (const auto &[Call, Count] : Failures)
    Result.Run.Failures.push_back({Call.first, Call.second, Count});
  append_range(Result.Run.Times, make_second_range(Times));
  stable_sort(Result.Run.Times,
              [](const KernelTime &Left, const KernelTime &Right) {
                return Left.Total > Right.Total;
              });
  return std::move(Result);
}

Journal Journal::parse(StringRef Bytes) {
  JournalReader Reader;
  std::string_view Rest = Bytes;
  bool IsWhole = true;
  for (std::string Event; IsWhole && !Rest.empty();)
    IsWhole = wire::read(Rest, Event) && Reader.add(Event);
  Journal Result = Reader.finish();
  Result.Run.IsDamaged |= !IsWhole;
  return Result;
}

} // namespace clcheck

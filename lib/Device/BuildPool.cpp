#include "Device/BuildPool.h"
#include "Device/Devices.h"
#include "Support/Wire.h"

using namespace llvm;

namespace clcheck {

BuildPool::BuildPool(std::vector<const Program *> All, BuildSettings Settings,
                     unsigned Jobs)
    : Programs(std::move(All)), Settings(std::move(Settings)), Jobs(Jobs),
      Workers(1), Results(Programs.size()) {}

void BuildPool::choose(Inventory Reported) {
  Chosen = true;
  if (Error Missing =
          selectDevices(Reported, Settings.Choice).moveInto(Devices))
    Trouble = toString(std::move(Missing));
  Found = std::move(Reported);
  for (size_t Device = 0; Device < Devices.size(); ++Device) {
    for (size_t Program = 0; Program < Programs.size(); ++Program) {
      std::optional<BuildResult> Known =
          Settings.Recall(Program, Devices[Device]);
      if (!Known)
        Pending.push_back({Program, Device});
      Results[Program].push_back(
          Known.value_or(BuildResult{Devices[Device].Name}));
    }
  }
  while (Workers.size() < std::min<size_t>({Jobs, MostDrivers, Pending.size()}))
    Workers.emplace_back();
}

void BuildPool::abandon(Worker &Failed, const std::string &Reason) {
  if (!Chosen) {
    Chosen = true;
    Trouble = "while listing devices, an OpenCL driver " + Reason;
  } else if (Failed.Current) {
    BuildResult &Result =
        Results[Failed.Current->Program][Failed.Current->Device];
    Result.Status = BuildStatus::Crashed;
    Result.Trouble = Reason;
  }
  Failed = Worker();
}

void BuildPool::receive(Worker &From, const std::string &Message) {
  std::string Output = From.Driver->takeOutput();
  if (!From.IsReady) {
    std::optional<Inventory> Reported = wire::decode<Inventory>(Message);
    if (!Reported)
      return abandon(From, "sent a damaged message");
    From.IsReady = true;
    if (!Chosen)
      choose(std::move(*Reported));
    else if (allDevices(*Reported).size() != allDevices(*Found).size())
      abandon(From, "no longer offers the same devices");
    return;
  }
  std::optional<BuildReply> Reply = wire::decode<BuildReply>(Message);
  if (!Reply || !From.Build)
    return abandon(From, "sent a damaged message");
  if (std::optional<BuildResult> Result =
          From.Build->interpret(*Reply, Output)) {
    Results[From.Current->Program][From.Current->Device] = std::move(*Result);
    From.Current.reset();
    From.Build.reset();
  } else {
    From.Driver->request(From.Build->request(Settings.Extras));
  }
}

void BuildPool::advance(Worker &Next) {
  while (Next.Driver) {
    if (std::optional<std::string> Message = Next.Driver->child().takeMessage())
      receive(Next, *Message);
    else if (!Next.Driver->child().howItEnded().empty())
      abandon(Next, Next.Driver->describeEnd());
    else
      break;
  }
  // A build that fails at once frees the worker for the next.
  while (!Next.Build) {
    if (!Next.Current && !Pending.empty()) {
      Next.Current = Pending.front();
      Pending.pop_front();
    }
    if (!Next.Current && Chosen) {
      Next = Worker();
      return;
    }
    Error Failed = Error::success();
    if (!Next.Driver)
      Failed = DriverProcess::start(Settings.TimeLimit).moveInto(Next.Driver);
    else if (Next.IsReady)
      Failed = DeviceBuild::prepare(*Programs[Next.Current->Program],
                                    Devices[Next.Current->Device],
                                    Next.Driver->folder())
                   .moveInto(Next.Build);
    else
      return;
    if (Failed)
      abandon(Next, "could not be started: " + toString(std::move(Failed)));
    else if (Next.Build)
      Next.Driver->request(Next.Build->request(Settings.Extras));
  }
}

void BuildPool::advance() {
  // Choosing devices adds workers, which invalidates iterators.
  for (size_t Index = 0; Index < Workers.size(); ++Index)
    advance(Workers[Index]);
}

void BuildPool::withdraw(size_t Program) {
  erase_if(Pending,
           [&](const Assignment &Next) { return Next.Program == Program; });
  for (Worker &Next : Workers) {
    if (Next.Current && Next.Current->Program == Program) {
      Next = Worker();
      advance(Next);
    }
  }
}

bool BuildPool::isDone(size_t Program) const {
  return Chosen &&
         none_of(
             Pending,
             [&](const Assignment &Next) { return Next.Program == Program; }) &&
         none_of(Workers, [&](const Worker &Next) {
           return Next.Current && Next.Current->Program == Program;
         });
}

SmallVector<ChildProcess *> BuildPool::children() {
  SmallVector<ChildProcess *> Running;
  for (Worker &Next : Workers)
    if (Next.Driver)
      Running.push_back(&Next.Driver->child());
  return Running;
}

} // namespace clcheck

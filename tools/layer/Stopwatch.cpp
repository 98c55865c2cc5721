#include "Stopwatch.h"
#include "Journal.h"

namespace clcheck {

std::vector<cl_queue_properties>
Stopwatch::withProfiling(const cl_queue_properties *Asked) {
  std::vector<cl_queue_properties> List = {CL_QUEUE_PROPERTIES,
                                           CL_QUEUE_PROFILING_ENABLE};
  for (; Asked && *Asked; Asked += 2) {
    if (*Asked == CL_QUEUE_PROPERTIES)
      List[1] |= Asked[1];
    else
      List.insert(List.end(), Asked, Asked + 2);
  }
  List.push_back(0);
  return List;
}

void Stopwatch::addQueue(cl_command_queue Queue, bool WasAskedFor,
                         std::vector<cl_queue_properties> Asked) {
  std::scoped_lock Held(Lock);
  if (WasAskedFor)
    Forced.erase(Queue);
  else
    Forced[Queue] = std::move(Asked);
}

const std::vector<cl_queue_properties> *
Stopwatch::askedOf(cl_command_queue Queue) {
  std::scoped_lock Held(Lock);
  auto Found = Forced.find(Queue);
  return Found == Forced.end() ? nullptr : &Found->second;
}

void Stopwatch::watch(cl_command_queue Queue, cl_event Launch,
                      std::string Kernel) {
  std::scoped_lock Held(Lock);
  Pending[Queue].emplace_back(Launch, std::move(Kernel));
}

void Stopwatch::collect() {
  std::scoped_lock Held(Lock);
  std::erase_if(Pending,
                [](const auto &Entry) { return Entry.second.empty(); });
  for (auto &[Queue, Launches] : Pending) {
    for (; !Launches.empty(); Launches.pop_front()) {
      auto &[Launch, Kernel] = Launches.front();
      cl_int State = CL_COMPLETE;
      Driver.clGetEventInfo(Launch, CL_EVENT_COMMAND_EXECUTION_STATUS,
                            sizeof State, &State, nullptr);
      if (State > CL_COMPLETE)
        break;
      cl_ulong Start = 0;
      cl_ulong End = 0;
      if (!Driver.clGetEventProfilingInfo(Launch, CL_PROFILING_COMMAND_START,
                                          sizeof Start, &Start, nullptr) &&
          !Driver.clGetEventProfilingInfo(Launch, CL_PROFILING_COMMAND_END,
                                          sizeof End, &End, nullptr))
        journal(EventKind::Time,
                CallEvent{Kernel, static_cast<int64_t>(End - Start)});
      Driver.clReleaseEvent(Launch);
    }
  }
}

} // namespace clcheck

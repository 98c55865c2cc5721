#ifndef CLCHECK_LAYER_STOPWATCH_H
#define CLCHECK_LAYER_STOPWATCH_H

#include <CL/cl_icd.h>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace clcheck {

/// For --timing: turns profiling on in every queue, and keeps that from the
/// application.
class Stopwatch {
public:
  explicit Stopwatch(const cl_icd_dispatch &Driver) : Driver(Driver) {}

  /// A list of queue properties like Asked, with profiling on.
  static std::vector<cl_queue_properties>
  withProfiling(const cl_queue_properties *Asked);
  /// Asked is the list that the application gave, with its final 0 if it has
  /// any.
  void addQueue(cl_command_queue Queue, bool WasAskedFor,
                std::vector<cl_queue_properties> Asked);
  /// Null unless only this class wants the queue's profiling.
  const std::vector<cl_queue_properties> *askedOf(cl_command_queue Queue);

  /// Takes over a reference to Launch.
  void watch(cl_command_queue Queue, cl_event Launch, std::string Kernel);
  /// Journals the launches that have ended. It never waits.
  void collect();

private:
  const cl_icd_dispatch &Driver;
  std::recursive_mutex Lock;
  std::map<cl_command_queue, std::vector<cl_queue_properties>> Forced;
  std::map<cl_command_queue, std::deque<std::pair<cl_event, std::string>>>
      Pending;
};

} // namespace clcheck

#endif

#ifndef CLCHECK_SUPPORT_CHILDPROCESS_H
#define CLCHECK_SUPPORT_CHILDPROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <sys/types.h>

namespace clcheck {

/// A process that exchanges messages with this one and may crash or hang at
/// any time. It is killed with this object. The parent must have one thread.
class ChildProcess {
public:
  /// Runs Body in a copy of this process, giving it its end of the socket.
  static llvm::Expected<std::unique_ptr<ChildProcess>>
  start(llvm::function_ref<void(int Socket)> Body);

  /// Blocks until one of Children has news or a moment has passed, or with
  /// OrInput until standard input can be read. False once the user interrupts.
  static bool waitForAny(llvm::ArrayRef<ChildProcess *> Children,
                         bool OrInput = false);

  ChildProcess(const ChildProcess &) = delete;
  ChildProcess &operator=(const ChildProcess &) = delete;
  ~ChildProcess();

  /// Asks it to clean up and end.
  void interrupt() const;

  void send(std::string Message) const;
  std::optional<std::string> takeMessage();

  /// The child is killed unless its next message arrives within Limit.
  void expectMessageWithin(std::chrono::seconds Limit);
  /// The time that the last message has left over goes to the next.
  void expectAnotherMessage() { IsAwaited = true; }

  /// Empty while it runs, then a phrase such as "crashed (Aborted)".
  const std::string &howItEnded() const { return Ending; }
  bool timedOut() const { return TimedOut; }

private:
  using Clock = std::chrono::steady_clock;

  ChildProcess(pid_t Id, int Socket) : Id(Id), Socket(Socket) {}
  void receive();
  void reap();

  pid_t Id;
  int Socket;
  std::string Received;
  std::string Ending;
  bool TimedOut = false;
  std::chrono::seconds Allowed{0};
  bool IsAwaited = false;
  Clock::time_point Deadline;
};

/// While it lives, Ctrl-C and its kin only end waitForAny, so that children and
/// scratch files are cleaned up. The signal takes effect on destruction.
class DeferredInterrupts {
public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts &) = delete;
  DeferredInterrupts &operator=(const DeferredInterrupts &) = delete;
  ~DeferredInterrupts();
};

} // namespace clcheck

#endif

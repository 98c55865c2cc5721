#include "Support/ChildProcess.h"
#include "Support/Limits.h"
#include "Support/Wire.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

using namespace llvm;

namespace clcheck {

static volatile std::sig_atomic_t PendingSignal = 0;

static void handleInterrupts(void (*Handler)(int)) {
  for (int Signal : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(Signal, Handler) == SIG_IGN)
      std::signal(Signal, SIG_IGN); // As under nohup.
}

DeferredInterrupts::DeferredInterrupts() {
  handleInterrupts([](int Signal) { PendingSignal = Signal; });
}

DeferredInterrupts::~DeferredInterrupts() {
  handleInterrupts(SIG_DFL);
  if (PendingSignal)
    std::raise(PendingSignal);
}

Expected<std::unique_ptr<ChildProcess>>
ChildProcess::start(function_ref<void(int Socket)> Body) {
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return errorCodeToError(errnoAsErrorCode());
  pid_t Id = fork();
  if (Id < 0) {
    std::error_code Cause = errnoAsErrorCode();
    close(Ends[0]);
    close(Ends[1]);
    return errorCodeToError(Cause);
  }
  if (Id == 0) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    // A group of its own, so that a linker that a driver starts dies with it.
    setpgid(0, 0);
    handleInterrupts(SIG_DFL);
    close(Ends[0]);
    Body(Ends[1]);
    _exit(0);
  }
  setpgid(Id, Id);
  close(Ends[1]);
  return std::unique_ptr<ChildProcess>(new ChildProcess(Id, Ends[0]));
}

ChildProcess::~ChildProcess() {
  if (Ending.empty())
    reap();
  close(Socket);
}

void ChildProcess::interrupt() const {
  if (Ending.empty())
    kill(Id, SIGTERM);
}

void ChildProcess::send(std::string Message) const {
  // If the child is gone, waitForAny finds out how.
  wire::send(Socket, std::move(Message));
}

std::optional<std::string> ChildProcess::takeMessage() {
  std::optional<std::string> Message = wire::takeMessage(Received);
  if (Message)
    IsAwaited = false;
  return Message;
}

void ChildProcess::expectMessageWithin(std::chrono::seconds Limit) {
  Allowed = Limit;
  IsAwaited = true;
  Deadline = Clock::now() + Limit;
}

void ChildProcess::reap() {
  kill(-Id, SIGKILL);
  int Status = 0;
  while (waitpid(Id, &Status, 0) < 0 && errno == EINTR)
    continue;
  if (TimedOut)
    Ending = formatv("did not answer within {0} s", Allowed.count());
  else if (WIFSIGNALED(Status))
    Ending = formatv("crashed ({0})", strsignal(WTERMSIG(Status)));
  else
    Ending = describeExit(WEXITSTATUS(Status));
}

void ChildProcess::receive() {
  char Buffer[1 << 16];
  ssize_t Size = read(Socket, Buffer, sizeof Buffer);
  if (Size > 0)
    Received.append(Buffer, Size);
  else if (Size == 0 || errno != EINTR)
    reap();
}

bool ChildProcess::waitForAny(ArrayRef<ChildProcess *> Children, bool OrInput) {
  // Waking up regularly serves the deadlines, and a signal that arrives just
  // before poll.
  constexpr int WakeUpMilliseconds = 200;
  SmallVector<pollfd> Sockets;
  for (ChildProcess *Child : Children) {
    if (!Child->Ending.empty())
      return !PendingSignal;
    Sockets.push_back({Child->Socket, POLLIN, 0});
  }
  Sockets.push_back({OrInput ? STDIN_FILENO : -1, POLLIN, 0});
  if (poll(Sockets.data(), Sockets.size(), WakeUpMilliseconds) < 0)
    return !PendingSignal;
  for (auto [Child, Polled] : zip(Children, Sockets)) {
    if (Polled.revents) {
      Child->receive();
    } else if (Child->IsAwaited && Clock::now() > Child->Deadline) {
      Child->TimedOut = true;
      Child->reap();
    }
  }
  return !PendingSignal;
}

} // namespace clcheck

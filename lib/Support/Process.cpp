#include "Support/Process.h"
#include "Support/Text.h"
#include "llvm/Support/Process.h"
#include <array>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace clcheck {

static constexpr int SignalBase = 128;

Error resetInheritedState() {
  std::signal(SIGCHLD, SIG_DFL);
  return errorCodeToError(sys::Process::FixupStandardFileDescriptors());
}

std::vector<std::string> environment() {
  std::vector<std::string> Settings;
  for (char **Next = environ; *Next; ++Next)
    Settings.emplace_back(*Next);
  return Settings;
}

void setVariable(const char *Name, const std::string &Value) {
  if (Value.empty())
    unsetenv(Name);
  else
    setenv(Name, Value.c_str(), /*replace=*/1);
}

Expected<std::string> memoryFile(StringRef Contents) {
  int File = memfd_create("clcheck", MFD_CLOEXEC);
  if (File < 0)
    return errorCodeToError(errnoAsErrorCode());
  raw_fd_ostream(File, /*shouldClose=*/false) << Contents;
  return formatv("/proc/self/fd/{0}", File).str();
}

static Error redirect(int Stream, const std::string &File, int Flags) {
  int Opened = open(File.c_str(), Flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (Opened < 0 || dup2(Opened, Stream) < 0)
    return createFileError(File, errnoAsErrorCode());
  return Error::success();
}

Error redirectOutput(const std::string &File) {
  return redirect(STDOUT_FILENO, File, O_WRONLY | O_CREAT | O_APPEND);
}

static std::vector<char *> argumentVector(ArrayRef<std::string> Command) {
  std::vector<char *> Words;
  for (const std::string &Word : Command)
    Words.push_back(const_cast<char *>(Word.c_str()));
  Words.push_back(nullptr);
  return Words;
}

Error becomeHelper(const HelperCommand &Command, int Socket) {
  if (Error Failed = redirect(STDIN_FILENO, Command.Input, O_RDONLY))
    return Failed;
  if (Error Failed = redirectOutput(Command.Output))
    return Failed;
  dup2(STDOUT_FILENO, STDERR_FILENO);
  // By way of a copy, since dup2 to the same number would keep FD_CLOEXEC.
  dup2(fcntl(Socket, F_DUPFD_CLOEXEC, Command.SocketNumber + 1),
       Command.SocketNumber);
  const rlimit NoCoreFile = {0, 0};
  setrlimit(RLIMIT_CORE, &NoCoreFile);
  execv(Command.Words.front().c_str(), argumentVector(Command.Words).data());
  return createFileError(Command.Words.front(), errnoAsErrorCode());
}

static volatile std::sig_atomic_t Running = 0;

/// The terminal sends Ctrl-C to the application itself.
static void passOn(int Signal) {
  if (Running && Signal != SIGINT && Signal != SIGQUIT)
    kill(Running, Signal);
}

Expected<int> runToEnd(ArrayRef<std::string> Command) {
  constexpr std::array Signals = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
  std::vector<char *> Words = argumentVector(Command);
  // The application inherits a signal that is ignored, but not a handler.
  auto Handle = [&](void (*Handler)(int)) {
    for (int Signal : Signals)
      if (std::signal(Signal, Handler) == SIG_IGN)
        std::signal(Signal, SIG_IGN);
  };
  Handle(passOn);
  pid_t Id = 0;
  int Status = 0;
  int Failed =
      posix_spawnp(&Id, Words[0], nullptr, nullptr, Words.data(), environ);
  Running = Id;
  while (!Failed && waitpid(Id, &Status, 0) < 0)
    Failed = errno == EINTR ? 0 : errno;
  Running = 0;
  Handle(SIG_DFL);
  if (Failed)
    return failure("cannot run {0}: {1}", Command.front(),
                   std::strerror(Failed));
  return WIFSIGNALED(Status) ? SignalBase + WTERMSIG(Status)
                             : WEXITSTATUS(Status);
}

std::string describeShellStatus(int Status) {
  std::string Text = formatv("exited with status {0}", Status);
  if (Status > SignalBase && Status < SignalBase + SIGRTMIN)
    Text += formatv(" ({0})", strsignal(Status - SignalBase));
  return Text;
}

int detachStandardOutput() {
  std::signal(SIGPIPE, SIG_IGN);
  int Output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return Output;
}

std::optional<std::string> pollStandardInput() {
  pollfd Waiting = {STDIN_FILENO, POLLIN, 0};
  if (poll(&Waiting, 1, 0) <= 0)
    return "";
  std::array<char, 1 << 16> Bytes;
  ssize_t Count = read(STDIN_FILENO, Bytes.data(), Bytes.size());
  if (Count == 0 || (Count < 0 && errno != EINTR && errno != EAGAIN))
    return std::nullopt;
  return std::string(Bytes.data(), std::max<ssize_t>(Count, 0));
}

} // namespace clcheck

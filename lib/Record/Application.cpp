#include "Record/Application.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include <csignal>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace clcheck {

static volatile std::sig_atomic_t Running = 0;

/// The terminal sends Ctrl-C to the application itself.
static void passOn(int Signal) {
  if (Running && Signal != SIGINT && Signal != SIGQUIT)
    kill(Running, Signal);
}

/// Returns the status as a shell shows it.
static Expected<int> runToEnd(ArrayRef<std::string> Command) {
  constexpr int SignalBase = 128;
  constexpr std::array Signals = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
  std::vector<char *> Words;
  for (const std::string &Word : Command)
    Words.push_back(const_cast<char *>(Word.c_str()));
  Words.push_back(nullptr);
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
  while (!Failed && waitpid(Id, &Status, 0) < 0 && errno == EINTR)
    continue;
  Running = 0;
  Handle(SIG_DFL);
  if (Failed)
    return failure("cannot run {0}: {1}", Command.front(),
                   std::strerror(Failed));
  return WIFSIGNALED(Status) ? SignalBase + WTERMSIG(Status)
                             : WEXITSTATUS(Status);
}

Expected<Journal> observe(ArrayRef<std::string> Command, Observation Also) {
  Expected<std::string> Layer =
      helperPath("../lib/clcheck/libclcheck-layer.so");
  if (!Layer)
    return Layer.takeError();
  if (StringRef(*Layer).contains(':'))
    return failure("the loader cannot name {0}, since its path holds a colon",
                   *Layer);
  SmallString<128> Path;
  if (std::error_code Failed =
          sys::fs::createTemporaryFile("clcheck", "journal", Path))
    return failure("cannot create a temporary file: {0}", Failed.message());
  FileRemover Remover(Path);

  // The last layer is nearest to the application.
  const char *Others = std::getenv("OPENCL_LAYERS");
  if (Others && *Others && !StringRef(Others).contains(*Layer))
    *Layer = Others + (":" + *Layer);
  setenv("OPENCL_LAYERS", Layer->c_str(), /*replace=*/1);
  setenv(JournalVariable, normalPath(Path).c_str(), /*replace=*/1);
  for (auto [Name, IsOn] :
       {std::pair(TimingVariable, Also.Timing), {CallsVariable, Also.Calls}})
    IsOn ? setenv(Name, "1", /*replace=*/1) : unsetenv(Name);
  Expected<int> Status = runToEnd(Command);
  // A build of clcheck's own is no part of the recording.
  unsetenv("OPENCL_LAYERS");
  if (!Status)
    return Status.takeError();
  auto Bytes = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false,
                                     /*IsVolatile=*/true);
  if (!Bytes)
    return createFileError(Path, Bytes.getError());
  Journal Seen = Journal::parse((*Bytes)->getBuffer());
  Seen.Run.ExitStatus = *Status;
  return Seen;
}

} // namespace clcheck

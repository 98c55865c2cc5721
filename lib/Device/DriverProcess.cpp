#include "Device/DriverProcess.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "Support/Wire.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace clcheck {

static constexpr StringLiteral OutputName = "/output";

static void becomeDriver(int Socket, const std::string &Executable,
                         const std::string &Folder) {
  int Kept = fcntl(Socket, F_DUPFD_CLOEXEC, DriverSocket + 1);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(open((Folder + OutputName.str()).c_str(),
            O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR),
       STDOUT_FILENO);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  dup2(Kept, DriverSocket);
  const rlimit NoCoreFile = {0, 0};
  setrlimit(RLIMIT_CORE, &NoCoreFile);
  // Every build is unique, and would only fill the user's cache.
  setenv("POCL_CACHE_DIR", (Folder + "/pocl").c_str(), /*replace=*/1);
  setenv("TMPDIR", Folder.c_str(), /*replace=*/1);
  execl(Executable.c_str(), Executable.c_str(), Folder.c_str(), nullptr);
  perror(Executable.c_str());
  _exit(EXIT_FAILURE);
}

Expected<std::unique_ptr<DriverProcess>>
DriverProcess::start(std::chrono::seconds TimeLimit) {
  Expected<std::string> Executable = helperPath("clcheck-driver");
  if (!Executable)
    return Executable.takeError();
  // PoCL puts its folder on a command line, unquoted.
  SmallString<128> Temporary;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Temporary);
  if (Temporary.str().find_first_of(" \t\"'\\") != StringRef::npos)
    Temporary = "/tmp";
  SmallString<128> Folder;
  if (std::error_code Failed = sys::fs::createUniqueDirectory(
          normalPath(Temporary) + "/clcheck", Folder))
    return failure("cannot create a folder in {0}: {1}", Temporary,
                   Failed.message());

  std::unique_ptr<DriverProcess> Driver(
      new DriverProcess(Folder.str().str(), TimeLimit));
  if (Error Failed = ChildProcess::start([&](int Socket) {
                       becomeDriver(Socket, *Executable, Driver->Folder);
                     }).moveInto(Driver->Child))
    return Failed;
  Driver->Child->expectMessageWithin(TimeLimit);
  return Driver;
}

DriverProcess::~DriverProcess() {
  Child.reset();
  // This does not follow the links to the user's include folders.
  [[maybe_unused]] std::error_code Leftover =
      sys::fs::remove_directories(Folder);
}

void DriverProcess::request(BuildRequest Build) {
  Child->send(wire::encode(std::move(Build)));
  Child->expectMessageWithin(TimeLimit);
}

std::string DriverProcess::takeOutput() {
  auto Output = MemoryBuffer::getFile(Folder + OutputName, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false,
                                      /*IsVolatile=*/true);
  if (!Output)
    return "";
  StringRef Fresh = (*Output)->getBuffer().substr(OutputTaken);
  OutputTaken += Fresh.size();
  return Fresh.str();
}

std::string DriverProcess::describeEnd() {
  constexpr size_t MostLines = 3;
  std::string Text = Child->howItEnded();
  if (Child->timedOut())
    Text += " (--build-timeout raises the limit)";
  std::string Output = takeOutput();
  SmallVector<StringRef> Lines;
  SplitString(Output, Lines, "\r\n");
  if (!Lines.empty())
    Text +=
        "; it printed: " + join(ArrayRef(Lines).take_back(MostLines), " / ");
  return Text;
}

Expected<Inventory> queryInventory(std::chrono::seconds TimeLimit) {
  DeferredInterrupts Interrupts;
  auto Driver = DriverProcess::start(TimeLimit);
  if (!Driver)
    return Driver.takeError();
  ChildProcess &Child = (*Driver)->child();
  while (Child.howItEnded().empty() && ChildProcess::waitForAny(&Child))
    if (std::optional<std::string> Message = Child.takeMessage())
      if (std::optional<Inventory> Found = wire::decode<Inventory>(*Message))
        return *Found;
  return failure("while listing devices, an OpenCL driver {0}",
                 (*Driver)->describeEnd());
}

} // namespace clcheck

#include "Device/DriverProcess.h"
#include "Support/Paths.h"
#include "Support/Process.h"
#include "Support/Text.h"
#include "Support/Wire.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace clcheck {

static constexpr StringLiteral OutputName = "/output";

static void becomeDriver(int Socket, const std::string &Executable,
                         const std::string &Folder) {
  // Every build is unique, and would only fill the user's cache.
  setVariable("POCL_CACHE_DIR", Folder + "/pocl");
  setVariable("TMPDIR", Folder);
  errs() << toString(becomeHelper({.Words = {Executable, Folder},
                                   .Output = Folder + OutputName.str(),
                                   .SocketNumber = DriverSocket},
                                  Socket))
         << '\n';
  std::_Exit(EXIT_FAILURE);
}

Expected<std::unique_ptr<DriverProcess>>
DriverProcess::start(std::chrono::seconds TimeLimit) {
  Expected<std::string> Executable = helperPath("clcheck-driver");
  if (!Executable)
    return Executable.takeError();
  // PoCL puts its folder on a command line, unquoted.
  Expected<ScratchFolder> Folder = ScratchFolder::create(" \t\"'\\");
  if (!Folder)
    return Folder.takeError();

  std::unique_ptr<DriverProcess> Driver(
      new DriverProcess(std::move(*Folder), TimeLimit));
  if (Error Failed = ChildProcess::start([&](int Socket) {
                       becomeDriver(Socket, *Executable, Driver->Folder.path());
                     }).moveInto(Driver->Child))
    return Failed;
  Driver->Child->expectMessageWithin(TimeLimit);
  return Driver;
}

void DriverProcess::request(BuildRequest Build) {
  Child->send(wire::encode(std::move(Build)));
  Child->expectMessageWithin(TimeLimit);
}

std::string DriverProcess::takeOutput() {
  auto Output = MemoryBuffer::getFile(folder() + OutputName, /*IsText=*/false,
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

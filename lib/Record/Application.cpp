#include "Record/Application.h"
#include "Support/Paths.h"
#include "Support/Process.h"
#include "Support/Text.h"
#include "Support/WriteFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace clcheck {

Expected<Journal> observe(ArrayRef<std::string> Command, Observation Also) {
  Expected<std::string> Layer =
      helperPath("../lib/clcheck/libclcheck-layer.so");
  if (!Layer)
    return Layer.takeError();
  if (StringRef(*Layer).contains(':'))
    return failure("the loader cannot name {0}, since its path holds a colon",
                   *Layer);
  Expected<ScratchFolder> Scratch = ScratchFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  std::string Path = Scratch->path() + "/journal";
  if (Error Failed = writeFiles({{Path, ""}, {Path + IntactSuffix, ""}}))
    return Failed;

  // The last layer is nearest to the application.
  const char *Others = std::getenv("OPENCL_LAYERS");
  if (Others && *Others && !StringRef(Others).contains(*Layer))
    *Layer = Others + (":" + *Layer);
  setVariable("OPENCL_LAYERS", *Layer);
  setVariable(JournalVariable, Path);
  setVariable(TimingVariable, Also.Timing ? "1" : "");
  setVariable(CallsVariable, Also.Calls ? "1" : "");
  Expected<int> Status = runToEnd(Command);
  // A build of clcheck's own is no part of the recording.
  setVariable("OPENCL_LAYERS", "");
  if (!Status)
    return Status.takeError();
  auto Bytes = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false,
                                     /*IsVolatile=*/true);
  if (!Bytes)
    return createFileError(Path, Bytes.getError());
  Journal Seen = Journal::parse((*Bytes)->getBuffer());
  Seen.Run.ExitStatus = *Status;
  Seen.Run.IsDamaged |= !sys::fs::exists(Path + IntactSuffix);
  return Seen;
}

} // namespace clcheck

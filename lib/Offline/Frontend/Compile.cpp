#include "Offline/Frontend/Compile.h"
#include "Analysis/Source/SourceFacts.h"
#include "Frontend/Lowering.h"
#include "Offline/Protocol.h"
#include "Support/Paths.h"
#include "Support/Process.h"
#include "llvm/Bitcode/BitcodeWriter.h"

using namespace llvm;

namespace clcheck {

/// Replaces this process, and returns only if that fails.
static Error becomeBackend(CompileRequest Request, int Socket) {
  Expected<std::string> Path = helperPath("clcheck-backend");
  if (!Path)
    return Path.takeError();
  Expected<std::string> Input = memoryFile(wire::encode(std::move(Request)));
  if (!Input)
    return Input.takeError();
  // Back ends print on their own, which is thrown away.
  return becomeHelper(
      {.Words = {*Path}, .Input = *Input, .SocketNumber = BackendSocket},
      Socket);
}

/// It returns only what ends the build before the back end.
static Expected<BuildResult>
compile(const Program &Source, const CompileSettings &Settings, int Socket) {
  auto Parsed = ParsedProgram::parse(Source, Settings.Device, Settings.Triple);
  if (!Parsed)
    return Parsed.takeError();
  SourceFacts Facts(**Parsed);
  std::unique_ptr<LoweredProgram> Lowered =
      (*Parsed)->hasErrors() ? nullptr : lower(**Parsed, Facts.kernels());
  if (!Lowered) {
    BuildResult Result{.Status = BuildStatus::Failed};
    for (const CompilerDiagnostic &Said : (*Parsed)->diagnostics())
      if (Said.Found.Level == Severity::Error)
        Result.Findings.emplace_back(Said.Found).Rule = BuildErrorRule;
    return Result;
  }
  CompileRequest Request{
      Settings.Target,
      Settings.Device.Processor,
      Source.File,
      "",
      !is_contained(Source.Options.Flags, "-cl-opt-disable") &&
          !is_contained(Source.Options.Verbatim, "-O0"),
      Settings.Wanted};
  raw_string_ostream OS(Request.Bitcode);
  WriteBitcodeToFile(*Lowered->Module, OS);
  return becomeBackend(std::move(Request), Socket);
}

void compileInChild(const Program &Source, const CompileSettings &Settings,
                    int Socket) {
  Expected<BuildResult> Early = compile(Source, Settings, Socket);
  wire::send(Socket,
             wire::encode(Early ? std::move(*Early)
                                : troubledBuild("could not be started: " +
                                                toString(Early.takeError()))));
}

} // namespace clcheck

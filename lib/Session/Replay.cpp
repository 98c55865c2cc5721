#include "Session/Replay.h"
#include "Device/BuildLog.h"
#include "Record/Folder.h"
#include "Session/Originals.h"
#include "Session/Relocate.h"
#include "Support/Paths.h"
#include "Support/Process.h"
#include "Support/Text.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

static BuildResult recordedBuild(const Task &Asked) {
  const Program &Source = Asked.Source;
  const RecordedProgram &Done = *Asked.Recorded;
  BuildResult Result = Done.Status > 0
                           ? BuildResult{.Status = BuildStatus::Crashed,
                                         .Trouble = "never finished the build"}
                           : judgeBuild(Done.Status ? "clBuildProgram" : "",
                                        Done.Status, Done.Log, Source.Text);
  Result.Target = Done.Device;
  auto Place = [&](Location &At) {
    At.File = namesSourceString(At.File) ? Source.File : normalPath(At.File);
  };
  for (Finding &Found : Result.Findings) {
    Place(Found.At);
    for (Note &Added : Found.Notes)
      Place(Added.At);
  }
  return Result;
}

/// If the driver found a header that the recording lacks, what follows from its
/// absence is no fault of the program's.
static void refuseIfHeaderIsLost(CheckedProgram &Checked) {
  LintResult &Linted = Checked.Linted;
  if (Checked.Asked.Recorded->Status != 0 || Linted.MissingHeader.empty())
    return;
  Linted = {.Trouble =
                formatv("the recording lacks a header ({0}); the application "
                        "may have changed or removed it after the build",
                        Linted.MissingHeader),
            .Dependencies = Linted.Dependencies};
}

/// The program's own file, and the recording's copies of its headers.
static std::vector<std::string> copiesIn(const CheckedProgram &Checked) {
  const Program &Source = Checked.Asked.Source;
  std::vector<std::string> Files = {Source.File};
  for (const Dependency &Read : Checked.Linted.Dependencies)
    if (Read.Is == Dependency::Kind::File &&
        !pathBelow(Read.Path, Source.HeaderRoot).empty())
      Files.push_back(normalPath(Read.Path));
  return Files;
}

static bool isRecorded(const CheckedProgram &Checked) {
  return Checked.Asked.Recorded != nullptr;
}

std::vector<CheckedProgram> replay(std::vector<CheckedProgram> Programs) {
  std::set<std::string> Names;
  for (const CheckedProgram &Checked : make_filter_range(Programs, isRecorded))
    for (const std::string &File : copiesIn(Checked))
      Names.insert(sys::path::filename(File).str());
  if (Names.empty())
    return Programs;
  std::vector<MappedText> Originals = findOriginals(Names);
  for (CheckedProgram &Checked : make_filter_range(Programs, isRecorded)) {
    refuseIfHeaderIsLost(Checked);
    if (Checked.Asked.On.Target.empty())
      Checked.Builds.push_back(recordedBuild(Checked.Asked));
    // A baseline may know a finding by its place in the recording.
    for (Finding &Found : Checked.Linted.Findings)
      Found.Aliases.push_back(Found.At);
    for (BuildResult &Build : Checked.Builds)
      for (Finding &Found : Build.Findings)
        Found.Aliases.push_back(Found.At);
    for (const std::string &File : copiesIn(Checked)) {
      std::string Text = expectedToOptional(readSource(File)).value_or("");
      Checked =
          relocate(std::move(Checked), {File, matchText(Text, Originals)});
    }
  }
  return Programs;
}

Recording Recording::of(RecordedRun Run, StringRef Folder) {
  Recording Result{std::move(Run)};
  if (Result.Run.Opaque)
    Result.Gaps.push_back(
        {Gap::Kind::Source,
         {Folder.str()},
         "the driver got " + counted(Result.Run.Opaque, "program") +
             " as a binary. If the application keeps a cache of "
             "binaries, turn that off; for pyopencl, set PYOPENCL_NO_CACHE=1"});
  if (Result.Run.IsDamaged)
    Result.Troubles.emplace_back(
        "a part of the recording is lost; the disk may have been full");
  if (Result.Run.ExitStatus)
    Result.Troubles.push_back("the application " +
                              describeShellStatus(Result.Run.ExitStatus));
  return Result;
}

std::vector<Recording> recordingsOf(ArrayRef<CheckedProgram> Programs) {
  std::set<StringRef> Folders;
  for (const CheckedProgram &Checked : make_filter_range(Programs, isRecorded))
    Folders.insert(Checked.Asked.Source.Options.Folder);
  std::vector<Recording> Found;
  for (StringRef Folder : Folders) {
    Expected<Manifest> Index = loadManifest(Folder);
    Found.push_back(Index
                        ? Recording::of(std::move(Index->Run), Folder)
                        : Recording{.Troubles = {toString(Index.takeError())}});
  }
  return Found;
}

} // namespace clcheck

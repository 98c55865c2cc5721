#include "Server/Jobs.h"
#include "Server/Diagnostics.h"
#include "Support/Paths.h"

using namespace llvm;

namespace clcheck {

/// A driver reads headers and fragments from the disk, so it would judge other
/// text than the editor shows.
static bool includesUnsavedText(const std::string &File, const Snapshot &Now) {
  Workspace Project(Now.CommandLine, Now.BuildFolder, Now.Unsaved);
  IncludeScan Scan(Now.Unsaved);
  return any_of(Project.select(File).Tasks, [&](const Task &Asked) {
    return any_of(Scan.reachOf(Asked.Source).Paths,
                  [&](const Dependency &Reached) {
                    return Reached.Path != Asked.Source.File &&
                           unsavedText(Now.Unsaved, Reached.Path);
                  });
  });
}

CheckReply checkDocument(const std::string &File, Snapshot Now) {
  if (Now.Running.Builds && Now.Unsaved && includesUnsavedText(File, Now))
    Now.Running.Builds = false;
  Workspace Project(Now.CommandLine, Now.BuildFolder, Now.Unsaved);
  Report Outcome = check(Project, File, Now.Running);
  if (Now.Unsaved)
    for (const auto &[Path, Text] : *Now.Unsaved)
      Outcome.Sources[Path] = Text;
  DocumentReport Shown = reportFor(File, Outcome, Now.Uris, Now.Editor);
  CheckReply Reply{formatv("{0}", json::Value(std::move(Shown.Diagnostics))),
                   formatv("{0}", json::Value(std::move(Shown.Actions))),
                   Project.files().placesThatGovern(File),
                   {Outcome.Clean.begin(), Outcome.Clean.end()}};
  for (const ProgramReport &Entry : Outcome.Programs)
    for (const KernelReport &Kernel : Entry.Kernels)
      if (realPath(Kernel.At.File) == realPath(File))
        Reply.KernelLines.push_back(Kernel.At.Line);
  for (const std::string &Input :
       concat<const std::string>(Outcome.Inputs, Outcome.Sought))
    Reply.Inputs.push_back(realPath(Input));
  return Reply;
}

json::Value answer(Answerer Ask, const std::string &File,
                   const SourceText &Text, size_t Offset, const Snapshot &Now) {
  // Offsets refer to the editor's text, even where it differs only in line
  // ends.
  auto Unsaved = Now.Unsaved ? std::make_shared<TextByFile>(*Now.Unsaved)
                             : std::make_shared<TextByFile>();
  (*Unsaved)[realPath(File)] = Text.text();
  Workspace Project(Now.CommandLine, Now.BuildFolder, Unsaved);
  Selection Chosen = Project.select(File);
  // Their text is not the document's.
  erase_if(Chosen.Tasks,
           [](const Task &Asked) { return Asked.Within != nullptr; });
  if (Chosen.Tasks.empty())
    Chosen = Project.selectAlone(File);
  if (Chosen.Tasks.empty())
    return nullptr;
  const Task &Within = Chosen.Tasks.front();
  Profile Device = rememberedProfile(Within.On).value_or(Profile::generic());
  return Ask({Within, Device, File, Text, Offset, Now.Uris, Now.Editor});
}

} // namespace clcheck

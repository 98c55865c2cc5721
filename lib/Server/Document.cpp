#include "Server/Document.h"
#include "Server/Diagnostics.h"
#include "Server/Positions.h"
#include "Support/Encoding.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "Support/Wire.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace clcheck {

Document::Document(std::string Uri, StringRef Text, json::Value Version)
    : Uri(std::move(Uri)), File(pathOfUri(this->Uri)), Identity(realPath(File)),
      Text(blankByteOrderMark(Text)), Version(std::move(Version)) {
  compareWithDisk();
}

void Document::replace(StringRef NewText, json::Value NewVersion) {
  Text = SourceText(blankByteOrderMark(NewText));
  Version = std::move(NewVersion);
  compareWithDisk();
}

void Document::compareWithDisk() {
  // Editors hide a BOM and the encoding, and may unify line ends. Lines and
  // columns come out the same.
  auto Plain = [](std::string Contents) {
    erase(Contents, '\r');
    return Contents;
  };
  TextByFile None;
  SourceFiles Disk(None);
  StringRef Saved = Disk[File].text();
  IsUnsaved = !sys::fs::is_regular_file(File) ||
              Plain(asUtf8(Saved)) != Plain(Text.text().str());
}

void Document::invalidate(bool WantsBuild) {
  IsCurrent = false;
  NeedsLint = true;
  NeedsBuild = WantsBuild;
  Linting.reset();
  // It has a driver's scratch folder to remove.
  if (Building) {
    Building->interrupt();
    Building->expectMessageWithin(std::chrono::seconds(5));
    Ending.push_back(std::move(Building));
  }
}

bool Document::hasStaleInputs() {
  bool IsStale = false;
  for (auto &[Path, Stamp] : Stamps)
    if (std::string Now = stampOf(Path); Now != Stamp) {
      Stamp = Now;
      IsStale = true;
    }
  return IsStale;
}

std::unique_ptr<ChildProcess> Document::start(Snapshot Now) {
  return expectedToOptional(ChildProcess::start([&](int Socket) {
           wire::send(Socket,
                      wire::encode(checkDocument(File, std::move(Now))));
         }))
      .value_or(nullptr);
}

std::optional<json::Value>
Document::collect(std::unique_ptr<ChildProcess> &Job) {
  std::optional<std::string> Message = Job ? Job->takeMessage() : std::nullopt;
  if (!Job || (!Message && Job->howItEnded().empty()))
    return std::nullopt;
  std::string Ended = Job->howItEnded();
  Job.reset();
  IsCurrent = true;
  std::optional<CheckReply> Reply =
      wire::decode<CheckReply>(Message.value_or(""));
  if (!Reply) {
    Actions.clear();
    return json::Array{troubleDiagnostic("the check " + Ended)};
  }
  Actions = std::move(*cantFail(json::parse(Reply->Actions)).getAsArray());
  KernelLines = Reply->KernelLines;
  // While the file does not compile, what was known of its code is kept.
  if (!Reply->Clean.empty())
    Clean = {Reply->Clean.begin(), Reply->Clean.end()};
  // An older stamp stays, so that a change during the check is still noticed.
  std::map<std::string, std::string> Watched;
  for (const std::string &Input : Reply->Inputs)
    if (Input != Identity)
      Watched[Input] = Stamps.contains(Input) ? Stamps[Input] : stampOf(Input);
  Stamps = std::move(Watched);
  return cantFail(json::parse(Reply->Diagnostics));
}

std::optional<json::Value> Document::collect() {
  std::optional<json::Value> Result = collect(Linting);
  return Result ? Result : collect(Building);
}

void Document::startLint(Snapshot Now) {
  Now.Running.Builds = false;
  Now.Running.Lint.Clean = Clean;
  Now.Running.Lint.SkipsCleanKernels = true;
  Linting = start(std::move(Now));
  NeedsLint = !Linting;
}

void Document::startBuild(Snapshot Now) {
  Now.Running.Builds = true;
  Now.Running.Jobs = 1;
  Building = start(std::move(Now));
  NeedsBuild = !Building;
}

SmallVector<ChildProcess *> Document::children() {
  erase_if(Ending, [](const std::unique_ptr<ChildProcess> &Job) {
    return !Job->howItEnded().empty();
  });
  SmallVector<ChildProcess *> Running = {Linting.get(), Building.get()};
  for (const std::unique_ptr<ChildProcess> &Job : Ending)
    Running.push_back(Job.get());
  erase(Running, nullptr);
  return Running;
}

} // namespace clcheck

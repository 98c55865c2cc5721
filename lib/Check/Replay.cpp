#include "Check/Replay.h"
#include "Check/Relocate.h"
#include "Project/FolderWalk.h"
#include "Record/Folder.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

namespace {

struct Original {
  std::string File;
  SourceText Lines;
};

} // namespace

static BuildResult recordedBuild(const Program &Source) {
  const RecordedProgram &Done = *Source.Recorded;
  BuildResult Result = Done.Status > 0
                           ? BuildResult{.Status = BuildStatus::Crashed,
                                         .Trouble = "never finished the build"}
                           : judgeBuild(Done.Status ? "clBuildProgram" : "",
                                        Done.Status, Done.Log);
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
static void refuseIfHeaderIsLost(const Program &Source, LintResult &Linted) {
  auto Lost = find_if(Linted.Findings, isMissingHeader);
  if (Source.Recorded->Status != 0 || Lost == Linted.Findings.end())
    return;
  Linted.Trouble =
      formatv("the recording lacks a header ({0}); the application "
              "may have changed or removed it after the build",
              Lost->Message);
  Linted.Findings.clear();
  Linted.AwaitsCompilation = false;
}

static void addOriginal(const std::string &File, std::vector<Original> &Into) {
  // A short text may be there by chance.
  constexpr size_t Shortest = 32;
  if (std::optional<std::string> Text = expectedToOptional(readSource(File));
      Text && StringRef(*Text).trim().size() >= Shortest)
    Into.push_back({File, SourceText(std::move(*Text))});
}

/// The longest first, since a file may hold all of another.
static std::vector<Original>
findOriginals(const std::set<StringRef> &HeaderNames) {
  std::string Start = normalPath(".");
  SmallString<128> Home;
  sys::path::home_directory(Home);
  std::set<std::string> Files;
  std::vector<std::string> Ignored;
  if (!isRecording(Start))
    findFiles(
        Start, Start == "/" || Start == Home ? Depth::Folder : Depth::Tree,
        [&](StringRef File) {
          return isKernelFile(File) || File.ends_with(".clh") ||
                 HeaderNames.contains(sys::path::filename(File));
        },
        Files, Ignored);
  std::vector<Original> Found;
  for (const std::string &File : Files)
    addOriginal(File, Found);
  stable_sort(Found, [](const Original &Left, const Original &Right) {
    return Left.Lines.text().size() > Right.Lines.text().size();
  });
  return Found;
}

static MappedText matchText(std::string Text, ArrayRef<Original> Originals) {
  std::map<uint32_t, Location> Starts;
  std::string Unmatched = Text;
  for (const Original &Known : Originals) {
    StringRef Whole = Known.Lines.text();
    StringRef Body = Whole;
    Body.consume_front(Bom);
    Body = Body.trim();
    size_t At = StringRef(Unmatched).find(Body);
    if (At == StringRef::npos)
      continue;
    Unmatched.replace(At, Body.size(), Body.size(), '\0');
    for (size_t Offset = 0; Offset < Body.size(); ++Offset) {
      if (Offset && Body[Offset - 1] != '\n')
        continue;
      auto [Line, Column] =
          Known.Lines.placeOf(Body.data() - Whole.data() + Offset);
      Starts[At + Offset] = {Known.File, Line, Column};
    }
    Starts.try_emplace(At + Body.size());
  }
  MappedText Mapped{std::move(Text)};
  for (auto &[Offset, At] : Starts)
    Mapped.Segments.push_back({Offset, std::move(At)});
  return Mapped;
}

/// The program's own file, and the recording's copies of its headers.
static std::vector<StringRef> copiesIn(const Program &Source,
                                       const LintResult &Linted) {
  std::vector<StringRef> Files = {Source.File};
  for (const Dependency &Read : Linted.Dependencies)
    if (Read.Is == Dependency::Kind::File &&
        pathBelow(Read.Path, Source.Options.Folder)
            .starts_with(RecordedHeaders))
      Files.emplace_back(Read.Path);
  return Files;
}

void addRecordings(ArrayRef<Program> Programs,
                   MutableArrayRef<CheckedProgram> Results, Report &Outcome) {
  std::set<StringRef> Folders, HeaderNames;
  for (auto [Source, Checked] : zip(Programs, Results)) {
    if (!Source.Recorded)
      continue;
    Folders.insert(Source.Options.Folder);
    for (StringRef File : copiesIn(Source, Checked.Linted))
      HeaderNames.insert(sys::path::filename(File));
  }
  if (Folders.empty())
    return;
  for (StringRef Folder : Folders)
    if (std::optional<Manifest> Index =
            expectedToOptional(loadManifest(Folder)))
      Outcome.Runs.push_back(std::move(Index->Run));

  std::vector<Original> Originals = findOriginals(HeaderNames);
  for (auto [Source, Checked] : zip(Programs, Results)) {
    if (!Source.Recorded)
      continue;
    refuseIfHeaderIsLost(Source, Checked.Linted);
    if (Source.Target.empty())
      Checked.Builds.push_back(recordedBuild(Source));
    for (StringRef File : copiesIn(Source, Checked.Linted))
      Relocator(normalPath(File),
                matchText(expectedToOptional(readSource(File)).value_or(""),
                          Originals))
          .move(Checked);
  }
}

} // namespace clcheck

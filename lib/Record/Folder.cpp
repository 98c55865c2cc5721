#include "Record/Folder.h"
#include "Core/FileNames.h"
#include "Device/Devices.h"
#include "Device/ProfileFile.h"
#include "Frontend/Scan/IncludeScan.h"
#include "Support/Encoding.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "Support/Wire.h"
#include "Support/WriteFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace clcheck {

/// Contents by path within the recording.
using Files = std::map<std::string, std::string>;

static bool isEmptyFolder(StringRef Folder) {
  std::error_code Failed;
  return sys::fs::directory_iterator(Folder, Failed) ==
             sys::fs::directory_iterator() &&
         !Failed;
}

/// What else the user keeps there, such as a configuration, is not among them.
static Files stampsOfRecording(StringRef Folder) {
  static const Regex Own(
      "^(program-[0-9]+\\.cl|device-[0-9]+\\.json|headers/.*|"
      "compile_commands\\.json)$");
  std::set<std::string> Listed;
  if (auto Index = expectedToOptional(loadManifest(Folder)))
    Listed.insert(Index->Files.begin(), Index->Files.end());
  Files Stamps;
  std::error_code Failed;
  for (sys::fs::recursive_directory_iterator Entry(Folder, Failed, false), End;
       !Failed && Entry != End; Entry.increment(Failed)) {
    StringRef Name = pathBelow(Entry->path(), Folder);
    if (Name == ManifestName ||
        (Entry->type() == sys::fs::file_type::regular_file && Own.match(Name) &&
         (Listed.empty() || Listed.contains(asUtf8(Name)))))
      Stamps[Entry->path()] = stampOf(Entry->path());
  }
  return Stamps;
}

Expected<RecordingPlace> RecordingPlace::reserve(StringRef Folder) {
  StringRef Above = Folder;
  while (!sys::fs::exists(Above))
    Above = sys::path::parent_path(Above);
  if (Above == Folder && !isRecording(Folder) && !isEmptyFolder(Folder))
    return failure(
        "{0} exists and is no recording; name another folder with -o",
        displayPath(Folder));
  if (!sys::fs::is_directory(Above) || !sys::fs::can_write(Above))
    return failure("cannot create {0}", displayPath(Folder));
  RecordingPlace Place;
  Place.Folder = Folder;
  Place.Older = stampsOfRecording(Folder);
  return Place;
}

/// A date in the future is from another machine's clock.
static bool hasChangedSince(StringRef Path, int64_t Time) {
  sys::fs::file_status State;
  return !sys::fs::status(Path, State) &&
         State.getLastModificationTime().time_since_epoch().count() > Time &&
         State.getLastModificationTime() <= std::chrono::system_clock::now();
}

/// Copies what the program includes, and returns its options for the copies.
/// Changed gets the copies that are not what the driver read.
static std::vector<std::string> copyHeaders(const Journal::Entry &Built,
                                            StringRef File, Files &Into,
                                            std::set<std::string> &Changed) {
  Program Source;
  Source.File = normalPath(File, Built.Folder);
  Source.Options.Folder = Built.Folder;
  Source.Options.addFromHost(Built.Options);
  auto Unsaved = std::make_shared<TextByFile>();
  (*Unsaved)[realPath(Source.File)] = Built.Source;
  // The driver looks at these before any folder.
  std::string Embedded =
      formatv("/embedded-{0:x-}", hashOf(wire::encode(Built.Headers)));
  for (const EmbeddedHeader &Header : Built.Headers)
    (*Unsaved)[normalPath(Header.Name, Embedded)] = Header.Text;
  if (!Built.Headers.empty())
    Source.Options.IncludeFolders.insert(Source.Options.IncludeFolders.begin(),
                                         Embedded);
  std::set<std::string> Copied;
  for (const Dependency &Reached : IncludeScan(Unsaved).reachOf(Source).Paths)
    if (Reached.Is == Dependency::Kind::File && Reached.Path != Source.File)
      if (std::optional<std::string> Text =
              Unsaved->contains(Reached.Path)
                  ? Unsaved->lookup(Reached.Path)
                  : expectedToOptional(readSource(Reached.Path))) {
        Into[RecordedHeaders.str() + Reached.Path] = std::move(*Text);
        Copied.insert(Reached.Path);
        if (hasChangedSince(Reached.Path, Built.Time))
          Changed.insert(RecordedHeaders.str() + Reached.Path);
      }
  std::vector<std::string> Words;
  for (const std::string &Word : Source.Options.Spelled)
    if (!Word.starts_with("-I"))
      Words.push_back(!Words.empty() && Words.back() == "-include"
                          ? RecordedHeaders.str() +
                                normalPath(Word, Built.Folder)
                          : Word);
  Source.Options.IncludeFolders.push_back(Built.Folder);
  for (const std::string &Folder : Source.Options.IncludeFolders) {
    if (Copied.empty())
      break;
    Words.push_back("-I" + RecordedHeaders.str() + Folder);
    // Version control keeps no empty folder, and "../x.h" starts in this one.
    if (none_of(Copied, [&](StringRef Path) {
          return !pathBelow(Path, Folder).empty();
        }))
      Into[RecordedHeaders.str() + Folder + "/.keep"];
  }
  return Words;
}

/// Equal contents share a file.
static std::string addFile(StringRef Stem, StringRef Ending,
                           const std::string &Contents,
                           std::map<std::string, size_t> &Numbers,
                           Files &Into) {
  std::string Name = formatv(
      "{0}-{1}{2}", Stem,
      Numbers.try_emplace(Contents, Numbers.size() + 1).first->second, Ending);
  Into[Name] = Contents;
  return Name;
}

static Files layOut(const Journal &Seen) {
  Files All;
  Manifest Index{.Run = Seen.Run};
  json::Array Commands;
  std::set<std::string> Changed;
  std::map<std::string, size_t> Sources, Profiles;
  for (const Journal::Entry &Built : Seen.Programs) {
    std::string File = addFile("program", ".cl", Built.Source, Sources, All);
    Index.Programs.push_back({formatv("build-{0}", Index.Programs.size() + 1),
                              addFile("device", ".json",
                                      formatProfile(profileOf(Built.Device),
                                                    provenanceOf(Built.Device)),
                                      Profiles, All),
                              Built.Done});
    json::Array Words{"clang", "-x", "cl"};
    for (const std::string &Word : copyHeaders(Built, File, All, Changed))
      Words.push_back(asUtf8(Word));
    Words.push_back(File);
    Commands.push_back(json::Object{{"directory", "."},
                                    {"file", File},
                                    {"output", Index.Programs.back().Name},
                                    {"arguments", std::move(Words)}});
  }
  for (const std::string &Name : Changed)
    All.erase(Name);
  All[CompileCommandsName.str()] =
      formatv("{0:1}\n", json::Value(std::move(Commands)));
  append_range(Index.Files, map_range(make_first_range(All), asUtf8));
  All[ManifestName.str()] = Index.format();
  return All;
}

bool RecordingPlace::isReplaceable(const std::string &Path) const {
  auto Known = Older.find(Path);
  return Known != Older.end() && Known->second == stampOf(Path);
}

bool RecordingPlace::hasRoomFor(const Files &Recording) const {
  if (Older.empty())
    return !sys::fs::exists(Folder) || isEmptyFolder(Folder);
  return all_of(make_first_range(Recording), [&](const std::string &Name) {
    std::string Path = Folder + "/" + Name;
    return !sys::fs::exists(Path) || isReplaceable(Path);
  });
}

Error RecordingPlace::write(const Files &Recording) const {
  Files ByPath;
  for (const auto &[Name, Contents] : Recording)
    ByPath[Folder + "/" + Name] = Contents;
  if (Error Failed = writeFiles(ByPath))
    return Failed;
  for (const std::string &Path : make_first_range(Older))
    if (!ByPath.contains(Path) && isReplaceable(Path))
      if (std::error_code Failed = sys::fs::remove(Path))
        return createFileError(displayPath(Path), Failed);
  return Error::success();
}

Expected<std::string> RecordingPlace::save(const Journal &Seen) const {
  Files Recording = layOut(Seen);
  Expected<RecordingPlace> Place = *this;
  while (Place && !Place->hasRoomFor(Recording))
    Place = reserve(Place->Folder + "/clcheck-recording");
  if (!Place)
    return Place.takeError();
  if (Error Failed = Place->write(Recording))
    return Failed;
  return Place->Folder;
}

Expected<Manifest> loadManifest(StringRef Folder) {
  std::string Path = normalPath(ManifestName, Folder);
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  Expected<Manifest> Read = Manifest::parse(*Text);
  if (!Read)
    return failure("{0} is not a recording: {1}", displayPath(Path),
                   toString(Read.takeError()));
  return Read;
}

Expected<RecordedBuilds> loadRecordedBuilds(StringRef Folder) {
  RecordedBuilds Programs;
  if (!isRecording(Folder))
    return Programs;
  Expected<Manifest> Index = loadManifest(Folder);
  if (!Index)
    return Index.takeError();
  for (Manifest::Entry &Next : Index->Programs) {
    Expected<Profile> Device = loadProfile(Next.Profile, Folder);
    if (!Device)
      return Device.takeError();
    Programs[Next.Name] = {
        std::make_shared<RecordedProgram>(std::move(Next.Done)),
        std::move(*Device)};
  }
  return Programs;
}

} // namespace clcheck

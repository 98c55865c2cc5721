#include "Project/FolderWalk.h"
#include "Record/Folder.h"
#include "Support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

void findFiles(StringRef Folder, Depth Reach,
               function_ref<bool(StringRef)> IsWanted,
               std::set<std::string> &Files,
               std::vector<std::string> &Troubles) {
  std::error_code Failed;
  for (sys::fs::directory_iterator Entry(Folder, Failed, false), End;
       !Failed && Entry != End; Entry.increment(Failed)) {
    StringRef Name = sys::path::filename(Entry->path());
    if (Name.starts_with(".") || Name == "CMakeFiles")
      continue;
    if (Entry->type() != sys::fs::file_type::directory_file) {
      // A pipe would never end, and a link may lead to a folder.
      if ((sys::fs::is_regular_file(Entry->path()) ||
           !sys::fs::exists(Entry->path())) &&
          IsWanted(Entry->path()))
        Files.insert(Entry->path());
    } else if (Reach == Depth::Tree && !isRecording(Entry->path())) {
      findFiles(Entry->path(), Reach, IsWanted, Files, Troubles);
    }
  }
  if (Failed)
    Troubles.push_back(
        formatv("cannot read {0}: {1}", displayPath(Folder), Failed.message()));
}

} // namespace clcheck

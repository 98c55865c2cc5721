#include "Project/FolderWalk.h"
#include "Core/FileNames.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

FolderContents walkFolder(StringRef Folder, Depth Reach,
                          function_ref<bool(StringRef)> IsWanted) {
  FolderContents Found;
  for (SmallVector<std::string> Pending = {Folder.str()}; !Pending.empty();) {
    std::string Next = Pending.pop_back_val();
    Found.Folders.insert(Next);
    std::error_code Failed;
    for (sys::fs::directory_iterator Entry(Next, Failed, false), End;
         !Failed && Entry != End; Entry.increment(Failed)) {
      StringRef Name = sys::path::filename(Entry->path());
      if (Name.starts_with(".") || Name == "CMakeFiles")
        continue;
      if (Entry->type() != sys::fs::file_type::directory_file) {
        // A pipe would never end, and a link may lead to a folder.
        if ((sys::fs::is_regular_file(Entry->path()) ||
             !sys::fs::exists(Entry->path())) &&
            IsWanted(Entry->path()))
          Found.Files.insert(Entry->path());
      } else if (Reach == Depth::Tree && !isRecording(Entry->path())) {
        Pending.push_back(Entry->path());
      }
    }
    if (Failed)
      Found.Unreadable[Next] = Failed.message();
  }
  return Found;
}

} // namespace clcheck

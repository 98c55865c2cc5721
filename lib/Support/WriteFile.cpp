#include "Support/WriteFile.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <cstdlib>
#include <list>

using namespace llvm;

namespace clcheck {

static std::error_code writeAndClose(raw_fd_ostream &OS, StringRef Contents) {
  OS << Contents;
  OS.close();
  std::error_code Failed = OS.error();
  OS.clear_error();
  return Failed;
}

namespace {

/// The next contents of a file. LLVM's TempFile would take every '%' in the
/// folder's name for a placeholder.
class Draft {
public:
  explicit Draft(StringRef Target) : Target(Target) {}
  Draft(const Draft &) = delete;
  Draft &operator=(const Draft &) = delete;
  ~Draft() {
    if (Path.empty())
      return;
    // After keep, there is nothing to remove.
    [[maybe_unused]] std::error_code Gone = sys::fs::remove(Path);
  }

  std::error_code write(StringRef Contents);
  std::error_code keep() const { return sys::fs::rename(Path, Target); }

  const std::string Target;

private:
  std::string Path;
};

} // namespace

std::error_code Draft::write(StringRef Contents) {
  using namespace sys::fs;
  SmallString<32> Name;
  createUniquePath(".clcheck-%%%%%%%%%%%%.tmp", Name, /*MakeAbsolute=*/false);
  SmallString<256> Beside = sys::path::parent_path(Target);
  sys::path::append(Beside, Name);
  file_status Before;
  bool Replaces = !status(Target, Before) && is_regular_file(Before);
  int File = -1;
  if (std::error_code Failed = openFileForWrite(
          Beside, File, CD_CreateNew, OF_None,
          Replaces ? owner_read | owner_write : all_read | all_write))
    return Failed;
  Path = Beside.str();
  raw_fd_ostream OS(File, /*shouldClose=*/true);
  if (Replaces) {
    // Only root may give a file away, and some file systems have no modes.
    [[maybe_unused]] std::error_code NotGiven =
        changeFileOwnership(File, Before.getUser(), Before.getGroup());
    [[maybe_unused]] std::error_code NotSet =
        setPermissions(File, Before.permissions());
  }
  return writeAndClose(OS, Contents);
}

Error writeFile(StringRef Path, StringRef Contents) {
  Draft Next(Path);
  std::error_code Failed = Next.write(Contents);
  return errorCodeToError(Failed ? Failed : Next.keep());
}

static Error cannotWrite(StringRef Path, std::error_code Cause) {
  return Cause ? failure("cannot write {0}: {1}", displayPath(Path),
                         Cause.message())
               : Error::success();
}

Error writeFiles(const std::map<std::string, std::string> &Files) {
  std::list<Draft> Drafts;
  for (const auto &[Path, Contents] : Files) {
    std::error_code Failed =
        sys::fs::create_directories(sys::path::parent_path(Path));
    if (!Failed)
      Failed = Drafts.emplace_back(Path).write(Contents);
    if (Failed)
      return cannotWrite(Path, Failed);
  }
  for (const Draft &Next : Drafts)
    if (std::error_code Failed = Next.keep())
      return cannotWrite(Next.Target, Failed);
  return Error::success();
}

static bool isStream(StringRef Path) {
  // Behind these names, a regular file is one that the shell has opened.
  return Path.starts_with("/dev/std") || Path.starts_with("/dev/fd/") ||
         (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path));
}

Error writeOutput(StringRef Path, StringRef Contents) {
  std::error_code Failed;
  if (Path == "-") {
    outs() << Contents;
  } else if (isStream(Path)) {
    raw_fd_ostream OS(Path, Failed, sys::fs::OF_Append);
    if (!Failed)
      Failed = writeAndClose(OS, Contents);
  } else {
    Failed = errorToErrorCode(writeFile(realPath(normalPath(Path)), Contents));
  }
  return cannotWrite(Path, Failed);
}

Error checkOutput(StringRef Path) {
  if (sys::fs::is_directory(Path))
    return cannotWrite(Path, std::make_error_code(std::errc::is_a_directory));
  if (Path == "-" || isStream(Path))
    return Error::success();
  return cannotWrite(Path, Draft(realPath(normalPath(Path))).write(""));
}

Error replaceContents(StringRef Path, StringRef Before, StringRef After) {
  using namespace sys::fs;
  file_status State;
  if (std::error_code Failed = status(Path, State))
    return errorCodeToError(Failed);
  if (!is_regular_file(State))
    return failure("it is not a regular file");
  if (!can_write(Path) || !(State.permissions() & all_write))
    return failure("it is read-only");
  Draft Next(Path);
  if (std::error_code Failed = Next.write(After))
    return errorCodeToError(Failed);
  // As late as can be, so that hardly any time is left for an edit.
  auto Now = MemoryBuffer::getFileAsStream(Path);
  if (!Now || (*Now)->getBuffer() != Before)
    return failure("it changed while it was being checked");
  return errorCodeToError(Next.keep());
}

Expected<ScratchFolder> ScratchFolder::create(StringRef Unusable) {
  SmallString<128> Parent;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Parent);
  if (Parent.empty() || Parent.str().find_first_of(Unusable) != StringRef::npos)
    Parent = "/tmp";
  std::string Path = normalPath("clcheck-XXXXXX", Parent);
  if (!mkdtemp(Path.data()))
    return failure("cannot create a folder in {0}: {1}", Parent,
                   errnoAsErrorCode().message());
  return ScratchFolder(std::move(Path));
}

ScratchFolder::~ScratchFolder() {
  if (!Path.empty()) [[maybe_unused]]
    std::error_code Leftover = sys::fs::remove_directories(Path);
}

} // namespace clcheck

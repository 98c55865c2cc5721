#include "Support/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace clcheck {

std::string normalPath(StringRef Path) {
  if (Path.empty() || (Path.starts_with("<") && Path.ends_with(">")))
    return Path.str();
  SmallString<256> Absolute = Path;
  if (sys::fs::make_absolute(Absolute))
    return Path.str();
  SmallString<256> Plain = Absolute;
  sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
  // "link/.." is not the folder that holds the link.
  SmallString<256> Real;
  if (Path.contains("..") && !sys::fs::equivalent(Absolute, Plain) &&
      !sys::fs::real_path(Absolute, Real))
    return Real.str().str();
  return Plain.str().str();
}

std::string displayPath(StringRef Path) {
  SmallString<256> Current;
  if (sys::fs::current_path(Current))
    return Path.str();
  if (!Current.ends_with("/"))
    Current += "/";
  Path.consume_front(Current);
  return Path.str();
}

Error replaceContents(StringRef Path, StringRef Contents) {
  using namespace sys::fs;
  file_status Before;
  if (std::error_code Failed = status(Path, Before))
    return errorCodeToError(Failed);
  if (!is_regular_file(Before))
    return createStringError("it is not a regular file");
  if (!can_write(Path) || !(Before.permissions() & all_write))
    return createStringError("it is read-only");
  Expected<TempFile> Draft =
      TempFile::create(Path + ".%%%%%%.tmp", owner_read | owner_write);
  if (!Draft)
    return Draft.takeError();
  raw_fd_ostream OS(Draft->FD, /*shouldClose=*/false);
  OS << Contents;
  OS.flush();
  std::error_code Failed = OS.error();
  OS.clear_error();
  // Only root may give a file away; others keep it as their own.
  (void)changeFileOwnership(Draft->FD, Before.getUser(), Before.getGroup());
  if (!Failed)
    Failed = setPermissions(Draft->FD, Before.permissions());
  return Failed ? joinErrors(errorCodeToError(Failed), Draft->discard())
                : Draft->keep(Path);
}

Error writeFile(StringRef Path, StringRef Contents) {
  return writeToOutput(Path, [&](raw_ostream &OS) {
    OS << Contents;
    return Error::success();
  });
}

} // namespace clcheck

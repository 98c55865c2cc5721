#include "Support/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <fnmatch.h>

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

std::string normalPath(StringRef Path, StringRef Folder) {
  return Folder.empty() || sys::path::is_absolute(Path)
             ? normalPath(Path)
             : normalPath((Folder + "/" + Path).str());
}

StringRef pathBelow(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) && Path.consume_front("/") ? Path
                                                                          : "";
}

std::string realPath(StringRef Path) {
  SmallString<256> Real;
  if (!sys::fs::real_path(Path, Real))
    return Real.str().str();
  StringRef Folder = sys::path::parent_path(Path);
  return Folder.size() > 1 ? realPath(Folder) + Path.substr(Folder.size()).str()
                           : Path.str();
}

static bool matchesParts(StringRef Path, StringRef Pattern) {
  if (Pattern.empty() || Path.empty())
    return Pattern.empty();
  auto [Name, Below] = Path.split('/');
  auto [Wanted, Rest] = Pattern.split('/');
  if (Wanted == "**")
    return matchesParts(Path, Rest) || matchesParts(Below, Pattern);
  return fnmatch(Wanted.str().c_str(), Name.str().c_str(), 0) == 0 &&
         matchesParts(Below, Rest);
}

bool matchesPattern(StringRef Path, StringRef Pattern) {
  Pattern = Pattern.rtrim('/');
  if (!Pattern.contains('/'))
    return matchesParts(Path, ("**/" + Pattern).str());
  Pattern.consume_front("./");
  return matchesParts(Path, Pattern.ltrim('/'));
}

std::string uriOf(StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (char Next : Path) {
    if (isAlnum(Next) || StringRef("/-._~").contains(Next))
      Uri += Next;
    else
      Uri += "%" + toHex(StringRef(&Next, 1));
  }
  return Uri;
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

std::string stampOf(StringRef File) {
  sys::fs::file_status State;
  if (sys::fs::status(File, State))
    return "none";
  return formatv("{0} {1}", State.getSize(),
                 State.getLastModificationTime().time_since_epoch().count());
}

std::string cachePath(StringRef Name) {
  SmallString<128> Path;
  if (!sys::path::cache_directory(Path) || !sys::path::is_absolute(Path))
    return "";
  sys::path::append(Path, "clcheck", Name);
  return Path.str().str();
}

Expected<std::string> helperPath(StringRef Name) {
  std::string Path =
      normalPath(Name, sys::path::parent_path(sys::fs::getMainExecutable(
                           "clcheck", reinterpret_cast<void *>(&helperPath))));
  if (!sys::fs::exists(Path))
    return createStringError(Path +
                             " is missing; it must be installed with clcheck");
  return Path;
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
  [[maybe_unused]] std::error_code NotGiven =
      changeFileOwnership(Draft->FD, Before.getUser(), Before.getGroup());
  if (!Failed)
    Failed = setPermissions(Draft->FD, Before.permissions());
  return Failed ? joinErrors(errorCodeToError(Failed), Draft->discard())
                : Draft->keep(Path);
}

Error writeOutput(StringRef Path, StringRef Contents) {
  std::error_code Failed;
  if (Path == "-") {
    outs() << Contents;
  } else if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path)) {
    raw_fd_ostream OS(Path, Failed);
    if (!Failed) {
      OS << Contents;
      OS.flush();
      Failed = OS.error();
      OS.clear_error();
    }
  } else {
    Failed = errorToErrorCode(writeFile(realPath(normalPath(Path)), Contents));
  }
  return Failed ? createStringError("cannot write " + Path + ": " +
                                    Failed.message())
                : Error::success();
}

Error writeFile(StringRef Path, StringRef Contents) {
  return writeToOutput(Path, [&](raw_ostream &OS) {
    OS << Contents;
    return Error::success();
  });
}

} // namespace clcheck

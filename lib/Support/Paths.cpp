#include "Support/Paths.h"
#include "Support/Encoding.h"
#include "Support/Text.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <utime.h>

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

std::string storedPath(StringRef Name, StringRef Folder) {
  std::string Path = normalPath(Name, Folder);
  if (isASCII(Name) || sys::fs::exists(Path))
    return Path;
  SmallString<256> Found;
  for (StringRef Part :
       make_range(sys::path::begin(Path), sys::path::end(Path))) {
    SmallString<256> Other = Found;
    sys::path::append(Other, asLatin1(Part).value_or(Part.str()));
    sys::path::append(Found, Part);
    if (!sys::fs::exists(Found) && sys::fs::exists(Other))
      Found = Other;
  }
  return Found.str().str();
}

std::string repositoryRoot() {
  std::string Start = normalPath(".");
  // In a submodule or a linked work tree, ".git" is a file.
  for (StringRef Folder = Start; !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    if (sys::fs::exists(Folder + "/.git"))
      return Folder.str();
  return "";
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
  return matchesGlob(Name, Wanted) && matchesParts(Below, Rest);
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

void touch(StringRef File) { utime(File.str().c_str(), nullptr); }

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

} // namespace clcheck

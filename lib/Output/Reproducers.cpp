#include "Output/Reproducers.h"
#include "Support/Paths.h"
#include "Support/WriteFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

/// A .sim file ends a name at a space or a '#', and a shell reads much else.
static std::string stemOf(const Finding &Found) {
  std::string Stem = sys::path::stem(Found.At.File).str();
  for (char &Letter : Stem)
    Letter = isAlnum(Letter) ? Letter : '_';
  return formatv("{0}-{1}-{2}", Stem, Found.At.Line, Found.Rule);
}

Error writeReproducers(std::vector<Finding> &Findings, StringRef Folder) {
  std::map<std::string, std::string> Files;
  StringMap<unsigned> Taken;
  for (Finding &Found : Findings) {
    const Reproducer &Shown = Found.Shown;
    if (!Shown.Obstacle.empty())
      Found.note(Found.At, "there is no reproducer: {0}", Shown.Obstacle);
    if (Shown.Launch.empty())
      continue;
    std::string Name = stemOf(Found);
    if (unsigned Count = ++Taken[Name]; Count > 1)
      Name += "-" + utostr(Count);
    std::string Path = normalPath((Folder + "/" + Name).str());
    std::string Command =
        formatv("oclgrind-kernel {0} {1}.sim", Shown.Options, Name);
    Files[Path + ".cl"] = Shown.Source;
    Files[Path + ".sim"] = formatv("# In this folder, run: {0}\n{1}.cl\n{2}",
                                   Command, Name, Shown.Launch);
    Found.note(Found.At, "to see it, run in {0}: {1}",
               displayPath(normalPath(Folder)), Command);
  }
  return writeFiles(Files);
}

} // namespace clcheck

#include "Output/Depfile.h"
#include "Support/WriteFile.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

static std::string escaped(StringRef Path) {
  std::string Result;
  for (char Next : Path) {
    if (Next == ' ' || Next == '#' || Next == ':')
      Result += '\\';
    else if (Next == '$')
      Result += '$';
    Result += Next;
  }
  return Result;
}

Error writeDepfile(const Report &Outcome, StringRef Path) {
  std::string Text =
      escaped(Path.drop_back(sys::path::extension(Path).size())) + ":";
  for (const std::string &Input : Outcome.Inputs)
    Text += " \\\n  " + escaped(Input);
  return writeOutput(Path, Text + "\n");
}

} // namespace clcheck

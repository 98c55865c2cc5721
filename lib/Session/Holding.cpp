#include "Session/Holding.h"
#include "Core/ApiNames.h"
#include "Core/FileNames.h"
#include "Frontend/Scan/KernelHeads.h"
#include "Frontend/Strings/FindStrings.h"

using namespace llvm;

namespace clcheck {

static Holding kernelsOf(const Program &File) {
  StringSyntax Syntax = stringSyntaxOf(File.File);
  if (Syntax == StringSyntax::Unread)
    return Holding::Other;
  std::string Unwrapped = decodeSource(File.Text);
  std::vector<KernelHead> Heads = Syntax == StringSyntax::C
                                      ? kernelHeads(Unwrapped)
                                      : std::vector<KernelHead>();
  // A header of OpenCL C. In C or C++, "kernel" may be any macro.
  if (!isHostFile(File.File) &&
      any_of(Heads, [](const KernelHead &Next) { return Next.Macro.empty(); }))
    return Holding::Other;
  if (!findStrings(File).Programs.empty())
    return Holding::Strings;
  return Heads.empty() ? Holding::Nothing : Holding::Other;
}

Holding holdingOf(const Program &File) {
  Holding Found =
      mayDefineKernel(File.Text) ? kernelsOf(File) : Holding::Nothing;
  return Found != Holding::Strings && isHostFile(File.File) &&
                 mentionsApi(File.Text)
             ? Holding::Calls
             : Found;
}

} // namespace clcheck

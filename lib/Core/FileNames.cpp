#include "Core/FileNames.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

bool isKernelFile(StringRef File) {
  return is_contained({".cl", ".clcpp", ".ocl", ".opencl"},
                      sys::path::extension(File).lower());
}

bool isHostFile(StringRef File) {
  return is_contained({".c", ".cc", ".cpp", ".cxx", ".c++"},
                      sys::path::extension(File).lower());
}

bool isKernelHeader(StringRef File) {
  return File.ends_with_insensitive(".clh");
}

bool isHeaderFile(StringRef File) {
  return is_contained({".h", ".hh", ".hpp", ".hxx", ".clh", ".inc"},
                      sys::path::extension(File).lower());
}

StringSyntax stringSyntaxOf(StringRef File) {
  if (isHostFile(File) || isHeaderFile(File))
    return StringSyntax::C;
  return StringSwitch<StringSyntax>(sys::path::extension(File).lower())
      .Cases({".cu", ".cuh", ".inl", ".ipp", ".m", ".mm", ".tpp"},
             StringSyntax::C)
      .Case(".py", StringSyntax::Python)
      .Case(".rs", StringSyntax::Rust)
      .Cases({".cs",   ".d",  ".f90", ".fs",    ".go",    ".hs", ".ipynb",
              ".java", ".jl", ".js",  ".kt",    ".lua",   ".ml", ".nim",
              ".pas",  ".r",  ".rb",  ".scala", ".swift", ".ts", ".zig"},
             StringSyntax::Unread)
      .Default(StringSyntax::None);
}

std::pair<StringRef, StringRef> splitStringName(StringRef Path) {
  auto [File, Name] = Path.rsplit('#');
  if (Name.empty() || Name.contains('/') ||
      stringSyntaxOf(File) == StringSyntax::None || sys::fs::exists(Path))
    return {Path, ""};
  return {File, Name};
}

bool isRecording(StringRef Folder) {
  return sys::fs::exists(Folder + "/" + ManifestName);
}

} // namespace clcheck

#include "Core/FileNames.h"
#include "llvm/ADT/STLExtras.h"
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

bool isHeaderFile(StringRef File) {
  return is_contained({".h", ".hh", ".hpp", ".hxx", ".clh", ".inc"},
                      sys::path::extension(File).lower());
}

bool isRecording(StringRef Folder) {
  return sys::fs::exists(Folder + "/" + ManifestName);
}

} // namespace clcheck

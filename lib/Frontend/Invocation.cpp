#include "Frontend/Invocation.h"
#include "Core/Extensions.h"
#include "Frontend/Locations.h"
#include "Support/Paths.h"
#include "clang/Basic/MacroBuilder.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace clcheck {

namespace {
struct BuiltinHeader {
  StringLiteral Name;
  StringLiteral Text;
};
} // namespace

static constexpr BuiltinHeader BuiltinHeaders[] = {
#include "BuiltinHeaders.inc"
};

static constexpr StringLiteral PreludeName = "prelude.h";

/// The extensions and features that exist for this device in this language.
static std::vector<StringRef> capabilities(const Profile &Device,
                                           unsigned Version) {
  std::vector<StringRef> Names;
  for (const std::string &Name : Device.Capabilities)
    if (!facilityNamed(Name))
      Names.emplace_back(Name);
  // By facility, since Clang wants an extension and its feature to agree.
  for (StringRef Name : knownCapabilities())
    if (const Facility *Known = facilityNamed(Name))
      if (Version >= Known->Since && Known->isSupported(Device, Version))
        Names.push_back(Name);
  return Names;
}

/// Clang is told to target SPIR, which accepts every vendor's inline assembly.
/// The prelude makes its macros those of the profile.
static std::string prelude(const Profile &Device, unsigned Version,
                           Declarations Builtins,
                           ArrayRef<const Facility *> Granted) {
  std::string Text = "#pragma clang system_header\n";
  auto Define = [&](StringRef Name, StringRef Value) {
    Text += formatv("#ifndef {0}\n#define {0} {1}\n#endif\n", Name, Value);
  };
  Define("__OPENCL_VERSION__",
         std::to_string(
             std::max(Device.DeviceVersion, Version > 300 ? Version : 0)));
  for (StringRef Name : capabilities(Device, Version))
    if (Version >= 300 || !Name.starts_with("__opencl_c_"))
      Define(Name, "1");
  Text += Builtins == Declarations::OnDemand
              ? "#include \"opencl-c-base.h\"\n"
              : "#include \"opencl-c.h\"\n"
                "#include \"khronos-extensions.clh\"\n"
                "#include \"vendor-extensions.clh\"\n"
                "#pragma OPENCL EXTENSION all : disable\n";
  // Clang reads 3.1 as 3.0, with the extensions that have become core.
  if (Version == 310)
    Text += "#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ 310\n"
            "#define CL_VERSION_3_1 310\n";
  // By the last, code that is shared with CUDA would think that it is CUDA.
  for (StringRef Name :
       {"__SPIR", "__SPIR__", "__SPIR64", "__SPIR64__", "__CUDA_ARCH__"})
    Text += formatv("#undef {0}\n", Name);
  // The code must take the branches that it takes on the device.
  for (const Facility *Lacked : Granted)
    for (StringRef Name : {Lacked->Extension, Lacked->Feature})
      if (!Name.empty())
        Text += formatv("#undef {0}\n", Name);
  if (Device.has("__opencl_c_images") &&
      !is_contained(Granted, facilityNamed("__opencl_c_images")))
    Define("__IMAGE_SUPPORT__", "1");
  else
    Text += "#undef __IMAGE_SUPPORT__\n";
  for (StringRef Macro : Device.Macros)
    Define(Macro.split('=').first, Macro.split('=').second);
  return Text;
}

static void addCodeOptions(const BuildOptions &Options, const Profile &Device,
                           StringRef Triple,
                           std::vector<std::string> &Arguments) {
  if (Triple.empty()) {
    // No pass runs. The level only makes Clang emit plain inline functions.
    append_values(Arguments, "-triple", "spir64", "-O1",
                  "-disable-lifetime-markers", "-ffp-contract=off");
    copy_if(Options.Flags, std::back_inserter(Arguments), affectsParsing);
    return;
  }
  append_values(Arguments, "-triple", Triple.str(), "-O2", "-ffp-contract=on",
                "-mcode-object-version=5");
  if (Triple.starts_with("spirv"))
    Arguments.emplace_back("-disable-lifetime-markers");
  if (!Device.Processor.empty())
    append_values(Arguments, "-target-cpu", Device.Processor);
  if (Triple.starts_with("nvptx"))
    append_values(Arguments, "-target-feature", "+ptx88");
  // The others are hints that a compiler may ignore, or for the back end.
  for (const std::string &Flag : Options.Flags)
    if (affectsParsing(Flag) ||
        is_contained<StringRef>({"-cl-fp32-correctly-rounded-divide-sqrt",
                                 "-cl-kernel-arg-info", "-cl-mad-enable",
                                 "-cl-no-signed-zeros",
                                 "-cl-unsafe-math-optimizations"},
                                Flag))
      Arguments.push_back(Flag);
}

void addVendorTarget(clang::CompilerInstance &Compiler, const Profile &Device) {
  if (!Device.defines("__AMDGCN__"))
    return;
  // The target keeps a reference, and a process lints for one profile.
  static clang::TargetOptions Options;
  Options = {};
  Options.Triple = "amdgcn-amd-amdhsa";
  Options.CPU = Device.Processor.empty() ? "gfx900" : Device.Processor;
  clang::TargetInfo *Vendor =
      clang::TargetInfo::CreateTargetInfo(Compiler.getDiagnostics(), Options);
  Compiler.setAuxTarget(Vendor);
  if (Device.Processor.empty())
    return;
  std::string Definitions;
  raw_string_ostream OS(Definitions);
  clang::MacroBuilder Macros(OS);
  Vendor->getTargetDefines(Compiler.getLangOpts(), Macros);
  // In front, so that the user's -D and -U win.
  auto &Known = Compiler.getPreprocessorOpts().Macros;
  for (StringRef Line : split(Definitions, '\n'))
    if (Line.consume_front("#define "))
      Known.emplace(
          Known.begin(),
          (Line.split(' ').first + "=" + Line.split(' ').second).str(),
          /*IsUndef=*/false);
}

std::vector<std::string> compilerArguments(const Program &Source,
                                           const Profile &Device,
                                           Declarations Builtins,
                                           StringRef Triple) {
  Language Lang = Source.language();
  std::vector<std::string> Arguments = {
      "-x", Lang.IsCpp ? "clcpp" : "cl",
      ("-cl-std=" + (Lang.Version == 310 ? "CL3.0" : Lang.Standard)).str(),
      "-nostdsysteminc", "-nobuiltininc", "-fparse-all-comments",
      "-ferror-limit", "200", "-fno-caret-diagnostics", "-relaxed-aliasing",
      "-debug-info-kind=line-tables-only", "-fdebug-compilation-dir=/",
      // Drivers accept what these groups describe, so analysis should go on.
      "-Wno-error=incompatible-pointer-types",
      "-Wno-error=incompatible-function-pointer-types",
      "-Wno-error=int-conversion", "-Wno-error=implicit-int",
      "-Wno-error=parentheses", "-Wno-error=return-mismatch"};
  if (Builtins == Declarations::OnDemand)
    Arguments.emplace_back("-fdeclare-opencl-builtins");

  // Clang's own extensions do nothing until their pragma, and no device lists
  // them.
  std::string Extensions =
      "-cl-ext=-all,+cl_clang_storage_class_specifiers,+__cl_clang_bitfields,"
      "+__cl_clang_function_pointers,+__cl_clang_variadic_functions,"
      "+__cl_clang_non_portable_kernel_param_types";
  for (StringRef Name : capabilities(Device, Lang.Version))
    Extensions += (",+" + Name).str();
  Arguments.push_back(Extensions);

  const BuildOptions &Options = Source.Options;
  addCodeOptions(Options, Device, Triple, Arguments);
  append_range(Arguments, Options.Warnings);
  for (const Macro &Given : Options.Macros)
    Arguments.push_back(Given.Value ? "-D" + Given.Name + "=" + *Given.Value
                                    : "-U" + Given.Name);
  for (const std::string &Folder : Options.IncludeFolders)
    append_values(Arguments, "-I", Folder);
  // Every driver searches the working directory.
  append_values(Arguments, "-I", normalPath(".", Options.Folder));
  append_values(Arguments, "-include",
                (BuiltinFolder + "/" + PreludeName).str());
  for (const std::string &File : Options.ForcedIncludes)
    append_values(Arguments, "-include", File);
  return Arguments;
}

IntrusiveRefCntPtr<vfs::FileSystem>
compilerFileSystem(IntrusiveRefCntPtr<vfs::FileSystem> UsersFiles,
                   const Program &Source, const Profile &Device,
                   Declarations Builtins, ArrayRef<const Facility *> Granted) {
  auto Carried = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (const BuiltinHeader &Header : BuiltinHeaders)
    Carried->addFile(BuiltinFolder + "/" + Header.Name, 0,
                     MemoryBuffer::getMemBuffer(Header.Text));
  Carried->addFile(BuiltinFolder + "/" + PreludeName, 0,
                   MemoryBuffer::getMemBufferCopy(prelude(
                       Device, Source.language().Version, Builtins, Granted)));
  auto Files =
      makeIntrusiveRefCnt<vfs::OverlayFileSystem>(std::move(UsersFiles));
  Files->pushOverlay(Carried);
  return Files;
}

} // namespace clcheck

#include "Device/Ocloc.h"
#include "Device/OfflineTarget.h"
#include "Device/Status.h"
#include "Support/Process.h"
#include "Support/Text.h"
#include "Support/WriteFile.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/YAMLTraits.h"

using namespace llvm;

namespace {

/// What the section .ze_info of a binary says of a kernel.
struct KernelEntry {
  struct Environment {
    int64_t Registers = clcheck::Resources::Unknown, Width = 1, Local = 0;
  };
  struct Buffer {
    int64_t Size = 0;
    bool IsPerItem = false;
  };

  std::string Name;
  Environment Runs;
  std::vector<Buffer> Buffers;
};

struct ZeInfo {
  std::vector<KernelEntry> Kernels;
};

} // namespace

LLVM_YAML_IS_SEQUENCE_VECTOR(KernelEntry)
LLVM_YAML_IS_SEQUENCE_VECTOR(KernelEntry::Buffer)

template <> struct llvm::yaml::MappingTraits<KernelEntry::Environment> {
  static void mapping(IO &Fields, KernelEntry::Environment &Into) {
    Fields.mapOptional("grf_count", Into.Registers);
    Fields.mapOptional("simd_size", Into.Width);
    Fields.mapOptional("slm_size", Into.Local);
  }
};

template <> struct llvm::yaml::MappingTraits<KernelEntry::Buffer> {
  static void mapping(IO &Fields, KernelEntry::Buffer &Into) {
    Fields.mapOptional("size", Into.Size);
    Fields.mapOptional("is_simt_thread", Into.IsPerItem);
  }
};

template <> struct llvm::yaml::MappingTraits<KernelEntry> {
  static void mapping(IO &Fields, KernelEntry &Into) {
    Fields.mapOptional("name", Into.Name);
    Fields.mapOptional("execution_env", Into.Runs);
    Fields.mapOptional("per_thread_memory_buffers", Into.Buffers);
  }
};

template <> struct llvm::yaml::MappingTraits<ZeInfo> {
  static void mapping(IO &Fields, ZeInfo &Into) {
    Fields.mapOptional("kernels", Into.Kernels);
  }
};

namespace clcheck {

static ZeInfo zeInfoOf(StringRef Binary) {
  ZeInfo Read;
  auto Object = expectedToOptional(
      object::ObjectFile::createObjectFile({Binary, "binary"}));
  if (!Object)
    return Read;
  for (const object::SectionRef &Section : (*Object)->sections()) {
    if (expectedToOptional(Section.getName()) != ".ze_info")
      continue;
    yaml::Input Text(
        expectedToOptional(Section.getContents()).value_or("").rtrim('\0'),
        nullptr, [](const SMDiagnostic &, void *) {});
    Text.setAllowUnknownKeys(true);
    Text >> Read;
  }
  return Read;
}

/// Takes the lines on spills out of the log, since they are figures and no
/// faults. The result counts registers, by kernel.
static StringMap<int64_t> takeSpills(std::string &Log) {
  static const Regex Line("warning: kernel ([^ ]+) +compiled SIMD[0-9]+ "
                          "allocated [0-9]+ regs and spilled around ([0-9]+)");
  StringMap<int64_t> Spills;
  for (SmallVector<StringRef, 3> Parts; Line.match(Log, &Parts);
       Log = Line.sub("", Log))
    to_integer(Parts[2], Spills[Parts[1]]);
  return Spills;
}

/// A thread of the hardware runs several work-items, which share its memory.
static Resources needsOf(const KernelEntry &Kernel, int64_t SpilledBytes) {
  int64_t Width = std::max<int64_t>(Kernel.Runs.Width, 1);
  Resources Needs{.Kernel = Kernel.Name,
                  .Local = Kernel.Runs.Local,
                  .Private = 0,
                  .Spills = SpilledBytes / Width,
                  .Registers = Kernel.Runs.Registers};
  for (const KernelEntry::Buffer &Next : Kernel.Buffers)
    Needs.Private += Next.IsPerItem ? Next.Size : Next.Size / Width;
  return Needs;
}

Expected<std::unique_ptr<OclocBuild>> OclocBuild::prepare(const Program &Source,
                                                          StringRef Target) {
  ErrorOr<std::string> Found = sys::findProgramByName("ocloc");
  if (!Found)
    return failure("is Intel's 'ocloc', which is not on the PATH; install "
                   "intel-opencl-icd on Debian 12, or intel-ocloc elsewhere");
  std::unique_ptr<OclocBuild> Build(new OclocBuild);
  Build->Executable = *Found;
  Build->Device.Name = Target;
  Build->Device.PlatformName = "Intel(R) OpenCL Graphics";
  SmallString<128> Folder;
  if (std::error_code Failed =
          sys::fs::createUniqueDirectory("clcheck", Folder))
    return failure("has no temporary folder: {0}", Failed.message());
  Build->Folder = Folder.str();
  Error Failed = DeviceBuild::prepare(Source, Build->Device, Build->Folder)
                     .moveInto(Build->Staged);
  if (!Failed)
    Failed = writeFile(Build->Folder + "/source.cl",
                       Build->Staged->request({}).Source);
  if (!Failed)
    Failed = writeFile(Build->Folder + "/log", "");
  if (Failed)
    return failure("could not be started: {0}", toString(std::move(Failed)));
  return Build;
}

OclocBuild::~OclocBuild() {
  if (!Folder.empty()) [[maybe_unused]]
    std::error_code Kept = sys::fs::remove_directories(Folder);
}

void OclocBuild::run(int Socket) const {
  consumeError(becomeHelper(
      {.Words = {Executable, "compile", "-file", Folder + "/source.cl",
                 "-device", Device.Name, "-options",
                 Staged->request({}).Options, "--format", "zebin", "-out_dir",
                 Folder, "-output", "binary", "-output_no_suffix"},
       .Output = Folder + "/log"},
      Socket));
}

BuildResult OclocBuild::finish(StringRef Ending, Product Wanted) {
  auto Read = [&](StringRef Name) {
    auto Buffer = MemoryBuffer::getFile(Folder + "/" + Name);
    return Buffer ? (*Buffer)->getBuffer().str() : "";
  };
  BuildReply Reply{.Log = Read("log")};
  StringRef Log = Reply.Log;
  if (Log.contains("Build failed with error code")) {
    Reply.FailedCall = "clBuildProgram";
    Reply.Status = BuildFailure;
  } else if (Log.contains("Build succeeded")) {
    // Later versions add the suffix all the same.
    Reply.Binary = Read("binary") + Read("binary.bin");
  } else {
    StringRef Said = Log.trim().split('\n').first;
    return {.Status = BuildStatus::Crashed,
            .Trouble = (Ending + (Said.empty() ? "" : ": ") + Said).str()};
  }
  StringMap<int64_t> Spills = takeSpills(Reply.Log);
  std::optional<BuildResult> Judged;
  // ocloc needs no second attempt, so the same answer serves for each.
  while (!Judged)
    Judged = Staged->interpret(Reply, "");
  BuildResult Result = std::move(*Judged);
  for (const KernelEntry &Kernel : zeInfoOf(Reply.Binary).Kernels)
    Result.Kernels.push_back(needsOf(
        Kernel, Spills.lookup(Kernel.Name) * intelRegisterBytes(Device.Name)));
  if (Wanted == Product::Nothing)
    Result.Output.clear();
  return Result;
}

} // namespace clcheck

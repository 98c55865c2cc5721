#include "Offline/Bitcode.h"
#include "Offline/Machine.h"
#include "Support/Process.h"
#include "Support/Text.h"
#include "lld/Common/Driver.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TargetParser/TargetParser.h"

LLD_HAS_DRIVER(elf)

using namespace llvm;

namespace clcheck {

namespace {

class Amd final : public Machine {
public:
  explicit Amd(StringRef Processor) : Processor(Processor) {
    AMDGPU::fillAMDGPUFeatureMap(Processor, Triple("amdgcn-amd-amdhsa"),
                                 Features);
  }

  /// AMD's own come last, since they were built by an older LLVM.
  std::vector<StringRef> libraries() const override {
    return {amdBuiltins(),       amdLibclc(), amdBuiltins(), rocmOpenCl(),
            rocmKernelLibrary(), rocmMath(),  amdBuiltins()};
  }
  bool lacks(StringRef Symbol) const override {
    return Symbol.contains("ocl_image") && !Features.lookup("image-insts");
  }
  StringRef pipelineBeforeLinking() const override {
    return "amdgpu-printf-runtime-binding";
  }
  /// The libraries' code for other processors must go in any case.
  std::vector<StringRef> pipelines(bool Optimizes) const override {
    return {Optimizes
                ? "default<O3>"
                : "always-inline,function(instsimplify,simplifycfg),globaldce"};
  }

  /// AMD's libraries ask these constants what they are compiled for.
  void prepare(Module &Code) const override {
    AMDGPU::IsaVersion Version = AMDGPU::getIsaVersion(Processor);
    for (GlobalVariable &Setting : Code.globals()) {
      StringRef Name = Setting.getName();
      if (!Setting.isDeclaration() || !Name.consume_front("__oclc_"))
        continue;
      Setting.setInitializer(ConstantInt::get(
          Setting.getValueType(),
          StringSwitch<unsigned>(Name)
              .Case("ISA_version", Version.Major * 1000 + Version.Minor * 100 +
                                       Version.Stepping)
              .Case("ABI_version", 500)
              .Case("wavefrontsize64", Version.Major < 10)
              .Default(0)));
      Setting.setLinkage(GlobalValue::InternalLinkage);
    }
  }

  /// A code object is a shared library. No file is made on the way.
  Expected<std::string> finish(std::string Object) const override {
    Expected<std::string> Input = memoryFile(Object);
    if (!Input)
      return Input;
    Expected<std::string> Output = memoryFile("");
    if (!Output)
      return Output;
    if (Error Failed = redirectOutput(*Output))
      return Failed;
    std::string Said;
    raw_string_ostream Log(Said);
    if (lld::lldMain({"ld.lld", "-shared", "--no-undefined", "--threads=1",
                      Input->c_str(), "-o", "-"},
                     Log, Log, {{lld::Gnu, &lld::elf::link}})
            .retCode)
      return failure("could not link: {0}", StringRef(Said).split('\n').first);
    auto Linked = MemoryBuffer::getFile(*Output);
    if (!Linked)
      return errorCodeToError(Linked.getError());
    return (*Linked)->getBuffer().str();
  }

private:
  std::string Processor;
  StringMap<bool> Features;
};

} // namespace

std::unique_ptr<Machine> createAmd(StringRef Processor) {
  return std::make_unique<Amd>(Processor);
}

} // namespace clcheck

#include "Offline/Generate.h"
#include "Support/Text.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace clcheck {

namespace {

class Listener final : public DiagnosticHandler {
public:
  Listener(const SourceMap &Places, BuildResult &Result)
      : Places(Places), Result(Result) {}

  bool isAnalysisRemarkEnabled(StringRef Pass) const override {
    return Pass == "kernel-resource-usage";
  }
  bool isAnyRemarkEnabled() const override { return true; }
  bool handleDiagnostics(const DiagnosticInfo &Said) override;

private:
  void readFigures(const DiagnosticInfoOptimizationBase &Remark);

  const SourceMap &Places;
  BuildResult &Result;
};

} // namespace

void Listener::readFigures(const DiagnosticInfoOptimizationBase &Remark) {
  static constexpr std::tuple<StringRef, int64_t Resources::*, int> Figures[] =
      {{"NumVGPR", &Resources::Registers, 1},
       {"ScratchSize", &Resources::Private, 1},
       {"Occupancy", &Resources::Occupancy, 1},
       {"VGPRSpill", &Resources::Spills, 4},
       {"BytesLDS", &Resources::Local, 1}};
  for (Resources &Needs : Result.Kernels)
    if (Needs.Kernel == Remark.getFunction().getName())
      for (const auto &Given : Remark.getArgs())
        for (auto [Key, Figure, Unit] : Figures)
          if (int64_t Count = 0;
              Given.Key == Key && !StringRef(Given.Val).getAsInteger(10, Count))
            Needs.*Figure = Count * Unit;
}

bool Listener::handleDiagnostics(const DiagnosticInfo &Said) {
  if (const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Said)) {
    readFigures(*Remark);
    return true;
  }
  if (Said.getSeverity() > DS_Warning)
    return true;
  bool IsError = Said.getSeverity() == DS_Error;
  Finding Found{(IsError ? BuildErrorRule : BuildWarningRule).str(),
                IsError ? Severity::Error : Severity::Warning, "",
                Places.ofFunction("")};
  if (const auto *Parsed = dyn_cast<DiagnosticInfoSrcMgr>(&Said)) {
    Found.At = Places.ofAssembly(Parsed->getLocCookie());
    Found.Message =
        "in inline assembly: " + Parsed->getSMDiag().getMessage().str();
  } else if (const auto *Inline = dyn_cast<DiagnosticInfoInlineAsm>(&Said)) {
    Found.At = Places.ofAssembly(Inline->getLocCookie());
    Found.Message = Inline->getMsgStr().str();
  } else if (const auto *Refused = dyn_cast<DiagnosticInfoUnsupported>(&Said)) {
    Found.At = Places.ofFunction(Refused->getFunction().getName());
    Found.Message = Refused->getMessage().str();
  } else if (const auto *Limit = dyn_cast<DiagnosticInfoResourceLimit>(&Said)) {
    Found.At = Places.ofFunction(Limit->getFunction().getName());
    Found.Message =
        formatv("{0} is {1}, but the limit is {2}", Limit->getResourceName(),
                Limit->getResourceSize(), Limit->getResourceLimit());
  } else {
    raw_string_ostream OS(Found.Message);
    DiagnosticPrinterRawOStream Printer(OS);
    Said.print(Printer);
  }
  Result.Findings.push_back(std::move(Found));
  return true;
}

Expected<Generator> Generator::create(const Triple &Triple,
                                      const CompileRequest &Request) {
#define CLCHECK_REGISTER(Name)                                                 \
  LLVMInitialize##Name##TargetInfo();                                          \
  LLVMInitialize##Name##Target();                                              \
  LLVMInitialize##Name##TargetMC();                                            \
  LLVMInitialize##Name##AsmPrinter()
  CLCHECK_REGISTER(AMDGPU);
  CLCHECK_REGISTER(NVPTX);
  CLCHECK_REGISTER(SPIRV);
#undef CLCHECK_REGISTER
  LLVMInitializeAMDGPUAsmParser();
  std::string Problem;
  const llvm::Target *Known = TargetRegistry::lookupTarget(Triple, Problem);
  if (!Known)
    return failure("is missing: {0}", Problem);
  TargetOptions Options;
  Options.MCOptions.AsmVerbose = true;
  return Generator(Known->createTargetMachine(
      Triple, Triple.isSPIRV() ? "" : Request.Processor, "", Options,
      Reloc::PIC_, std::nullopt,
      Triple.isSPIRV()    ? CodeGenOptLevel::None
      : Request.Optimizes ? CodeGenOptLevel::Aggressive
                          : CodeGenOptLevel::Less));
}

/// Without this, passes would turn loops into calls of a C library.
static TargetLibraryInfoImpl noLibrary(const Module &Code) {
  TargetLibraryInfoImpl Library(Code.getTargetTriple());
  Library.disableAllFunctions();
  return Library;
}

Error Generator::optimize(Module &Code, StringRef Pipeline) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Cycles;
  ModuleAnalysisManager Modules;
  PassBuilder Builder(Target.get());
  Functions.registerPass(
      [&] { return TargetLibraryAnalysis(noLibrary(Code)); });
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Cycles);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Cycles, Modules);
  ModulePassManager Passes;
  if (Error Bad = Builder.parsePassPipeline(Passes, Pipeline))
    return Bad;
  Passes.run(Code, Modules);
  return Error::success();
}

Expected<std::string> Generator::emit(Module &Code, CodeGenFileType Form,
                                      const SourceMap &Places,
                                      BuildResult &Result) {
  Code.getContext().setDiagnosticHandler(
      std::make_unique<Listener>(Places, Result));
  SmallString<0> Written;
  raw_svector_ostream OS(Written);
  legacy::PassManager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(noLibrary(Code)));
  if (Target->addPassesToEmitFile(Passes, OS, nullptr, Form))
    return failure("cannot write this kind of file");
  Passes.run(Code);
  return Written.str().str();
}

} // namespace clcheck

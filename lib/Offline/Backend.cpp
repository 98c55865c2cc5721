#include "Offline/Backend.h"
#include "Frontend/IR/LoweredProgram.h"
#include "Offline/Generate.h"
#include "Offline/Link.h"
#include "Offline/Reach.h"
#include "Support/JobPool.h"
#include "Support/Text.h"
#include "Support/Wire.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <cstdlib>
#include <set>

using namespace llvm;

namespace clcheck {

namespace {

/// One attempt, with one pipeline.
class Compilation {
public:
  Compilation(const CompileRequest &Request, Module &Code,
              const Machine &Target, const SourceMap &Places)
      : Request(Request), Code(Code), Target(Target), Places(Places) {}

  Expected<BuildResult> run(StringRef Pipeline);

private:
  void reportAtUses(StringRef Symbol, const std::string &Message);
  void checkUserSymbols();
  void checkBuiltins(ArrayRef<std::string> Missing);
  bool hasFailed();

  const CompileRequest &Request;
  Module &Code;
  const Machine &Target;
  const SourceMap &Places;
  BuildResult Result;
};

} // namespace

static std::string sourceName(StringRef Symbol) {
  if (Symbol == "__translate_sampler_initializer")
    return "sampler_t";
  // Clang has names of its own for the built-ins that it expands itself.
  for (StringRef Name : {"to_global", "to_local", "to_private", "read_pipe",
                         "write_pipe", "enqueue_kernel"})
    if (Symbol.starts_with(("__" + Name).str()))
      return Name.str();
  return StringRef(demangle(Symbol)).split('(').first.str();
}

/// Less those that the driver will supply.
static std::vector<std::string> undefinedIn(const Module &Code,
                                            const Machine &Target) {
  std::vector<std::string> Names;
  for (const Function &Next : Code)
    if (Next.isDeclaration() && !Next.isIntrinsic() && !Next.use_empty() &&
        !Target.leavesToDriver(Next.getName()))
      Names.push_back(Next.getName().str());
  return Names;
}

void Compilation::reportAtUses(StringRef Symbol, const std::string &Message) {
  for (const Location &At : Places.usesOf(Symbol))
    Result.Findings.push_back(
        {BuildErrorRule.str(), Severity::Error, Message, At});
}

void Compilation::checkUserSymbols() {
  for (const GlobalObject &Next : Code.global_objects())
    if (const auto *Callee = dyn_cast<Function>(&Next);
        Next.isDeclaration() &&
        (!Callee || Callee->hasFnAttribute(ExternalAttribute)))
      reportAtUses(Next.getName(),
                   formatv("'{0}' is declared, but never defined",
                           sourceName(Next.getName())));
}

void Compilation::checkBuiltins(ArrayRef<std::string> Missing) {
  std::set<std::string> Names;
  for (const std::string &Symbol : Missing) {
    Names.insert(sourceName(Symbol));
    if (Request.Wanted != Product::Nothing)
      reportAtUses(Symbol, formatv("the offline compiler has no '{0}' for {1}; "
                                   "the driver of a real device may",
                                   sourceName(Symbol), Request.Target));
  }
  if (Missing.empty() || Request.Wanted != Product::Nothing)
    return;
  unsigned LeftOut = 0;
  for (Function &Kernel : Code) {
    if (!isKernel(Kernel) ||
        none_of(reachOf(Kernel), [&](const GlobalObject *Used) {
          return is_contained(Missing, Used->getName());
        }))
      continue;
    Kernel.deleteBody();
    ++LeftOut;
  }
  keepKernels(Code);
  Result.IsPartial = true;
  Result.Remarks.push_back(formatv(
      "{0} parsed and linked, but no code was generated, for want of {1}",
      counted(LeftOut, "kernel") + (LeftOut == 1 ? " was" : " were"),
      listed(to_vector(Names))));
}

bool Compilation::hasFailed() {
  for (const Finding &Found : Result.Findings)
    Result.Status = std::max(Result.Status, Found.Level == Severity::Error
                                                ? BuildStatus::Failed
                                                : BuildStatus::Warned);
  return Result.Status == BuildStatus::Failed;
}

Expected<BuildResult> Compilation::run(StringRef Pipeline) {
  checkUserSymbols();
  if (!hasFailed())
    checkBuiltins(undefinedIn(Code, Target));
  if (hasFailed())
    return Result;
  Expected<Generator> Back = Generator::create(Code.getTargetTriple(), Request);
  if (!Back)
    return Back.takeError();
  Target.adapt(Code);
  if (Error Failed = Back->optimize(Code, Pipeline))
    return Failed;
  Target.adapt(Code);
  Target.conclude(Code);
  if (auto Missing = undefinedIn(Code, Target); !Missing.empty())
    return failure("came to need '{0}', which it lacks", Missing.front());
  if (const auto *List = Code.getNamedGlobal("llvm.global_ctors");
      List && List->getValueType()->getArrayNumElements())
    return failure("cannot run constructors of variables at program scope");
  for (const Function &Kernel : Code)
    if (isKernel(Kernel))
      Result.Kernels.push_back(measure(Kernel, Target));

  // Earlier stages are shown only of a program that passes the last.
  auto Form = Target.hasObjects() ? CodeGenFileType::ObjectFile
                                  : CodeGenFileType::AssemblyFile;
  Expected<std::string> Binary =
      Back->emit(*CloneModule(Code), Form, Places, Result);
  if (Binary && !hasFailed())
    Binary = Target.finish(std::move(*Binary));
  if (!Binary)
    return Binary.takeError();
  if (!hasFailed())
    checkBuiltins(Target.importsOf(*Binary));
  if (hasFailed() || Request.Wanted == Product::Nothing)
    return Result;
  if (Request.Wanted == Product::Binary ||
      (Request.Wanted == Product::Assembly && !Target.hasObjects())) {
    Result.Output = std::move(*Binary);
  } else if (Request.Wanted == Product::Llvm) {
    raw_string_ostream(Result.Output) << Code;
  } else if (BuildResult Again;
             Error Failed =
                 Back->emit(Code, CodeGenFileType::AssemblyFile, Places, Again)
                     .moveInto(Result.Output)) {
    return Failed;
  }
  return Result;
}

static std::unique_ptr<Machine> machineFor(const Triple &Target,
                                           StringRef Processor) {
  if (Target.isAMDGCN())
    return createAmd(Processor);
  return Target.isNVPTX() ? createNvidia() : createSpirV();
}

/// In a child, since LLVM ends the process on what it cannot compile.
static BuildResult attempt(Compilation Next, StringRef Pipeline) {
  BuildResult Result;
  ChildJob Job{
      [&](int Socket) {
        install_fatal_error_handler(
            [](void *To, const char *Reason, bool) {
              wire::send(
                  *static_cast<int *>(To),
                  wire::encode(troubledBuild(
                      "gave up: " + StringRef(Reason).split('\n').first)));
              std::_Exit(0);
            },
            &Socket);
        wire::send(Socket, wire::encode(resultOrTrouble(Next.run(Pipeline))));
      },
      [&](Expected<std::string> Said) {
        Result = decodeBuild(std::move(Said));
        return false;
      }};
  // clcheck has the clock.
  runJobs(Job, 1, std::chrono::days(1));
  return Result;
}

BuildResult runBackend(const CompileRequest &Request) {
  LLVMContext Context;
  auto Code = parseBitcodeFile({Request.Bitcode, "program"}, Context);
  if (!Code)
    return resultOrTrouble(Code.takeError());
  std::unique_ptr<Machine> Target =
      machineFor((*Code)->getTargetTriple(), Request.Processor);
  keepKernels(**Code);
  SourceMap Places(**Code, Request.File);
  if (StringRef Passes = Target->pipelineBeforeLinking(); !Passes.empty()) {
    Expected<Generator> Early =
        Generator::create((*Code)->getTargetTriple(), Request);
    if (Error Failed =
            Early ? Early->optimize(**Code, Passes) : Early.takeError())
      return resultOrTrouble(std::move(Failed));
  }
  if (Error Failed = linkProgram(**Code, *Target))
    return resultOrTrouble(std::move(Failed));
  std::optional<BuildResult> First;
  for (StringRef Pipeline : Target->pipelines(Request.Optimizes)) {
    BuildResult Result = attempt({Request, **Code, *Target, Places}, Pipeline);
    if (Result.Status != BuildStatus::Crashed)
      return Result;
    if (!First)
      First = std::move(Result);
  }
  return First.value_or(BuildResult());
}

} // namespace clcheck

#include "Lint/Reuse.h"
#include "Support/Text.h"
#include "Support/Wire.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace clcheck {

/// To skip bodies, a program is preprocessed twice. Counts are of tokens.
static bool repaysSecondReading(size_t Skipped, size_t All) {
  constexpr size_t ForStarting = 4000;
  return Skipped >= ForStarting + All / 5;
}

template <typename... Ts> static uint64_t keyOf(Ts... Parts) {
  return hashOf((wire::encode(std::move(Parts)) + ...));
}

static uint64_t keyOfSettings(const Task &Asked, const Profile &Device) {
  return keyOf(llvm::join(Asked.Checks.Rules.names(), ","), Device.Name,
               llvm::join(Device.Capabilities, " "), Device.MaxGroupSize,
               Device.MaxItemSizes, Device.LocalMemory, Device.ConstantMemory,
               Device.ParameterBytes, Device.ConstantArguments);
}

/// Stands for a body that an earlier program could have skipped.
static uint64_t keyOfHint(const Definition &Spare) {
  return keyOf(Spare.Fingerprint);
}

/// Start, and all that the edges lead to from there.
static llvm::SetVector<unsigned>
closure(ArrayRef<unsigned> Start, ArrayRef<SmallVector<unsigned, 2>> Edges) {
  llvm::SetVector<unsigned> Reached(llvm::from_range, Start);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    Reached.insert_range(Edges[Reached[Next]]);
  return Reached;
}

Reuse::Reuse(const SourceFacts &Source, const Task &Asked,
             const LintSettings &Settings)
    : Source(Source), Asked(Asked), Settings(Settings),
      All(Source.parsed().recorder().definitions()),
      Shared(keyOfSettings(Asked, Source.profile())),
      SkipsKernels(Settings.SkipsCleanKernels && !Asked.Recorded),
      Callees(All.size()), Callers(All.size()), AlwaysParsed(All.size()) {
  llvm::DenseMap<const IdentifierInfo *, SmallVector<unsigned, 1>> ByName;
  for (auto [Index, Next] : llvm::enumerate(All)) {
    Indices[Next.Function] = Index;
    ByName[Next.Function->getIdentifier()].push_back(Index);
  }
  llvm::DenseSet<const IdentifierInfo *> External;
  for (const Decl *Next : Source.parsed().topLevelDecls())
    if (const auto *Function = dyn_cast<FunctionDecl>(Next);
        Function && !Function->isDefined() && !Source.isBuiltin(*Function))
      External.insert(Function->getIdentifier());
  for (auto [Caller, Next] : llvm::enumerate(All)) {
    for (const IdentifierInfo *Name : Next.Names) {
      if (External.contains(Name))
        AlwaysParsed.set(Caller);
      for (unsigned Callee : ByName.lookup(Name)) {
        Callees[Caller].push_back(Callee);
        Callers[Callee].push_back(Caller);
      }
    }
  }
  // Each cycle has a call of a function that is not yet defined.
  for (auto [Caller, Called] : llvm::enumerate(Callees))
    if (llvm::any_of(Called,
                     std::bind_front(std::less_equal<size_t>(), Caller)) &&
        closure(Called, Callees).contains(Caller))
      AlwaysParsed.set(Caller);
}

/// A kernel's is known only together with all that it calls.
uint64_t Reuse::keyOfBody(unsigned Index) const {
  return isKernel(*All[Index].Function)
             ? keyOf(keyOfKernel(Index))
             : keyOf(Shared, All[Index].Fingerprint,
                     Source.launchFactsOf(*All[Index].Function).spelled());
}

uint64_t Reuse::keyOfKernel(unsigned Index) const {
  std::vector<uint64_t> Reached;
  for (unsigned Next : closure(Index, Callees))
    Reached.push_back(All[Next].Fingerprint);
  // A kernel that others call is judged more leniently.
  for (unsigned Caller : Callers[Index])
    Reached.push_back(All[Caller].Fingerprint);
  return keyOf(Shared, Source.launchFactsOf(*All[Index].Function).spelled(),
               Source.parsed().recorder().context(), Reached);
}

bool Reuse::isKnownClean(const FunctionDecl &Kernel) const {
  auto Found = Indices.find(&Kernel);
  return SkipsKernels && Found != Indices.end() &&
         Settings.Clean.contains(keyOfKernel(Found->second));
}

llvm::BitVector Reuse::skippable(const std::set<uint64_t> &Clean) const {
  std::vector<unsigned> Wanted;
  for (auto [Index, Next] : llvm::enumerate(All))
    if (AlwaysParsed[Index] || (isKernel(*Next.Function) && !SkipsKernels) ||
        !Clean.contains(keyOfBody(Index)))
      Wanted.push_back(Index);
  // The ranges of a function's parameters come from its callers, and those of
  // its arguments from what they call.
  llvm::BitVector Skipped(All.size(), true);
  for (unsigned Index :
       closure(closure(Wanted, Callers).getArrayRef(), Callees))
    Skipped.reset(Index);
  return Skipped;
}

/// A type, or a name with linkage, has a bearing beyond the body that declares
/// it.
static bool declaresVariablesOnly(const FunctionDecl &Function) {
  return llvm::all_of(Function.decls(), [](const Decl *Local) {
    return isa<VarDecl, LabelDecl>(Local) && !Local->isLocalExternDecl();
  });
}

std::vector<uint64_t>
Reuse::cleanCode(ArrayRef<const FunctionDecl *> CleanKernels) const {
  const DefinitionRecorder &Recorder = Source.parsed().recorder();
  if (Recorder.hasHiddenCalls())
    return {};
  std::vector<uint64_t> Kernels;
  for (const FunctionDecl *Kernel : CleanKernels)
    if (SkipsKernels && Indices.contains(Kernel))
      Kernels.push_back(keyOfKernel(Indices.lookup(Kernel)));
  if (!Asked.Checks.Kernel.empty() || Source.keepsAll() ||
      Recorder.hasRemoteWarnings())
    return Kernels;

  std::set<uint64_t> Clean(Kernels.begin(), Kernels.end());
  for (auto [Index, Next] : llvm::enumerate(All))
    if (!Next.NeedsParsing && !Source.isKept(*Next.Function) &&
        declaresVariablesOnly(*Next.Function) &&
        (!isKernel(*Next.Function) || Clean.contains(keyOfKernel(Index))))
      Clean.insert(keyOfBody(Index));
  size_t Tokens = 0, AllTokens = 0;
  llvm::BitVector Spare = skippable(Clean);
  for (auto [Index, Next] : llvm::enumerate(All)) {
    AllTokens += Next.Tokens;
    if (!Spare[Index])
      continue;
    Tokens += Next.Tokens;
    Clean.insert(keyOfHint(Next));
  }
  return repaysSecondReading(Tokens, AllTokens)
             ? std::vector(Clean.begin(), Clean.end())
             : Kernels;
}

/// What a kernel calls is known only at the end of the program. So once a body
/// turns up that could be skipped before, all later ones are, and the program
/// is then read again with those that it needs.
Expected<std::unique_ptr<ParsedProgram>>
Reuse::parse(const Task &Asked, const Profile &Device,
             const LintSettings &Settings) {
  // With --kernel, the rules do not see every function.
  if (!Asked.Checks.Kernel.empty())
    return ParsedProgram::parse(Asked.Source, Device);
  auto First = ParsedProgram::parse(
      Asked.Source, Device, /*Triple=*/"", [&](ArrayRef<Definition> Earlier) {
        return !Earlier.empty() &&
               (Earlier.back().IsSkipped ||
                Settings.Clean.contains(keyOfHint(Earlier.back())));
      });
  if (!First || !(*First)->hasSkippedBodies())
    return First;
  SourceFacts Outline(**First, Asked.Facts);
  if (!errorToBool(Outline.readLaunchFacts()))
    if (std::unique_ptr<ParsedProgram> Second = (*First)->readAgain(
            Reuse(Outline, Asked, Settings).skippable(Settings.Clean)))
      return Second;
  return ParsedProgram::parse(Asked.Source, Device);
}

} // namespace clcheck

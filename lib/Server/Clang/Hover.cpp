#include "Analysis/Kernel/Footprint.h"
#include "Frontend/IR/Probes.h"
#include "Frontend/Lowering.h"
#include "Lint/Kernels.h"
#include "Lint/RuleRunner.h"
#include "Server/Clang/Spelling.h"
#include "Server/Clang/Target.h"
#include "Server/Positions.h"
#include "Support/Json.h"
#include "Support/Text.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/MacroInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"

using namespace clang;
namespace json = llvm::json;

namespace clcheck {

static std::string declarationOf(const Target &Found,
                                 const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  if (Found.Macro)
    return Found.Macro->isBuiltinMacro()
               ? ""
               : "#define " + Lexer::getSourceText(
                                  CharSourceRange::getTokenRange(
                                      Found.Macro->getDefinitionLoc(),
                                      Found.Macro->getDefinitionEndLoc()),
                                  Sources, Context.getLangOpts())
                                  .str();
  if (!Found.Declared)
    return Found.Use ? spelling(Found.Use->getType(), "", Context) : "";
  std::string Name = Found.Declared->getNameAsString();
  if (const auto *Function = dyn_cast<FunctionDecl>(Found.Declared))
    return (isKernel(*Function) ? "kernel " : "") +
           signatureOf(*Function).label;
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Found.Declared))
    return Name + " = " + llvm::toString(Enumerator->getInitVal(), 10);
  if (const auto *Value = dyn_cast<ValueDecl>(Found.Declared))
    return spelling(Value->getType(), Name, Context);
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(Found.Declared))
    return "typedef " + spelling(Alias->getUnderlyingType(), Name, Context);
  const auto *Tag = dyn_cast<TagDecl>(Found.Declared);
  return Tag ? Tag->getKindName().str() + " " + Name : Name;
}

/// In Markdown, as a span that nothing in it can end.
static std::string quoted(StringRef Text, const Client &Editor) {
  if (!Editor.ShowsMarkdown)
    return Text.str();
  std::string Fence = "`";
  while (Text.contains(Fence))
    Fence += '`';
  return Fence.size() == 1 ? Fence + Text.str() + Fence
                           : Fence + " " + Text.str() + " " + Fence;
}

static std::string describeGaps(ArrayRef<Gap> Gaps, const Client &Editor) {
  if (Gaps.empty())
    return "- analysis: complete\n";
  std::string Text = Gaps.front().Is == Gap::Kind::Partial
                         ? "- analysis: partial\n"
                         : "- analysis: none\n";
  for (const Gap &Next : Gaps)
    Text += llvm::formatv("  - line {0}: {1}\n", Next.At.Line,
                          quoted(Next.Reason, Editor));
  return Text;
}

static std::string describeContract(const Contract &Offered,
                                    const Client &Editor) {
  std::string Text;
  if (!Offered.Assumes.empty())
    Text = "\n- contract: it " + Offered.promise();
  for (const std::string &Line : Offered.lines())
    Text += "\n  - " + quoted(Line, Editor);
  return Text;
}

static std::string describeKernel(KernelFacts &Facts, const Task &Within,
                                  SourceFacts &Source, const Client &Editor) {
  if (Facts.assumesTheImpossible())
    return "Its assumptions contradict each other.";
  // The gaps are those in what the selected rules ask.
  RuleRunner(Within.Checks.Rules, Source).checkKernel(Facts);
  std::string Text;
  for (auto [Name, Wanted] :
       {std::pair("data-race", Property::RaceFree),
        std::pair("barrier-divergence", Property::Convergent),
        std::pair("out-of-bounds", Property::InBounds)})
    Text += llvm::formatv("- {0}: {1}\n", Name, nameOf(Facts.verdict(Wanted)));
  Text +=
      "- local memory: " +
      counted(footprintIn(Facts.model(), AddressSpace::Local).Bytes, "byte");
  for (const MemoryObject &Object : Facts.model().Memory.objects())
    if (Object.Space == AddressSpace::Local && !Object.Size &&
        !Object.StatedLength)
      Text += ", plus " + quoted(Object.Declared->Name, Editor);
  return Text + describeContract(Facts.contract(), Editor);
}

namespace {

/// An integer over all the places at which kernels reach it.
struct Observed {
  Spread Across = Spread::Launch;
  std::optional<llvm::ConstantRange> Range;

  void add(KernelFacts &Facts) {
    const KernelModel &Model = Facts.model();
    Spread OfReaching = Spread::Launch;
    ValueSet Values;
    for (const llvm::Instruction &Step :
         llvm::instructions(Model.Kernel.Body)) {
      std::optional<MarkedOperand> Mark = markedOperandOf(Step);
      if (!Mark || Mark->Role != OperandRole::Probe)
        continue;
      Across = std::max(Across, Model.Uniform.of(*Mark->Operand));
      llvm::ConstantRange Here =
          Model.Bounds.of(*Mark->Operand, {Step.getParent()});
      Range = Range ? Range->unionWith(Here) : Here;
      OfReaching =
          std::max(OfReaching, Model.Uniform.ofRunning(Step.getParent()));
      Values.insert(Mark->Operand);
    }
    // Work-items may get to a helper through different calls.
    if (Values.size() > 1)
      Across = std::max(Across, OfReaching);
    // Reads of one address are equal only if nothing races with them.
    ValueSet Parts;
    for (const llvm::Value *Value : Values)
      collectOperands(*Value, Parts);
    if (Across < Spread::Item &&
        llvm::any_of(Parts, llvm::IsaPred<llvm::LoadInst>) &&
        !Facts.faults({FaultKind::RaceInGroup, FaultKind::RaceBetweenGroups})
             .empty())
      Across = Spread::Item;
  }

  std::string describe(bool IsSigned) const {
    static constexpr StringRef Spreads[] = {
        "the same in the whole launch", "the same across the work-group",
        "the same across the sub-group", "may differ within the work-group"};
    if (!Range || Range->isEmptySet())
      return "";
    llvm::APInt Low =
        IsSigned ? Range->getSignedMin() : Range->getUnsignedMin();
    llvm::APInt High =
        IsSigned ? Range->getSignedMax() : Range->getUnsignedMax();
    std::string Values = llvm::toString(Low, 10, IsSigned);
    if (High + 1 == Low)
      Values = "any value of its type";
    else if (Low != High)
      Values += " to " + llvm::toString(High, 10, IsSigned);
    return llvm::formatv("- {0}\n- range: {1}",
                         Spreads[static_cast<size_t>(Across)], Values);
  }
};

} // namespace

/// What the work-item analyses know about a kernel or an integer variable.
static std::string analyse(const Target &Found, ParsedProgram &Parsed,
                           const Question &Asked) {
  const auto *Function = dyn_cast_or_null<FunctionDecl>(Found.Declared);
  const FunctionDecl *Kernel =
      Function && isKernel(*Function) ? Function->getDefinition() : nullptr;
  const auto *Integer = dyn_cast_or_null<VarDecl>(Found.Declared);
  if (!Kernel && !(Integer && Integer->getType()->isIntegerType()))
    return "";
  if (Parsed.hasErrors())
    return Kernel ? "It is not analysed, and has no verdicts until the program "
                    "compiles."
                  : "";
  const Task &Within = Asked.Within;
  SourceFacts Source(Parsed, Within.Facts, Within.Checks.Kernel);
  if (llvm::Error Bad = Source.readLaunchFacts())
    return toString(std::move(Bad));
  const FunctionDecl *Owner = Kernel
                                  ? Kernel
                                  : dyn_cast_or_null<FunctionDecl>(
                                        Integer->getParentFunctionOrMethod());
  std::vector<const FunctionDecl *> Kernels = Source.kernels().vec();
  llvm::erase_if(Kernels, [&](const FunctionDecl *Next) {
    return Kernel ? Next != Kernel : !reachableFrom(Next).contains(Owner);
  });
  std::unique_ptr<LoweredProgram> Lowered = lower(Parsed, Kernels);
  if (!Lowered)
    return Kernel ? "It is not analysed: Clang cannot generate code for it."
                  : "";
  if (Integer)
    probeVariable(*Lowered, Source.locate(Integer->getLocation()),
                  Source.locate(Found.At));
  KernelWalker Walker(Source, *Lowered, Within.Recorded.get());
  if (Kernel) {
    std::string Text;
    std::vector<Gap> Gaps = Walker.visit(*Kernel, [&](KernelFacts &Facts) {
      Text = describeKernel(Facts, Within, Source, Asked.Editor);
    });
    return describeGaps(Gaps, Asked.Editor) + Text;
  }
  Observed Values;
  for (const FunctionDecl *Next : Kernels)
    Walker.visit(*Next, [&](KernelFacts &Facts) { Values.add(Facts); });
  return Values.describe(
      Integer->getType()->isSignedIntegerOrEnumerationType());
}

json::Value hoverAt(const Question &Asked) {
  auto Parsed = expectedToOptional(
      ParsedProgram::parse(Asked.Within.Source, Asked.Device));
  if (!Parsed)
    return nullptr;
  Target Found = targetAt(Asked, **Parsed);
  std::string Code = declarationOf(Found, (*Parsed)->context());
  if (Code.empty())
    return nullptr;
  llvm::lsp::Hover Shown(rangeOf(Asked.Text, Found.Begin, Found.End));
  if (Asked.Editor.ShowsMarkdown) {
    // A macro's text must not end the block.
    std::string Fence = "```";
    while (StringRef(Code).contains(Fence))
      Fence += '`';
    Code = Fence + "c\n" + Code + "\n" + Fence;
  } else {
    Shown.contents.kind = llvm::lsp::MarkupKind::PlainText;
  }
  Shown.contents.value =
      jsonText(Code + "\n" + analyse(Found, **Parsed, Asked));
  return Shown;
}

} // namespace clcheck

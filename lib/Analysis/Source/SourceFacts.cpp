#include "Analysis/Source/SourceFacts.h"
#include "Analysis/Source/BuiltinRanges.h"
#include "Analysis/Source/LaunchComments.h"
#include "Analysis/Source/StatedFacts.h"
#include "Frontend/Lowering.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ODRHash.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace clcheck {

class SourceFacts::Traversal final : public ConstDynamicRecursiveASTVisitor {
public:
  enum class Depth : uint8_t { Declarations, Everything };

  Traversal(const SourceFacts &Source, SyntaxListener &Listener, Depth Reach)
      : Source(Source), Listener(Listener), Reach(Reach) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }

  void run() {
    for (const Decl *Next : Source.context().getTranslationUnitDecl()->decls())
      if (!Source.isBuiltin(*Next))
        TraverseDecl(Next);
  }

  bool TraverseDecl(const Decl *Declared) override {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(Declared);
    if (Function && Source.isSkipped(*Function))
      return true;
    llvm::SaveAndRestore Inside(Source.Current,
                                Function ? Function : Source.Current);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(Declared);
  }
  bool dataTraverseStmtPre(const Stmt *) override {
    return Reach == Depth::Everything;
  }
  bool VisitDecl(const Decl *Declared) override {
    Listener.onDecl(*Declared);
    return true;
  }
  bool VisitStmt(const Stmt *Node) override {
    Listener.onStmt(*Node);
    return true;
  }

private:
  const SourceFacts &Source;
  SyntaxListener &Listener;
  Depth Reach;
};

SourceFacts::SourceFacts(const ParsedProgram &Parsed, LaunchFacts Stated,
                         StringRef Kernel)
    : Parsed(Parsed), Stated(std::move(Stated)),
      Edits(Parsed.compiler().getPreprocessor()) {
  struct Collector final : SyntaxListener {
    std::vector<const FunctionDecl *> Found;
    void onDecl(const Decl &Declared) override {
      const auto *Function = dyn_cast<FunctionDecl>(&Declared);
      if (Function && Function->doesThisDeclarationHaveABody() &&
          Function->getBody() && !Function->isDependentContext())
        Found.push_back(Function);
    }
  } Definitions;
  Traversal(*this, Definitions, Traversal::Depth::Declarations).run();
  Functions = std::move(Definitions.Found);

  for (const FunctionDecl *Function : Functions)
    if (isKernel(*Function) &&
        (Kernel.empty() || Function->getNameAsString() == Kernel))
      Kernels.push_back(Function);
  if (Kernel.empty())
    return;
  FunctionSet Needed = reachableFrom(Kernels);
  for (const FunctionDecl *Function : Functions)
    if (!Needed.contains(Function) && !Function->isCXXClassMember())
      Skipped.insert(Function);
}

void SourceFacts::traverse(SyntaxListener &Listener) const {
  Traversal(*this, Listener, Traversal::Depth::Everything).run();
}

llvm::Error SourceFacts::readLaunchFacts() {
  Expected<LaunchComments> Comments = assignLaunchComments(*this);
  if (!Comments)
    return Comments.takeError();
  for (const FunctionDecl *Kernel : Kernels)
    if (llvm::Error Bad =
            statedFacts(*Kernel, Stated, (*Comments)[Kernel], Parsed)
                .moveInto(KernelFacts[Kernel]))
      return Bad;
  return llvm::Error::success();
}

const LaunchFacts &
SourceFacts::launchFactsOf(const FunctionDecl &Function) const {
  auto Own = KernelFacts.find(&Function);
  return Own == KernelFacts.end() ? Stated : Own->second;
}

const Calls &SourceFacts::calls() {
  if (!CallSites)
    CallSites.emplace(Functions);
  return *CallSites;
}

ArrayRef<ExtensionUse> SourceFacts::extensionUses() {
  if (!Uses)
    Uses = findExtensionUses(*this);
  return *Uses;
}

bool SourceFacts::isBefore(SourceLocation First, SourceLocation Second) const {
  const SourceManager &Sources = context().getSourceManager();
  return Sources.isBeforeInTranslationUnit(Sources.getExpansionLoc(First),
                                           Sources.getExpansionLoc(Second));
}

StringRef SourceFacts::builtinCalledBy(const Stmt &Node) const {
  const auto *Call = dyn_cast<CallExpr>(&Node);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->getIdentifier() && isBuiltin(*Callee)
             ? Callee->getName()
             : "";
}

SourceLocation SourceFacts::writtenAt(SourceLocation Token) const {
  const SourceManager &Sources = context().getSourceManager();
  for (; Token.isMacroID(); Token = Sources.getImmediateMacroCallerLoc(Token)) {
    SourceLocation Spelled = Sources.getSpellingLoc(Token);
    if (isUserCode(Spelled) && !Sources.isWrittenInScratchSpace(Spelled))
      return Spelled;
  }
  return Token;
}

void SourceFacts::noteMacro(Finding &Found, SourceLocation Token) const {
  SourceLocation Written = writtenAt(Token);
  if (Written != context().getSourceManager().getFileLoc(Token))
    Found.note(locate(Written, Written), "it comes from this macro").anchor();
}

std::string SourceFacts::nameOf(QualType Type) const {
  if (isSizeType(Type))
    return "size_t";
  const auto *Vector = dyn_cast<ExtVectorType>(Type);
  if (!Vector)
    return context()
        .removeAddrSpaceQualType(Type)
        .getUnqualifiedType()
        .getAsString(context().getPrintingPolicy());
  std::string Lane = Vector->getElementType().getCanonicalType().getAsString();
  StringRef Plain = Lane;
  StringRef Sign = Plain.consume_front("unsigned ") ? "u" : "";
  return llvm::formatv("{0}{1}{2}", Sign, Plain, Vector->getNumElements());
}

bool areAlike(const Expr &First, const Expr &Second) {
  auto ShapeOf = [&](const Expr &Node) {
    llvm::FoldingSetNodeID Shape;
    // By name, since each use of a built-in declares it anew.
    ODRHash Names;
    Node.IgnoreParenImpCasts()->ProcessODRHash(Shape, Names);
    Shape.AddInteger(Names.CalculateHash());
    return Shape;
  };
  return ShapeOf(First) == ShapeOf(Second);
}

bool isKernel(const FunctionDecl &Function) {
  return Function.hasAttr<DeviceKernelAttr>();
}

void forEachStmt(const Stmt &Root,
                 llvm::function_ref<void(const Stmt &)> Visit) {
  SmallVector<const Stmt *> Pending = {&Root};
  while (!Pending.empty()) {
    const Stmt *Node = Pending.pop_back_val();
    if (!Node)
      continue;
    Visit(*Node);
    size_t Before = Pending.size();
    llvm::append_range(Pending, Node->children());
    std::reverse(Pending.begin() + Before, Pending.end());
  }
}

} // namespace clcheck

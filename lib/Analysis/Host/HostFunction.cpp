#include "Analysis/Host/HostFunction.h"
#include "Analysis/Host/Mentions.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace clcheck {

/// What Node merely passes on; null if it does more.
static const Expr *wrappedBy(const Stmt *Node) {
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(Node))
    return Copy->getConstructor()->isCopyOrMoveConstructor() ? Copy->getArg(0)
                                                             : nullptr;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Node))
    return Default->getExpr();
  if (isa<ParenExpr, CastExpr, FullExpr, MaterializeTemporaryExpr,
          CXXBindTemporaryExpr, CXXStdInitializerListExpr>(Node))
    return cast<Expr>(*Node->child_begin());
  return nullptr;
}

const Expr *bare(const Expr *Node) {
  while (const Expr *Inner = Node ? wrappedBy(Node) : nullptr)
    Node = Inner;
  return Node;
}

const Expr *addressed(const Expr *Pointer) {
  const auto *Address = dyn_cast_or_null<UnaryOperator>(bare(Pointer));
  return Address && Address->getOpcode() == UO_AddrOf
             ? bare(Address->getSubExpr())
             : nullptr;
}

const ValueDecl *variableIn(const Expr *Node) {
  Node = bare(Node);
  const ValueDecl *Named = nullptr;
  if (const auto *Plain = dyn_cast_or_null<DeclRefExpr>(Node))
    Named = Plain->getDecl();
  else if (const auto *Member = dyn_cast_or_null<MemberExpr>(Node))
    Named = Member->getMemberDecl();
  return isa_and_present<VarDecl, FieldDecl>(Named)
             ? cast<ValueDecl>(Named->getCanonicalDecl())
             : nullptr;
}

const Stmt *HostFunction::userOf(const Stmt *&Node) const {
  const Stmt *User = parentOf(*Node);
  for (; User && wrappedBy(User); User = parentOf(*Node))
    Node = User;
  return User;
}

void HostFunction::add(Mention Next) {
  Next.In = this;
  ByStep[Next.At].push_back(&Mentions.emplace_back(Next));
}

void HostFunction::addDeclaration(const DeclStmt &Declaration) {
  for (const Decl *Next : Declaration.decls()) {
    const auto *Variable = dyn_cast<VarDecl>(Next);
    if (!Variable)
      continue;
    const Expr *Value = Variable->getInit();
    if (const auto *Made = dyn_cast_or_null<CXXConstructExpr>(bare(Value));
        Made && Made->getNumArgs() == 0)
      Value = nullptr;
    add({Value ? Mention::Kind::Assigned : Mention::Kind::Declared, Variable,
         Declarations.lookup_or(Variable, &Declaration), nullptr, Value});
  }
}

/// A lambda's body is a function of its own, and sizeof runs nothing.
static void forEachStep(const Stmt *Node,
                        llvm::function_ref<void(const Stmt &)> Visit) {
  for (SmallVector<const Stmt *> Pending = {Node}; !Pending.empty();) {
    const Stmt *Next = Pending.pop_back_val();
    if (!Next || isa<UnaryExprOrTypeTraitExpr>(Next))
      continue;
    Visit(*Next);
    SmallVector<const Stmt *> Children(Next->children());
    if (const auto *Lambda = dyn_cast<LambdaExpr>(Next))
      llvm::erase(Children, Lambda->getBody());
    Pending.append(Children.rbegin(), Children.rend());
  }
}

HostFunction::HostFunction(const FunctionDecl &Declared)
    : Declared(Declared), Parents(Declared.getBody()) {
  buildFlow();
  SmallVector<const Stmt *> Roots;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Declared))
    for (const CXXCtorInitializer *Next : Constructor->inits()) {
      if (!Next->isWritten())
        continue;
      Parents.addStmt(Next->getInit());
      Roots.push_back(Next->getInit());
      if (Next->getMember())
        add({Mention::Kind::Assigned, Next->getMember(), Next->getInit(),
             nullptr, Next->getInit()});
    }
  Roots.push_back(Declared.getBody());
  // Parents come first, so a call is known before its arguments.
  for (const Stmt *Root : Roots)
    forEachStep(Root, [&](const Stmt &Step) {
      const auto *Node = dyn_cast<Expr>(&Step);
      if (const auto *Declaration = dyn_cast<DeclStmt>(&Step)) {
        addDeclaration(*Declaration);
      } else if (isa<DeclRefExpr, MemberExpr>(Step)) {
        if (variableIn(Node))
          add(classifyMention(*Node, *this));
      } else if (auto Call = Node ? ApiCall::recognize(*Node) : std::nullopt) {
        Call->In = this;
        ByNode[Node] = &Calls.emplace_back(std::move(*Call));
      }
    });
}

void HostFunction::buildFlow() {
  CFG::BuildOptions Options;
  Options.setAllAlwaysAdd();
  Options.AddInitializers = true;
  Flow = CFG::buildCFG(&Declared, Declared.getBody(), &Declared.getASTContext(),
                       Options);
  if (!Flow)
    return;
  for (const CFGBlock *Block : *Flow)
    for (auto [Index, Element] : llvm::enumerate(*Block))
      if (auto Step = Element.getAs<CFGStmt>())
        Places[Step->getStmt()] = {Block, Index};
  for (auto [Part, Whole] : Flow->synthetic_stmts())
    Declarations[Part->getSingleDecl()] = Part;
}

bool HostFunction::walk(const Stmt &From, Direction Way,
                        llvm::function_ref<bool(const Stmt &)> Visit) const {
  const CFGBlock *Start = blockOf(From);
  if (!Start)
    return false;
  bool IsForward = Way == Direction::Forward;
  bool GetsOut = false;
  std::vector<bool> Seen(flow()->getNumBlockIDs());
  SmallVector<const CFGBlock *> Pending;
  auto Run = [&](const CFGBlock &Block, int64_t Index) {
    for (; 0 <= Index && Index < Block.size(); Index += IsForward ? 1 : -1)
      if (auto Step = Block[Index].getAs<CFGStmt>();
          Step && !Visit(*Step->getStmt()))
        return;
    GetsOut |= &Block == (IsForward ? &flow()->getExit() : &flow()->getEntry());
    // A call that never returns leads to the exit block.
    if (IsForward && Block.hasNoReturnElement())
      return;
    for (const CFGBlock *Next : IsForward ? Block.succs() : Block.preds())
      if (Next && !Seen[Next->getBlockID()]) {
        Seen[Next->getBlockID()] = true;
        Pending.push_back(Next);
      }
  };
  Run(*Start, int64_t(Places.lookup(&From).second) + (IsForward ? 1 : -1));
  while (!Pending.empty()) {
    const CFGBlock &Block = *Pending.pop_back_val();
    Run(Block, IsForward ? 0 : int64_t(Block.size()) - 1);
  }
  return GetsOut;
}

bool HostFunction::reaches(const Stmt &From, const Stmt &To) const {
  bool Reached = false;
  walk(From, Direction::Forward,
       [&](const Stmt &Step) { return !(Reached |= &Step == &To); });
  return Reached;
}

ArrayRef<const Mention *> HostFunction::mentionsAt(const Stmt &Step) const {
  auto Found = ByStep.find(&Step);
  return Found == ByStep.end() ? ArrayRef<const Mention *>()
                               : ArrayRef(Found->second);
}

std::vector<const Mention *> HostFunction::around(const ValueDecl &Variable,
                                                  const Stmt &From,
                                                  Direction Way) const {
  llvm::SetVector<const Mention *, std::vector<const Mention *>> Found;
  walk(From, Way, [&](const Stmt &Step) {
    bool IsDefined = false;
    for (const Mention *Next : mentionsAt(Step))
      if (Next->Of == &Variable) {
        Found.insert(Next);
        IsDefined |= Next->defines();
      }
    return !IsDefined;
  });
  return Found.takeVector();
}

} // namespace clcheck

#include "Analysis/Host/Execution/Interpreter.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"
#include <set>

using namespace clang;

namespace clcheck {

StringRef Invocation::className() const {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  return Method && Method->getParent()->getIdentifier()
             ? Method->getParent()->getName()
             : "";
}

size_t Invocation::writtenCount() const {
  return llvm::find_if(Arguments, llvm::IsaPred<CXXDefaultArgExpr>) -
         Arguments.begin();
}

Value Interpreter::argument(const Invocation &Call, size_t Index) {
  if (Index >= Call.Values.size())
    return {};
  const Expr &Given = *Call.Arguments[Index];
  Value Passed = Call.Values[Index];
  if (!Given.isGLValue() || Passed.Text || Given.getType()->isArrayType())
    return Passed;
  return load(Passed, Given.getType());
}

Value Interpreter::evaluateCall(const CallExpr &Node) {
  Invocation Call{Node, Node.getDirectCallee()};
  Call.Arguments.assign(Node.arg_begin(), Node.arg_end());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
  const Expr *Object = nullptr;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Node))
    Object = Member->getImplicitObjectArgument();
  else if (Method && isa<CXXOperatorCallExpr>(Node) &&
           !Method->isExplicitObjectMemberFunction())
    Object = Call.Arguments.front();
  else if (!Call.Callee)
    evaluate(Node.getCallee());
  if (Object && isa<CXXOperatorCallExpr>(Node))
    Call.Arguments.erase(Call.Arguments.begin());
  if (Call.Callee && Call.Callee->getBuiltinID() &&
      Context.BuiltinInfo.isUnevaluated(Call.Callee->getBuiltinID()))
    return unknown(Node.getType());
  for (const Expr *Given : Call.Arguments)
    Call.Values.push_back(evaluate(Given));
  if (Object) {
    Call.This = target(evaluate(Object));
    Call.Object = Object;
    if (Method && Method->isVirtual())
      Call.Callee =
          Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false);
  }
  Value Result = call(Call);
  return Node.isGLValue() && !Result.Text ? target(Result) : Result;
}

void Interpreter::construct(const Value &Address,
                            const CXXConstructExpr &Node) {
  llvm::SaveAndRestore<const Stmt *> At(Current, &Node);
  const CXXConstructorDecl &Constructor = *Node.getConstructor();
  QualType Type = Node.getType();
  Invocation Call{Node, &Constructor, Address};
  Call.Arguments.assign(Node.arg_begin(), Node.arg_end());
  for (const Expr *Given : Call.Arguments)
    Call.Values.push_back(evaluate(Given));
  if (!Now || Type->isArrayType())
    return store(Address, Type, {});
  if (!isAggregate(Type))
    return store(Address, Type, call(Call));
  if (Constructor.isCopyOrMoveConstructor() && !Constructor.isUserProvided())
    store(Address, Type, argument(Call, 0));
  else if (!Constructor.isTrivial())
    call(Call);
  else if (Node.requiresZeroInitialization())
    store(Address, Type, {});
}

Value Interpreter::call(Invocation &Call) {
  if (!Now)
    return {};
  if (const ApiCall *Api =
          frame().Source ? frame().Source->callAt(&Call.Node) : nullptr)
    return callApi(*Api, Call);
  if (!Call.Callee)
    return callOpaque(Call);
  if (Call.Callee->isNoReturn()) {
    Now.reset();
    return {};
  }
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
      Method &&
      (Method->isCopyAssignmentOperator() ||
       Method->isMoveAssignmentOperator()) &&
      !Method->isUserProvided() && Call.Object &&
      isAggregate(Call.Object->getType())) {
    store(Call.This, Call.Object->getType(), argument(Call, 0));
    return Call.This;
  }
  if (isInBindings(*Call.Callee))
    return callBindings(Call);
  if (!Host.isUserCode(*Call.Callee) || Call.Callee->getBuiltinID())
    if (std::optional<Value> Result = callLibrary(Call))
      return *Result;
  return mayEnter(Call) ? enter(*Call.Callee->getDefinition(), &Call)
                        : callOpaque(Call);
}

bool Interpreter::mayEnter(const Invocation &Call) const {
  constexpr size_t MostFrames = 8;
  // The last of the budget is kept for the rest of the callers.
  const FunctionDecl *Defined = Call.Callee->getDefinition();
  return Defined && Defined->getBody() && Host.isUserCode(*Defined) &&
         !Defined->isDependentContext() && !Defined->isVariadic() &&
         Defined->getNumParams() == Call.Values.size() &&
         Frames.size() <= MostFrames && StepsLeft > Budget / 2 &&
         llvm::none_of(Frames, [&](const Frame &Around) {
           return Around.Function == Defined;
         });
}

Value Interpreter::enter(const FunctionDecl &Function, const Invocation *Call) {
  if (isNoting())
    Entered.insert(&Function);
  QualType Returns = Function.getReturnType();
  Value Result = temporary(Returns);
  Frame &Own = Frames.emplace_back();
  Own.Function = &Function;
  Own.Source = Host.definitionOf(&Function);
  Own.Call = Call ? &Call->Node : nullptr;
  Own.This = target(Call ? Call->This : Value());
  Own.Result = Result;
  for (auto [Index, Parameter] : llvm::enumerate(Function.parameters())) {
    Value Address = temporary(Parameter->getType());
    Address.Place->Variable = Parameter;
    frame().Variables[Parameter] = Address.Place;
    store(Address, Parameter->getType(), Call ? Call->Values[Index] : Value());
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    initializeMembers(*Constructor);
  if (Call && isLambdaCallOperator(&Function))
    bindCaptures(*cast<CXXMethodDecl>(Function).getParent());
  execute(Function.getBody());
  leaveScope(0, *Function.getBody());
  merge(Now, std::move(frame().Returned));
  Frames.pop_back();
  return Returns->isVoidType() ? Value() : load(Result, Returns);
}

void Interpreter::runUnknownCode() {
  StepsLeft -= int64_t(Now->size() / 8);
  Now->forgetShared([&](const Region &Place) {
    return IsClosed && Place.Is == Region::Kind::Global &&
           !Place.Variable->isExternallyVisible();
  });
}

const HostText *Interpreter::filesIn(const Invocation &Call) {
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Files;
  bool IsEdited = Call.name().contains_insensitive("replace");
  auto Add = [&](const Value &Given, const Expr *Written) {
    const HostText *Known = textOf(Given);
    if (!Known && Written && Given.Place && Given.Offset)
      if (auto Cell = (*Now)[*Given.Place].Cells.find(*Given.Offset);
          Written->getType()->isRecordType() &&
          Cell != (*Now)[*Given.Place].Cells.end())
        Known = Cell->second.Held.Text;
    if (Known) {
      Files.insert_range(Known->Files);
      IsEdited |= Known->IsEdited;
    }
  };
  Add(Call.This, Call.Object);
  for (auto [Given, Written] : llvm::zip(Call.Values, Call.Arguments))
    Add(Given, Written);
  if (Files.empty() && !IsEdited)
    return nullptr;
  return makeText({.Files = Files.takeVector(), .IsEdited = IsEdited}).Text;
}

/// Whether a function could get at OpenCL, or at the user's code, through it.
static bool givesControl(QualType Type) {
  Type = Type.getNonReferenceType();
  if (Type->isPointerType() && handleKindOf(Type).empty())
    Type = Type->getPointeeType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return !handleKindOf(Type).empty() || Type->isFunctionType() ||
         (Class && (Class->isLambda() ||
                    (Class->isInStdNamespace() &&
                     llvm::is_contained({"function", "thread", "future"},
                                        Class->getName()))));
}

Value Interpreter::callOpaque(const Invocation &Call) {
  const FunctionDecl *Callee = Call.Callee;
  const HostText *Files = filesIn(Call);
  bool IsLibrary =
      Callee && (!Host.isUserCode(*Callee) || Callee->getBuiltinID());
  bool RunsUnknownCode = !IsLibrary;
  // The C library keeps no pointer that it is given.
  bool MayKeep = !IsLibrary || !(Callee->isExternC() || Callee->getBuiltinID());
  auto Pass = [&](const Value &Given, const Expr &Written, bool IsReadOnly) {
    QualType Type = Written.getType();
    RunsUnknownCode |= givesControl(Type);
    if (!Given.Place)
      return Now->escape(Given);
    QualType Pointee = Written.isGLValue() || !Type->isPointerType()
                           ? Type
                           : Type->getPointeeType();
    bool IsIterator = Given.Is == Value::Kind::Pointer &&
                      !Written.isGLValue() && Type->isRecordType() &&
                      !Given.Pointee.isNull();
    if (IsIterator)
      Pointee = Given.Pointee;
    bool IsScalar = Pointee->isArithmeticType() && !Pointee->isCharType();
    if (!IsScalar)
      Now->escapeContents(*Given.Place);
    if (IsLibrary && !Callee->isOverloadedOperator() && !Call.constructs() &&
        (Type->isPointerType() || IsIterator) && !Written.isGLValue())
      access(Given, IsReadOnly || Callee->isVariadic() || MayKeep
                        ? Misuse::Kind::ReadInTransfer
                        : Misuse::Kind::ChangedInTransfer);
    // Nor does anyone keep the address of a number, or of what they only read.
    if (MayKeep && !IsScalar && !IsReadOnly && !Written.isGLValue())
      Now->escape(Given);
    if (MayKeep && !IsReadOnly && Written.isGLValue() && isAggregate(Pointee))
      Now->escape(Given);
    if (IsReadOnly || Given.Is == Value::Kind::Record || Given.Place->Fixed)
      return;
    bool IsOne = Written.isGLValue() || addressed(&Written);
    Now->clobber(Given,
                 IsOne && !Pointee->isVoidType() && !Pointee->isCharType()
                     ? std::optional(sizeOf(Pointee))
                     : std::nullopt);
    // What is read from a kernel file keeps the name of that.
    if (Files && Pointee->isCharType())
      Now->change(*Given.Place).Text = Files;
    else if (Files && (Pointee->isPointerType() || Pointee->isRecordType()) &&
             !isAggregate(Pointee) && handleKindOf(Pointee).empty() &&
             !Pointee->isIncompleteType())
      store(Given, Pointee, Value::of(*Files));
  };
  for (auto [Given, Written] : llvm::zip(Call.Values, Call.Arguments)) {
    QualType Type = Written->getType();
    if (Type->isPointerType() && !Written->isGLValue())
      Type = Type->getPointeeType();
    Pass(Given, *Written, Type.isConstQualified());
  }
  if (const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee); Call.Object)
    Pass(Call.This, *Call.Object, Method && Method->isConst());
  else if (Call.constructs() && isAggregate(Call.Node.getType()))
    Now->escape(Call.This);
  if (RunsUnknownCode)
    runUnknownCode();

  QualType Type = Call.Node.getType();
  if (Files && handleKindOf(Type) == "program" && !Call.Node.isGLValue()) {
    Value Program = unknown(Type);
    Program.Object->Source.Files = Files->Files;
    return Program;
  }
  if (Files && handleKindOf(Type).empty() && !isAggregate(Type) &&
      (Type->isPointerType() || Type->isRecordType())) {
    Value Slot = temporary(Type);
    store(Slot, Type, Value::of(*Files));
    return Call.Node.isGLValue() ? Slot : Value::of(*Files);
  }
  return Call.Node.isGLValue() ? Value() : unknown(Type);
}

} // namespace clcheck

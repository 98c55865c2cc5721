#ifndef CLCHECK_ANALYSIS_HOST_EXECUTION_INTERPRETER_H
#define CLCHECK_ANALYSIS_HOST_EXECUTION_INTERPRETER_H

#include "Analysis/Host/Execution/State.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace clcheck {

/// A call whose arguments have been evaluated.
struct Invocation {
  const clang::Expr &Node;
  /// Null for a call through a pointer.
  const clang::FunctionDecl *Callee = nullptr;
  /// The address of what a method is called on, or a constructor makes.
  Value This;
  const clang::Expr *Object = nullptr;
  llvm::SmallVector<const clang::Expr *, 8> Arguments;
  /// For a reference, the address.
  llvm::SmallVector<Value, 8> Values;

  /// Of a function or method; empty for an operator or a constructor.
  llvm::StringRef name() const {
    return Callee && Callee->getIdentifier() ? Callee->getName() : "";
  }
  /// That a method or constructor belongs to; else empty.
  llvm::StringRef className() const;
  bool constructs() const { return isa<clang::CXXConstructExpr>(Node); }
  /// Without the default arguments at the end.
  size_t writtenCount() const;
};

/// Runs host code on symbols, and notes in a trace what it asks of OpenCL.
///
/// It walks the syntax, takes both ways at a test that it cannot decide, and
/// keeps only what holds on both where they meet. So no fact rests on one path,
/// which might be one that cannot be taken. Calls of the API and allocations
/// are taken to succeed, which leaves out the code that handles failures.
class Interpreter {
public:
  Interpreter(const HostFacts &Host, HostTrace &Trace);

  /// Its parameters are unknown, and so are the globals unless it is main.
  void run(const clang::FunctionDecl &Root);
  /// Whether some run has been through it.
  bool hasEntered(const clang::FunctionDecl &Function) const {
    return Entered.contains(&Function);
  }

private:
  /// Empty where no path leads.
  using Flow = std::optional<State>;

  struct Frame {
    const clang::FunctionDecl *Function = nullptr;
    /// Null for a function that the compiler has written.
    const HostFunction *Source = nullptr;
    const clang::Expr *Call = nullptr;
    Value This, Result;
    llvm::DenseMap<const clang::VarDecl *, const Region *> Variables;
    /// Of a lambda, the addresses of what it has captured.
    llvm::DenseMap<const clang::ValueDecl *, Value> Captures;
    /// Its variables and temporaries, in the order in which they began.
    std::vector<const Region *> Locals;
    Flow Returned;
    /// The paths that wait for a label or a case further down.
    std::map<const clang::Stmt *, Flow> Jumps;
    Flow *Broken = nullptr, *Continued = nullptr;
  };

  // Statements.cpp
  void execute(const clang::Stmt *Node);
  void jump(const clang::Stmt &Node);
  void declare(const clang::VarDecl &Variable);
  void executeSwitch(const clang::SwitchStmt &Switch);
  void executeLoop(const clang::Expr *Test, const clang::Stmt *Body,
                   const clang::Expr *Step, bool TestsFirst);
  void executeRange(const clang::CXXForRangeStmt &Loop);
  /// Runs Pass until it has nothing new, noting only what the last pass does.
  void repeat(llvm::function_ref<void()> Pass);
  /// Goes on where Test holds, and returns the paths on which it does not.
  Flow split(const clang::Expr &Test);
  Flow split(const Term *Holds);
  void branch(const clang::Expr &Test, llvm::function_ref<void()> Then,
              llvm::function_ref<void()> Else);
  void merge(Flow &Into, Flow Other);
  /// Ends the life of the frame's locals from this one on.
  void leaveScope(size_t First, const clang::Stmt &End);

  // Expressions.cpp
  /// The address of an lvalue, and the value of anything else.
  Value evaluate(const clang::Expr *Node);
  Value evaluateAny(const clang::Expr &Node);
  Value valueOf(const clang::Expr *Node);
  Value evaluateCast(const clang::CastExpr &Cast);
  Value evaluateUnary(const clang::UnaryOperator &Unary);
  Value evaluateBinary(const clang::BinaryOperator &Binary);
  Value evaluateChoice(const clang::Expr &Node, const clang::Expr &Test,
                       llvm::function_ref<Value()> Then,
                       llvm::function_ref<Value()> Else);
  Value evaluateMember(const clang::MemberExpr &Member);
  Value evaluateOther(const clang::Expr &Node);
  Value compute(clang::BinaryOperatorKind Op, const Value &Left,
                clang::QualType LeftType, const Value &Right,
                clang::QualType Result);
  Value convert(const Value &Given, clang::QualType From, clang::QualType To);
  const Term *truthOf(const Value &Given);
  Value fieldOf(const Value &Object, const clang::FieldDecl &Field);
  std::optional<int64_t> baseOffset(const clang::CXXRecordDecl &Class,
                                    const clang::CXXBaseSpecifier &Base) const;

  // Initializers.cpp
  void initialize(const Value &Address, clang::QualType Type,
                  const clang::Expr *With);
  void initializeList(const Value &Address, const clang::InitListExpr &List);
  void initializeMembers(const clang::CXXConstructorDecl &Constructor);
  Value evaluateLambda(const clang::LambdaExpr &Lambda);
  void bindCaptures(const clang::CXXRecordDecl &Closure);
  Value evaluateNew(const clang::CXXNewExpr &New);
  Value literalText(const clang::StringLiteral &Literal);

  // Memory.cpp
  const Region &makeRegion(Region::Kind Is, Contents Held = {});
  Value temporary(clang::QualType Type);
  Value addressOf(const clang::VarDecl &Named);
  void defineGlobal(const clang::VarDecl &Variable, const Region &Place);
  bool isNeverChanged(const clang::VarDecl &Variable) const;
  /// Where a pointer leads, which for an unknown one is a new region.
  Value target(const Value &Pointer);
  Value unknown(clang::QualType Type);
  Value load(const Value &Address, clang::QualType Type);
  void store(const Value &Address, clang::QualType Type, Value Stored);
  /// For messages, gives a new symbol or allocation the name of its variable.
  void name(const Value &Held, const Value &Address);
  void copy(const Value &To, const Value &From, uint64_t Bytes);
  /// Notes it if the host touches memory that a transfer may still use.
  void access(const Value &Address, Misuse::Kind How);
  const HostText *textOf(const Value &Given);
  Value makeText(HostText Known) {
    return Value::of(Texts.emplace_back(std::move(Known)));
  }
  uint64_t sizeOf(clang::QualType Type) const;
  /// Whether its members are followed one by one. A library's class is one
  /// value.
  bool isAggregate(clang::QualType Type) const;

  // Calls.cpp
  Value evaluateCall(const clang::CallExpr &Node);
  void construct(const Value &Address, const clang::CXXConstructExpr &Node);
  Value call(Invocation &Call);
  bool mayEnter(const Invocation &Call) const;
  Value enter(const clang::FunctionDecl &Function, const Invocation *Call);
  /// It may do anything to what it can reach, unless it is a library's.
  Value callOpaque(const Invocation &Call);
  void runUnknownCode();
  /// The argument, also if it is passed by reference.
  Value argument(const Invocation &Call, size_t Index);
  /// What a result inherits from the strings that a call is given; may be null.
  const HostText *filesIn(const Invocation &Call);

  // Library.cpp. Each is empty if it does not know the function.
  std::optional<Value> callLibrary(const Invocation &Call);
  std::optional<Value> callVector(const Invocation &Call,
                                  clang::QualType Element);
  std::optional<Value> callSmartPointer(const Invocation &Call);
  std::optional<Value> makeSmartPointer(const Invocation &Call);
  std::optional<Value> callString(const Invocation &Call);
  Value allocate(const Term *Bytes, Contents::Rest Filled);
  void readFile(const Invocation &Call, const Value &Into, const Term *Bytes);

  // Api.cpp
  struct Request;
  Value callApi(const ApiCall &Api, const Invocation &Call);
  Value create(const Request &Asked);
  void createMemory(const Request &Asked, ApiObject &Made);
  void createProgram(const Request &Asked, ApiObject &Made);
  void enqueue(const Request &Asked, Value &Result);
  void query(const Request &Asked);
  void noteQuery(const Value &Name, const Value &Into,
                 std::optional<int64_t> Bytes);
  void noteOptions(const Request &Asked, ApiObject &Program);
  void wait(const Request &Asked);
  void fillResults(const Request &Asked);
  ApiObject &makeObject(llvm::StringRef Kind);
  /// The object behind a handle that a call is given; null if there is none.
  ApiObject *use(const Value &Handle, const clang::Expr *Written);
  void checkAlive(const ApiObject &Used, std::string Subject);
  void identify(ApiObject &Foreign, const clang::Expr &Written);
  void nameKernel(ApiObject &Kernel, const Value &Program, const Value &Name);
  void takeContents(const ApiObject *Buffer);

  // Launches.cpp
  void bind(const ApiObject *Kernel, std::optional<int64_t> Index,
            KernelArgument Given, clang::QualType Type);
  void setArgument(const ApiObject *Kernel, std::optional<int64_t> Index,
                   const Term *Bytes, const Value &Pointer,
                   const clang::Expr *Written);
  /// As opencl.hpp does, which takes the size from the type.
  void setArgument(const ApiObject *Kernel, std::optional<int64_t> Index,
                   const Invocation &Call, size_t Argument);
  void readRanges(HostLaunch &Made, std::optional<int64_t> Dimensions,
                  const Value &Offset, const Value &Global, const Value &Local);
  /// From three values of cl::NDRange.
  void readRanges(HostLaunch &Made, const Value &Offset, const Value &Global,
                  const Value &Local);
  void launch(HostLaunch Made);

  // Bindings.cpp
  /// The parts of opencl.hpp that stand for no one function of the API.
  Value callBindings(const Invocation &Call);
  Value makeList(llvm::ArrayRef<Value> Items);
  std::vector<Value> itemsOf(const Value &List);
  std::optional<Value> constructBinding(const Invocation &Call);
  void succeed(const Invocation &Call);
  void callFunctor(const Invocation &Call, const Value &Self);

  Frame &frame() { return Frames.back(); }
  Site site() const;
  /// Whether what happens now is noted. A fact about an object's state counts
  /// only if it is also certain to be reached in that state.
  bool isNoting() const { return Now && !Rehearsals; }
  bool isCertain() const { return isNoting() && !Doubts; }
  void note(Misuse::Kind Is, std::string Subject, const clang::Stmt *Cause);

  const HostFacts &Host;
  clang::ASTContext &Context;
  HostTrace &Trace;
  Terms &Numbers;
  Flow Now;
  std::deque<Frame> Frames;
  /// The expression that is being evaluated.
  const clang::Stmt *Current = nullptr;
  std::deque<Region> Regions;
  std::deque<HostText> Texts;
  llvm::DenseMap<const clang::VarDecl *, const Region *> Globals;
  llvm::DenseMap<const clang::Expr *, Value> Literals;
  /// Symbols for the foreign regions and objects that are compared with null.
  llvm::DenseMap<const void *, const Term *> Addresses;
  llvm::DenseSet<const clang::FunctionDecl *> Entered;
  /// The programs that have been built, and those whose source is not as
  /// written.
  llvm::DenseSet<const ApiObject *> Built, Edited;
  /// No other file can call a function of this one, or so reach its statics.
  bool IsClosed = true;
  unsigned Commands = 0;

  /// Steps that one run may take.
  static constexpr int64_t Budget = 2'000'000;
  int64_t StepsLeft = 0;
  unsigned Depth = 0, LoopDepth = 0;
  /// Passes through a loop that only serve to learn what it changes.
  unsigned Rehearsals = 0;
  /// Single passes through a loop, and undecided tests within those. Such a
  /// test may well pass only in later rounds, when the state is another.
  unsigned SinglePasses = 0, Doubts = 0;
};

/// The expression that Node only stands for; null if it is more.
const clang::Expr *operandOf(const clang::Expr &Node);

/// Such as "'host'", or Otherwise if Variable is null.
std::string quoted(const clang::ValueDecl *Variable, llvm::StringRef Otherwise);

} // namespace clcheck

#endif

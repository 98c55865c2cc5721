#include "Analysis/Host/Execution/Interpreter.h"
#include "Analysis/Host/Strings.h"
#include "Analysis/Source/SourceFacts.h"

using namespace clang;

namespace clcheck {

/// A call of the API. What a method is called on counts as its first argument,
/// so that most have the positions that they have in C.
struct Interpreter::Request {
  const ApiCall &Api;
  SmallVector<const Expr *, 12> Written;
  SmallVector<Value, 12> Values;

  size_t indexOf(const Expr *Given) const {
    return llvm::find(Written, Given) - Written.begin();
  }
  Value operator[](size_t Index) const {
    return Index < Values.size() ? Values[Index] : Value();
  }
  Value of(const Expr *Given) const { return (*this)[indexOf(Given)]; }
  ApiObject *handle(StringRef Kind) const {
    return of(Api.handle(Kind)).Object;
  }
  /// For a parameter of the type void *, const or not.
  const Expr *memory() const {
    for (auto [Given, Type] : llvm::zip(Api.Arguments, Api.Parameters))
      if (Type->isVoidPointerType())
        return Given;
    return nullptr;
  }
};

ApiObject &Interpreter::makeObject(StringRef Kind) {
  ApiObject &Made = Trace.Objects.emplace_back(ApiObject{Kind, site()});
  Now->change(Made).IsEscaped = false;
  return Made;
}

/// A size in scalars may be of anything.
static QualType measuredRecord(const Expr *Size, const HostFunction *In,
                               const HostFacts &Host) {
  SmallVector<QualType> Measured;
  if (const auto *Product =
          dyn_cast_or_null<BinaryOperator>(Host.originOf(Size, In));
      Product && Product->getOpcode() == BO_Mul)
    forEachStmt(*Product, [&](const Stmt &Node) {
      if (const auto *Sizeof = dyn_cast<UnaryExprOrTypeTraitExpr>(&Node))
        Measured.push_back(Sizeof->getTypeOfArgument());
    });
  return Measured.size() == 1 && Measured[0]->isRecordType() ? Measured[0]
                                                             : QualType();
}

/// Bytes may stand for anything.
static QualType elementOf(QualType Pointee, const ASTContext &Context) {
  if (Pointee.isNull())
    return {};
  QualType Element = Context.getBaseElementType(Pointee);
  return Element->isVoidType() || Element->isCharType() ? QualType() : Element;
}

/// A global or a field that one call in the file sets holds what that call
/// made, though nothing is known of its state.
void Interpreter::identify(ApiObject &Foreign, const Expr &Written) {
  const ApiCall *Create =
      frame().Source ? Host.creatorOf(&Written, frame().Source) : nullptr;
  if (!Create || Foreign.Made.Node)
    return;
  if (Create->Name == "clCreateKernel") {
    Foreign.Made = {Create->Node};
    if (auto Name = clcheck::textOf(Create->argument(1), Create->In, Host))
      Foreign.Kernels = Host.Kernels->find({}, Name->Text);
  } else if (const Expr *Flags = Create->typed("cl_mem_flags");
             Flags && Create->Name == "clCreateBuffer") {
    Foreign.Made = {Create->Node};
    Foreign.Flags = Host.constantOf(Flags, Create->In).value_or(0);
    size_t Index =
        llvm::find(Create->Arguments, Flags) - Create->Arguments.begin();
    if (std::optional<int64_t> Bytes =
            Host.constantOf(Create->argument(Index + 1), Create->In))
      Foreign.Bytes = Numbers.integer(*Bytes);
    QualType Passed = bare(Create->argument(Index + 2))->getType();
    Foreign.Element = elementOf(
        Passed->isArrayType() ? Passed : Passed->getPointeeType(), Context);
    if (Foreign.Element.isNull())
      Foreign.Element =
          measuredRecord(Create->argument(Index + 1), Create->In, Host);
  }
}

void Interpreter::checkAlive(const ApiObject &Used, std::string Subject) {
  const ObjectState &Known = (*Now)[Used];
  if (!Known.Release || Known.IsEscaped)
    return;
  note(Misuse::Kind::Released, std::move(Subject), Known.Release);
  // Once is enough.
  if (isCertain())
    Now->escape(Used);
}

ApiObject *Interpreter::use(const Value &Handle, const Expr *Written) {
  if (!Handle.Object)
    return nullptr;
  if (Handle.Object->IsForeign && Written)
    identify(*Handle.Object, *Written);
  checkAlive(*Handle.Object, quoted(variableIn(Written), "a handle"));
  return Handle.Object;
}

void Interpreter::takeContents(const ApiObject *Buffer) {
  if (Buffer && (*Now)[*Buffer].IsUnwritten)
    note(Misuse::Kind::Unwritten, Buffer->IsImage ? "an image" : "a buffer",
         Buffer->Made.Node);
}

void Interpreter::createMemory(const Request &Asked, ApiObject &Made) {
  const ApiCall &Api = Asked.Api;
  size_t Flags = Asked.indexOf(Api.typed("cl_mem_flags"));
  Made.Flags = Asked[Flags].integer().value_or(0);
  Made.IsImage = Api.startsWith("clCreateImage");
  Value Memory = Asked.of(Asked.memory());
  Made.Element = elementOf(Memory.Pointee, Context);
  bool IsOwn = Api.Name == "clCreateBuffer";
  if (Api.startsWith("clCreateBuffer") && Flags + 1 < Asked.Values.size()) {
    Made.Bytes = Asked[Flags + 1].Number;
    if (Made.Element.isNull())
      Made.Element =
          measuredRecord(Asked.Written[Flags + 1], frame().Source, Host);
  } else if (Api.Name == "clCreateBuffer") {
    // opencl.hpp takes two iterators, and whether the buffer is read-only.
    size_t Begin = !handleKindOf(Api.Parameters[0]).empty();
    Memory = Asked[Begin];
    Made.Element = elementOf(Memory.Pointee, Context);
    Made.Flags = (Asked[Begin + 2].integer() == 1 ? MemReadOnly : 0) |
                 MemCopyHostPointer;
    if (Memory.Place && Memory.Offset == 0 &&
        Asked[Begin + 1].Place == Memory.Place && Asked[Begin + 1].IsEnd)
      Made.Bytes = (*Now)[*Memory.Place].Bytes;
    IsOwn = false;
  } else if (Api.Name == "clCreateImage2D" || Api.Name == "clCreateImage3D") {
    Made.Width = Asked[Flags + 2].Number;
    Made.Height = Asked[Flags + 3].Number;
    IsOwn = true;
  } else if (Api.Name == "clCreateImage") {
    // In cl_image_desc, these follow the type, each in the room of a size_t.
    QualType Size = Context.getSizeType();
    auto Stride = int64_t(sizeOf(Size));
    Made.Width = load(Asked[3].plus(Stride), Size).Number;
    Made.Height = load(Asked[3].plus(2 * Stride), Size).Number;
    // It may name a buffer, which the image is then a view of.
    IsOwn = Asked[3].Place &&
            llvm::none_of((*Now)[*Asked[3].Place].Cells, [](const auto &Entry) {
              return Entry.second.Held.Object;
            });
    if (Asked[3].Place)
      Now->escapeContents(*Asked[3].Place);
  }
  if (Made.Flags & MemCopyHostPointer)
    access(Memory, Misuse::Kind::ReadInTransfer);
  else
    Now->escape(Memory);
  Now->change(Made).IsUnwritten = IsOwn && Memory.isNull();
  // The parent of a sub-buffer.
  Now->escape(Asked.of(Api.handle("mem")));
}

void Interpreter::createProgram(const Request &Asked, ApiObject &Made) {
  const ApiCall &Api = Asked.Api;
  SmallVector<Value> Strings;
  if (Api.IsCpp) {
    size_t Index = Api.handle("context") != nullptr;
    Strings = {Asked[Index]};
    if (Asked[Index + 1].integer() == 1)
      Made.Source.Options = "";
  } else if (std::optional<int64_t> Count = Asked[1].integer();
             Count > 0 && Count < 256) {
    auto Stride = int64_t(sizeOf(Context.VoidPtrTy));
    for (int64_t Index = 0; Index < *Count; ++Index) {
      Value Text = load(Asked[2].plus(Index * Stride), Context.VoidPtrTy);
      Strings.push_back(Text);
      if (Text.Place && (*Now)[*Text.Place].Unterminated &&
          (Asked[3].isNull() ||
           load(Asked[3].plus(Index * Stride), Context.getSizeType()).isNull()))
        note(Misuse::Kind::Unterminated,
             quoted(Text.Place->Variable, "the source"),
             (*Now)[*Text.Place].Unterminated);
    }
  }
  if (!Strings.empty())
    Made.Source.Text = "";
  for (const Value &Next : Strings) {
    const HostText *Known = textOf(Next);
    if (Known && Known->Whole && Made.Source.Text)
      *Made.Source.Text += *Known->Whole;
    else
      Made.Source.Text.reset();
    if (Known)
      llvm::append_range(Made.Source.Files, Known->Files);
    if (Known && Known->IsEdited)
      Edited.insert(&Made);
  }
}

void Interpreter::nameKernel(ApiObject &Kernel, const Value &Program,
                             const Value &Name) {
  if (Program.Object)
    Kernel.Source = Program.Object->Source;
  const HostText *Known = textOf(Name);
  if (!Known || !Known->Whole || Edited.contains(Program.Object))
    return;
  Kernel.Kernels = Host.Kernels->find(Kernel.Source, *Known->Whole);
  if (isNoting() && Kernel.Kernels.empty())
    Trace.UnknownKernels.push_back({site(), *Known->Whole, Kernel.Source});
}

Value Interpreter::create(const Request &Asked) {
  const ApiCall &Api = Asked.Api;
  ApiObject &Made = makeObject(handleKindOf(Api.Node->getType()));
  if (Made.Kind == "mem")
    createMemory(Asked, Made);
  else if (Api.Name == "clCreateProgramWithSource")
    createProgram(Asked, Made);
  else if (Api.Name == "clCreateKernel")
    nameKernel(Made, Asked[0], Asked[1]);
  return Value::of(Made);
}

void Interpreter::wait(const Request &Asked) {
  // A queue is taken to run in order, so an event covers the earlier commands.
  // One that is not known may be the last.
  unsigned Last = Commands;
  const ApiCall &Api = Asked.Api;
  if (Api.Name == "clWaitForEvents" &&
      (Api.Object || Asked[0].integer() == 1)) {
    Value Event = Api.Object ? Asked[0] : load(Asked[1], Context.VoidPtrTy);
    if (Event.Object && Event.Object->Command)
      Last = Event.Object->Command;
  }
  llvm::erase_if(Now->Transfers,
                 [&](const Transfer &Open) { return Open.Command <= Last; });
}

void Interpreter::enqueue(const Request &Asked, Value &Result) {
  const ApiCall &Api = Asked.Api;
  ++Commands;
  if (Api.Name == "clEnqueueNDRangeKernel" || Api.Name == "clEnqueueTask") {
    HostLaunch Made{site(), Asked.handle("kernel")};
    if (Api.Name == "clEnqueueTask")
      Made.Global = Made.Local = {Numbers.integer(1)};
    else if (Api.IsCpp)
      readRanges(Made, Asked[2], Asked[3], Asked[4]);
    else
      readRanges(Made, Asked[2].integer(), Asked[3], Asked[4], Asked[5]);
    return launch(std::move(Made));
  }
  bool Reads = Api.startsWith("clEnqueueRead");
  bool Writes = Api.startsWith("clEnqueueWrite");
  Value Memory = Asked.of(Asked.memory());
  if (Reads)
    takeContents(Asked[1].Object);
  for (auto [Index, Given] : llvm::enumerate(Asked.Values)) {
    bool IsSource = Index == 1 && (Reads || Api.startsWith("clEnqueueCopy"));
    if (!Given.Object || Given.Object->Kind != "mem" || IsSource ||
        (*Now)[*Given.Object].IsEscaped)
      continue;
    ObjectState &Target = Now->change(*Given.Object);
    Target.IsUnwritten = false;
    Target.Filled = Api.Name == "clEnqueueWriteBuffer"
                        ? Upload{Api.Node, elementOf(Memory.Pointee, Context)}
                        : Upload();
  }
  if (Api.startsWith("clEnqueueMap"))
    Result = Memory =
        allocate(Api.Name == "clEnqueueMapBuffer" ? Asked[5].Number : nullptr,
                 Contents::Rest::Unknown);
  else if (Reads)
    Now->clobber(Memory);
  else if (!Writes && !Api.startsWith("clEnqueueFill") &&
           !Api.startsWith("clEnqueueUnmap") &&
           !Api.startsWith("clEnqueueCopy") &&
           !Api.startsWith("clEnqueueBarrier") &&
           !Api.startsWith("clEnqueueMarker"))
    for (const Value &Given : Asked.Values)
      if (Given.Place)
        Now->escape(Given);
  const Expr *Blocks = Api.typed("cl_bool");
  if (Blocks && !Asked.of(Blocks).isNull())
    return wait(Asked);
  if (!Blocks || !Memory.Place || Api.startsWith("clEnqueueSVM"))
    return;
  const Term *Bytes = Result.Place ? (*Now)[*Result.Place].Bytes : nullptr;
  if (Api.Name == "clEnqueueReadBuffer" || Api.Name == "clEnqueueWriteBuffer")
    Bytes = Asked[4].Number;
  // Where a rectangle begins is not followed.
  if (StringRef(Api.Name).ends_with("Rect"))
    Memory.Offset.reset();
  Now->Transfers.push_back(
      {Api.Node, Memory, Bytes, !Writes, Asked[0].Object, Commands});
}

void Interpreter::query(const Request &Asked) {
  // In C, the name, size and pointer come before the pointer to the size.
  size_t Count = Asked.Values.size();
  if (Count < 5 || Asked.Api.IsCpp)
    return;
  size_t Name = Asked.Api.Name == "clGetKernelSubGroupInfo" ? 2 : Count - 4;
  noteQuery(Asked[Name], Asked[Count - 2], Asked[Count - 3].integer());
}

void Interpreter::noteQuery(const Value &Name, const Value &Into,
                            std::optional<int64_t> Bytes) {
  if (!isNoting() || !Name.integer() || !Into.Place || Into.Pointee.isNull())
    return;
  bool IsZeroed =
      Into.Pointee->isScalarType() && load(Into, Into.Pointee).isNull();
  Trace.Queries.push_back(
      {site(), *Name.integer(), Into.Pointee, Bytes, IsZeroed});
}

/// Stores what a call that succeeds gives back through its pointers.
void Interpreter::fillResults(const Request &Asked) {
  const ApiCall &Api = Asked.Api;
  for (auto [Given, Type] : llvm::zip(Api.Arguments, Api.Parameters)) {
    Value Pointer = Asked.of(Given);
    if (!Type->isPointerType() || !handleKindOf(Type).empty() || !Pointer.Place)
      continue;
    QualType Pointee = Type->getPointeeType();
    if (Given == Api.statusPointer() && !Pointee.isConstQualified()) {
      store(Pointer, Pointee, Value::of(Numbers.integer(0)));
    } else if (Pointee.isConstQualified() ||
               Api.Name == "clCreateProgramWithSource" ||
               (Pointee->isVoidType() && !Api.startsWith("clGet"))) {
      continue;
    } else if (handleKindOf(Pointee) == "event" &&
               Api.startsWith("clEnqueue")) {
      ApiObject &Event = makeObject("event");
      Event.Command = Commands;
      store(Pointer, Pointee, Value::of(Event));
    } else {
      const Expr *One = addressed(Given);
      Now->clobber(Pointer, One && !isa<ArraySubscriptExpr>(One)
                                ? std::optional(sizeOf(One->getType()))
                                : std::nullopt);
    }
  }
}

Value Interpreter::callApi(const ApiCall &Api, const Invocation &Call) {
  Request Asked{Api};
  if (Api.Object) {
    QualType Type = Api.Object->getType();
    Asked.Written = {Api.Object};
    Asked.Values = {
        load(Call.This, Type->isPointerType() ? Type->getPointeeType() : Type)};
  }
  for (auto [Index, Given] : llvm::enumerate(Call.Arguments)) {
    Asked.Written.push_back(Given);
    Asked.Values.push_back(argument(Call, Index));
  }
  bool Releases = Api.startsWith("clRelease");
  for (auto [Index, Given, Written] :
       llvm::enumerate(Asked.Values, Asked.Written)) {
    // Lists of one handle, which is how most events are waited for.
    QualType Type = Written->getType();
    bool IsList =
        Index && Asked[Index - 1].integer() == 1 && Type->isPointerType() &&
        Type->getPointeeType().isConstQualified() &&
        handleKindOf(Type->getPointeeType()) == "event" && Given.Place;
    Value Handle = IsList ? load(Given, Type->getPointeeType()) : Given;
    use(Handle, IsList ? addressed(Written) : Written);
    // Clean-up code releases whatever there may be. A null platform stands for
    // the default one, and a null buffer is a valid argument.
    StringRef Kind = handleKindOf(IsList ? Type->getPointeeType() : Type);
    if (Handle.isNull() && Handle.Source && !Releases && !Kind.empty() &&
        !Kind.ends_with("_id") && (Api.Name != "clSetKernelArg" || Index == 0))
      note(Misuse::Kind::NullHandle, quoted(Handle.Source, ""), nullptr);
  }

  QualType Returns = Call.Node.getType();
  Value Result =
      Returns->isSpecificBuiltinType(BuiltinType::Int) &&
              !(Api.IsCpp && Api.startsWith("clGet") && Api.statusPointer())
          ? Value::of(Numbers.integer(0))
          : unknown(Returns);
  ApiObject *First = Asked[0].Object;
  if (Api.creates() && !handleKindOf(Returns).empty()) {
    Result = create(Asked);
  } else if (Api.Name == "clSetKernelArg") {
    if (Asked.Values.size() == 4)
      setArgument(First, Asked[1].integer(), Asked[2].Number, Asked[3],
                  addressed(Asked.Written[3]));
    else
      setArgument(First, Asked[1].integer(), Call, 1);
  } else if (Api.startsWith("clEnqueue")) {
    enqueue(Asked, Result);
  } else if (Api.Name == "clBuildProgram" && First) {
    noteOptions(Asked, *First);
  } else if (First && (Releases || Api.startsWith("clRetain")) &&
             !(*Now)[*First].IsEscaped) {
    // References are not counted, so one that is retained is never released.
    ObjectState &Known = Now->change(*First);
    Known.IsRetained |= !Releases;
    if (!Known.IsRetained)
      Known.Release = Api.Node;
  } else if (Api.startsWith("clGet")) {
    query(Asked);
  } else if (!Releases && !Api.startsWith("clRetain") &&
             !llvm::is_contained({"clFinish", "clFlush", "clWaitForEvents"},
                                 Api.Name)) {
    for (const Value &Given : Asked.Values)
      Now->escape(Given);
    if (StringRef(Api.Name).ends_with("Callback"))
      runUnknownCode();
  }
  // Polling and callbacks are ways to wait, and drivers finish a queue that is
  // released.
  if (llvm::is_contained({"clFinish", "clWaitForEvents", "clGetEventInfo",
                          "clSetEventCallback", "clReleaseCommandQueue"},
                         Api.Name))
    wait(Asked);
  fillResults(Asked);
  return Result;
}

void Interpreter::noteOptions(const Request &Asked, ApiObject &Program) {
  Value Given = Asked.of(Asked.Api.buildOptions());
  const HostText *Known = textOf(Given);
  std::optional<std::string> Options = Known ? Known->Whole : std::nullopt;
  if (Given.isNull())
    Options = "";
  // The options are not part of the state, so all builds must agree on them.
  if (!Built.insert(&Program).second && Options != Program.Source.Options)
    Options.reset();
  Program.Source.Options = std::move(Options);
}

} // namespace clcheck

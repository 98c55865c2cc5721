#include "Analysis/Host/Execution/Interpreter.h"

using namespace clang;

namespace clcheck {

/// A small class of opencl.hpp, such as NDRange, is a list of its parts.
Value Interpreter::makeList(ArrayRef<Value> Items) {
  Region &Place = Regions.emplace_back(Region{Region::Kind::Heap});
  Place.Fixed.emplace();
  for (auto [Index, Next] : llvm::enumerate(Items))
    Place.Fixed->Cells[int64_t(Index)] = {Next, 1};
  return Value::startOf(Place);
}

std::vector<Value> Interpreter::itemsOf(const Value &List) {
  std::vector<Value> Items;
  if (List.Place && List.Place->Fixed)
    for (const auto &[Index, Next] : List.Place->Fixed->Cells)
      Items.push_back(Next.Held);
  return Items;
}

static bool isClass(QualType Type, StringRef Name) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() && Class->getName() == Name;
}

void Interpreter::callFunctor(const Invocation &Call, const Value &Self) {
  ApiObject *Kernel = use(Self, nullptr);
  // The old bindings fill the rest of 32 parameters with a type of their own.
  for (size_t Index = 1; Index < Call.writtenCount(); ++Index)
    setArgument(Kernel, int64_t(Index - 1), Call, Index);
  ++Commands;
  HostLaunch Made{site(), Kernel};
  if (std::vector<Value> Ranges = itemsOf(argument(Call, 0));
      Ranges.size() == 3)
    readRanges(Made, Ranges[0], Ranges[1], Ranges[2]);
  launch(std::move(Made));
}

std::optional<Value> Interpreter::constructBinding(const Invocation &Call) {
  StringRef Class = Call.className();
  Value Null = Value::of(Numbers.integer(0));
  std::vector<Value> Given;
  Given.reserve(Call.writtenCount());
  for (size_t Index = 0; Index < Call.writtenCount(); ++Index)
    Given.push_back(argument(Call, Index));
  if (cast<CXXConstructorDecl>(Call.Callee)->isCopyOrMoveConstructor())
    return Given[0];
  if (Given.empty() &&
      (Class == "NDRange" || !handleKindOf(Call.Node.getType()).empty()))
    return Null;
  if (Class == "NDRange" && Call.Arguments[0]->getType()->isIntegerType())
    return makeList(Given);
  if (Class == "EnqueueArgs") {
    // The ranges are global; global and local; or offset, global and local.
    std::vector<Value> Ranges;
    for (auto [Next, Written] : llvm::zip(Given, Call.Arguments))
      if (isClass(Written->getType(), "NDRange"))
        Ranges.push_back(Next);
    if (Ranges.size() == 1)
      Ranges.push_back(Null);
    if (Ranges.size() == 2)
      Ranges.insert(Ranges.begin(), Null);
    return makeList(Ranges);
  }
  if ((Class == "KernelFunctor" || Class == "make_kernel") && !Given.empty()) {
    if (handleKindOf(Call.Arguments[0]->getType()) == "kernel")
      return Given[0];
    ApiObject &Kernel = makeObject("kernel");
    nameKernel(Kernel, Given[0], argument(Call, 1));
    succeed(Call);
    return Value::of(Kernel);
  }
  if ((Class == "Image2D" || Class == "Image3D") && Given.size() >= 5 &&
      Call.Arguments[3]->getType()->isIntegerType()) {
    ApiObject &Image = makeObject("mem");
    Image.IsImage = true;
    Image.Flags = Given[1].integer().value_or(0);
    Image.Width = Given[3].Number;
    Image.Height = Given[4].Number;
    Now->change(Image).IsUnwritten =
        argument(Call, Call.Values.size() - 2).isNull();
    succeed(Call);
    return Value::of(Image);
  }
  return std::nullopt;
}

/// Stores CL_SUCCESS through the last argument, if that is for the status.
void Interpreter::succeed(const Invocation &Call) {
  if (!Call.Values.empty() && Call.Values.back().Place &&
      Context.hasSameType(Call.Arguments.back()->getType(),
                          Context.getPointerType(Context.IntTy)))
    store(Call.Values.back(), Context.IntTy, Value::of(Numbers.integer(0)));
}

Value Interpreter::callBindings(const Invocation &Call) {
  if (Call.constructs())
    if (std::optional<Value> Made = constructBinding(Call))
      return *Made;
  StringRef Name = Call.name();
  QualType Type = Call.Object ? Call.Object->getType() : QualType();
  if (Call.Object && Type->isPointerType())
    Type = Type->getPointeeType();
  Value Self = Call.Object ? load(Call.This, Type) : Value();
  OverloadedOperatorKind Operator = Call.Callee->getOverloadedOperator();
  if (Call.Object && Operator == OO_Equal &&
      Call.Arguments[0]->getType()->isRecordType()) {
    store(Call.This, Type, argument(Call, 0));
    return Call.This;
  }
  if (Call.Object && Operator == OO_Call && !Call.Arguments.empty() &&
      isClass(Call.Arguments[0]->getType(), "EnqueueArgs")) {
    callFunctor(Call, Self);
    return unknown(Call.Node.getType());
  }
  // The handle of the C API lies where its wrapper does.
  if (Call.Object && Call.Arguments.empty() &&
      (Operator == OO_Call || Name == "get")) {
    // The wrapper holds a reference of its own.
    if (Self.Object && !(*Now)[*Self.Object].IsEscaped)
      Now->change(*Self.Object).IsRetained = true;
    return Call.Node.isGLValue() ? Call.This : Self;
  }
  if ((Name == "Local" || Name == "__local") && Call.Values.size() == 1)
    return makeList({argument(Call, 0)});
  if (Call.Object && Name.starts_with("get") && Name.ends_with("Info")) {
    size_t Count = Call.Values.size();
    if (Count >= 2 && Call.Arguments[Count - 2]->getType()->isIntegerType() &&
        Call.Values.back().Place && !Call.Values.back().Pointee.isNull()) {
      const Value &Into = Call.Values.back();
      noteQuery(argument(Call, Count - 2), Into, int64_t(sizeOf(Into.Pointee)));
    }
    for (auto [Given, Written] : llvm::zip(Call.Values, Call.Arguments))
      if (Written->getType()->isPointerType())
        Now->clobber(Given);
    return unknown(Call.Node.getType());
  }
  if (Name == "copy" && !Call.Object && Call.Values.size() >= 3) {
    // It blocks. The buffer comes last if it is the target.
    Now->Transfers.clear();
    size_t Last = Call.Values.size() - 1;
    bool Uploads = handleKindOf(Call.Arguments[Last]->getType()) == "mem";
    ApiObject *Buffer = use(argument(Call, Uploads ? Last : Last - 2), nullptr);
    Value Begin = argument(Call, Uploads ? Last - 2 : Last - 1);
    if (!Uploads) {
      takeContents(Buffer);
      Now->clobber(Begin);
    } else if (Buffer && !(*Now)[*Buffer].IsEscaped) {
      Now->change(*Buffer).IsUnwritten = false;
      Now->change(*Buffer).Filled = {&Call.Node, Begin.Pointee};
    }
    return Value::of(Numbers.integer(0));
  }
  // Projects add their own functions to the namespace, and any may wait.
  if (!Call.constructs())
    Now->Transfers.clear();
  return callOpaque(Call);
}

} // namespace clcheck

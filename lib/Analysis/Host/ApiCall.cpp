#include "Analysis/Host/ApiCall.h"
#include "Core/ApiNames.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace clcheck {

bool isInBindings(const Decl &Declared) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *Around = Declared.getDeclContext(); Around;
       Around = Around->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Around))
      Outermost = Space;
  return Outermost && Outermost->getName() == "cl";
}

static StringRef classOf(QualType Type) {
  const CXXRecordDecl *Class = Type.getNonReferenceType()->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() && isInBindings(*Class)
             ? Class->getName()
             : "";
}

StringRef handleKindOf(QualType Type) {
  if (Type.isNull())
    return "";
  Type = Type.getNonReferenceType();
  if (const RecordDecl *Opaque = Type->isPointerType()
                                     ? Type->getPointeeType()->getAsRecordDecl()
                                     : nullptr)
    if (StringRef Name = Opaque->getIdentifier() ? Opaque->getName() : "";
        Name.consume_front("_cl_") && !Opaque->getDefinition())
      return Name;
  return llvm::StringSwitch<StringRef>(classOf(Type))
      .Cases({"Buffer", "BufferGL", "Memory", "Pipe"}, "mem")
      .StartsWith("Image1", "mem")
      .StartsWith("Image2", "mem")
      .StartsWith("Image3", "mem")
      .Case("Image", "mem")
      .Case("CommandQueue", "command_queue")
      .Case("Context", "context")
      .Case("Device", "device_id")
      .Case("Event", "event")
      .Case("Kernel", "kernel")
      .Case("Platform", "platform_id")
      .Case("Program", "program")
      .Case("Sampler", "sampler")
      .Default("");
}

static bool isText(QualType Type) {
  std::string Name = Type.getCanonicalType().getAsString();
  return (StringRef(Name).contains("basic_string") ||
          StringRef(Name).contains("const char *")) &&
         !StringRef(Name).contains("unsigned char");
}

static StringRef nameOfConstructor(const CXXConstructorDecl &Called) {
  if (Called.isCopyOrMoveConstructor() || Called.getNumParams() == 0)
    return "";
  StringRef Class = Called.getParent()->getName();
  // This one wraps a handle of the C API.
  if (QualType First = Called.getParamDecl(0)->getType().getNonReferenceType();
      First->isPointerType() && !handleKindOf(First).empty())
    return "";
  if (Class == "Program")
    return llvm::any_of(
               Called.parameters(),
               [](const ParmVarDecl *Next) { return isText(Next->getType()); })
               ? "clCreateProgramWithSource"
               : "clCreateProgramWithBinary";
  return llvm::StringSwitch<StringRef>(Class)
      .Case("Buffer", "clCreateBuffer")
      .Case("CommandQueue", "clCreateCommandQueue")
      .Case("Kernel", "clCreateKernel")
      .Default("");
}

static std::string nameOfMethod(const CXXMethodDecl &Called) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Called))
    return nameOfConstructor(*Constructor).str();
  if (!Called.getIdentifier())
    return "";
  StringRef Method = Called.getName();
  StringRef Class = Called.getParent()->getName();
  if (Class == "CommandQueue" && !Method.starts_with("get"))
    return (Twine("cl") + Twine(llvm::toUpper(Method.front())) +
            Method.drop_front())
        .str();
  return llvm::StringSwitch<const char *>((Class + "::" + Method).str())
      .Case("Platform::get", "clGetPlatformIDs")
      .Case("Platform::getDevices", "clGetDeviceIDs")
      .Case("Program::build", "clBuildProgram")
      .Case("Program::getBuildInfo", "clGetProgramBuildInfo")
      .Case("Kernel::setArg", "clSetKernelArg")
      .Cases({"Event::wait", "Event::waitForEvents"}, "clWaitForEvents")
      .Case("Event::getInfo", "clGetEventInfo")
      .Case("Event::getProfilingInfo", "clGetEventProfilingInfo")
      .Default("");
}

std::optional<ApiCall> ApiCall::recognize(const Expr &Node) {
  ApiCall Call{&Node};
  const Decl *Callee = nullptr;
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&Node)) {
    Callee = Made->getConstructor();
    Call.Arguments.assign(Made->arg_begin(), Made->arg_end());
  } else if (const auto *Plain = dyn_cast<CallExpr>(&Node)) {
    Callee = Plain->getCalleeDecl();
    Call.Arguments.assign(Plain->arg_begin(), Plain->arg_end());
  }
  const auto *Named = dyn_cast_or_null<ValueDecl>(Callee);
  if (!Named)
    return std::nullopt;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Named)) {
    if (isInBindings(*Method))
      Call.Name = nameOfMethod(*Method);
    if (Call.Name.empty())
      return std::nullopt;
    Call.IsCpp = true;
    Call.Spelling = ("cl::" + Method->getParent()->getName()).str();
    if (Method->getIdentifier())
      Call.Spelling += "::" + Method->getName().str();
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Node))
      Call.Object = Member->getImplicitObjectArgument();
  } else {
    // A pointer of that name is how applications load the API themselves.
    const auto *Function = dyn_cast<FunctionDecl>(Named);
    if (!Named->getIdentifier() || !isApiFunction(Named->getName()) ||
        (Function && !Function->isExternC()))
      return std::nullopt;
    Call.Spelling = Call.Name = Named->getName();
  }
  const auto *Type =
      dyn_cast_or_null<FunctionProtoType>(Named->getFunctionType());
  if (!Type || Type->getNumParams() != Call.Arguments.size())
    return std::nullopt;
  Call.Parameters.assign(Type->param_type_begin(), Type->param_type_end());
  return Call;
}

const Expr *ApiCall::handle(StringRef Kind) const {
  if (Object && handleKindOf(Object->IgnoreParenImpCasts()->getType()) == Kind)
    return Object;
  for (auto [Given, Type] : llvm::zip(Arguments, Parameters))
    if (handleKindOf(Type) == Kind)
      return Given;
  return nullptr;
}

const Expr *ApiCall::typed(StringRef Typedef) const {
  for (auto [Given, Type] : llvm::zip(Arguments, Parameters))
    if (const auto *Alias = Type->getAs<TypedefType>();
        Alias && Alias->getDecl()->getName() == Typedef)
      return Given;
  return nullptr;
}

const Expr *ApiCall::buildOptions() const {
  for (auto [Given, Type] : llvm::zip(Arguments, Parameters))
    if ((Type->isPointerType() && Type->getPointeeType()->isCharType()) ||
        StringRef(Type.getAsString()).ends_with("string &"))
      return Given;
  return nullptr;
}

const Expr *ApiCall::statusPointer() const {
  return !Parameters.empty() && Parameters.back()->isPointerType() &&
                 Parameters.back()->getPointeeType()->isSpecificBuiltinType(
                     BuiltinType::Int)
             ? Arguments.back()
             : nullptr;
}

} // namespace clcheck

#include "Frontend/Advice.h"
#include "Frontend/DiagnosticArguments.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace clcheck {

/// What OpenCL calls a name from CUDA, or empty.
static StringRef translateCuda(StringRef Name) {
  return llvm::StringSwitch<StringRef>(Name)
      .Case("__syncthreads",
            "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)")
      .Case("__syncwarp", "sub_group_barrier(CLK_LOCAL_MEM_FENCE)")
      .StartsWith("__threadfence", "mem_fence(CLK_GLOBAL_MEM_FENCE)")
      .Case("threadIdx", "get_local_id(0), (1) and (2)")
      .Case("blockIdx", "get_group_id(0), (1) and (2)")
      .Case("blockDim", "get_local_size(0), (1) and (2)")
      .Case("gridDim", "get_num_groups(0), (1) and (2)")
      .Case("warpSize", "get_sub_group_size()")
      .Case("__global__", "__kernel")
      .Case("__shared__", "__local")
      .Case("__constant__", "__constant")
      .Cases({"__device__", "__host__", "__forceinline__"}, "a plain function")
      .Case("atomicAdd", "atomic_add")
      .Case("atomicSub", "atomic_sub")
      .Case("atomicMin", "atomic_min")
      .Case("atomicMax", "atomic_max")
      .Case("atomicAnd", "atomic_and")
      .Case("atomicOr", "atomic_or")
      .Case("atomicXor", "atomic_xor")
      .Case("atomicExch", "atomic_xchg")
      .Case("atomicCAS", "atomic_cmpxchg")
      .Cases({"__mul24", "__umul24"}, "mul24")
      .Case("__popc", "popcount")
      .Case("__clz", "clz")
      .Default("");
}

std::string adviceOnName(StringRef Name) {
  if (StringRef Translated = translateCuda(Name); !Translated.empty())
    return llvm::formatv("'{0}' is CUDA; OpenCL has {1}", Name, Translated);
  SmallVector<StringRef, 3> Parts;
  if (llvm::Regex("^make_(u?(char|short|int|long)[234]|(float|double)[234])$")
          .match(Name, &Parts))
    return llvm::formatv("'{0}' is CUDA; write '({1})(...)'", Name, Parts[1]);
  if (llvm::Regex("^(r?sqrt|cbrt|a?(sin|cos|tan)h?|atan2|exp(2|10)?|log(2|10)?|"
                  "pow|fabs|fm(in|ax|od|a)|floor|ceil|round|trunc|hypot)f$")
          .match(Name))
    return llvm::formatv("write '{0}', which takes float as well",
                         Name.drop_back());
  return "";
}

static std::string adviseOnCall(StringRef Name, StringRef Call) {
  if (Name.consume_front("atomic_") &&
      llvm::is_contained({"add", "sub", "inc", "dec", "min", "max", "and", "or",
                          "xor", "xchg", "cmpxchg"},
                         Name))
    return llvm::formatv(
        "'atomic_{0}' takes a __global or __local int or uint; for 64 bits "
        "write 'atom_{0}' and enable cl_khr_int64_{1}_atomics, and for float "
        "loop on 'atomic_cmpxchg'",
        Name,
        llvm::is_contained({"min", "max", "and", "or", "xor"}, Name)
            ? "extended"
            : "base");
  if (llvm::Regex("[0-9][.][0-9]*([^0-9fFhHeE]|$)")
          .match(Call.split(';').first))
    return "the arguments of a built-in must have one type, and a literal "
           "without 'f' is a double";
  return "";
}

static std::string adviseOnKeyword(StringRef Line) {
  SmallVector<StringRef, 6> Parts;
  if (!llvm::Regex("(^|[^a-z_])(void|u?(char|short|int|long)|float|double|"
                   "size_t)[0-9]*[ \t*]+((__)?(kernel|global|local|constant|"
                   "private|generic|half))[ \t]*[=(,;)[]")
           .match(Line, &Parts))
    return "";
  return llvm::formatv("'{0}' is a keyword of OpenCL C; choose another name",
                       Parts[4]);
}

std::string adviceOnCharacter(StringRef Text) {
  struct Lookalike {
    StringRef Utf8, Windows1252, Name, Meant;
  };
  static constexpr Lookalike Pasted[] = {
      {"\u00A0", "\xA0", "a non-breaking space", "a plain space"},
      {"\u202F", "", "a narrow non-breaking space", "a plain space"},
      {"\u200B", "", "a zero-width space", "nothing"},
      {"\uFEFF", "", "a byte order mark", "nothing"},
      {"\u201C", "\x93", "a curly quote", "\""},
      {"\u201D", "\x94", "a curly quote", "\""},
      {"\u2018", "\x91", "a curly quote", "'"},
      {"\u2019", "\x92", "a curly quote", "'"},
      {"\u2013", "\x96", "an en dash", "-"},
      {"\u2014", "\x97", "an em dash", "-"},
      {"\u2212", "", "a typographic minus", "-"},
      {"\u00D7", "", "a multiplication sign", "*"}};
  for (auto [Utf8, Windows1252, Name, Meant] : Pasted)
    if (Text.starts_with(Utf8) ||
        (!Windows1252.empty() && Text.starts_with(Windows1252)))
      return llvm::formatv("this is {0}, as pasted from a web page or a "
                           "document; write {1} in its place",
                           Name, Meant);
  return "";
}

bool suggestsMissingContext(const CompilerDiagnostic &Said) {
  return llvm::is_contained<unsigned>(
      {diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest,
       diag::err_unknown_typename, diag::err_unknown_typename_suggest,
       diag::err_pp_file_not_found, diag::err_pp_hash_error},
      Said.Id);
}

static bool pointsToPrivate(QualType Type) {
  return Type->isPointerType() &&
         Type->getPointeeType().getAddressSpace() == LangAS::opencl_private;
}

std::string adviceFor(const CompilerDiagnostic &Said, const Diagnostic &Info,
                      StringRef Line, size_t Column) {
  switch (Said.Id) {
  case diag::err_opencl_global_invalid_addr_space:
    return "write '__constant' before it, and give it a value; data that "
           "changes belongs in a buffer argument";
  case diag::err_opencl_function_variable:
    return stringArgument(Info, 1) == "local"
               ? "declare it in the kernel, and pass it here as a '__local' "
                 "pointer"
               : "";
  case diag::err_kernel_arg_address_space:
    return "write '__global' before the type, as in '__global float *data'";
  case diag::err_typecheck_incompatible_address_space:
    return hasTypeArgument(Info, pointsToPrivate)
               ? "a pointer points to private memory unless it names an "
                 "address "
                 "space; write the same one on both sides, as in '__global "
                 "float *'"
               : "";
  case diag::err_ovl_ambiguous_call:
  case diag::err_ovl_no_viable_function_in_call:
    return adviseOnCall(Said.Token, Line.substr(Column));
  case diag::err_opencl_scalar_type_rank_greater_than_vector_type:
    return hasTypeArgument(Info,
                           [](QualType Type) { return Type->isDoubleType(); })
               ? "a literal without 'f' is a double; write 2.0f for 2.0"
               : "";
  case diag::err_undeclared_var_use:
  case diag::err_undeclared_var_use_suggest:
  case diag::err_unknown_typename:
  case diag::err_unknown_typename_suggest:
    return adviceOnName(Said.Token);
  case diag::err_pp_file_not_found:
    return llvm::Regex("^(assert|float|limits|math|std(bool|def|int|io|lib)|"
                       "string)[.]h$")
                   .match(stringArgument(Info, 0))
               ? "OpenCL C has no standard headers; its functions and limits "
                 "are built in"
               : "";
  default:
    return adviseOnKeyword(Line);
  }
}

} // namespace clcheck

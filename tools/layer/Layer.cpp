// The OpenCL layer of 'clcheck record'. The ICD loader calls it in place of the
// driver. This file wraps every function, to see its status.

#include "Hooks.h"
#include "Journal.h"
#include <CL/cl_layer.h>
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <sstream>

using namespace clcheck;

static cl_icd_dispatch Hooked, Wrapped;
static bool LogsCalls;

/// Of what a pointer leads to, only names and options are shown.
template <typename T> static void describe(std::ostream &OS, T Value) {
  if constexpr (std::is_same_v<T, const char *>)
    Value ? OS << '"' << Value << '"' : OS << "NULL";
  else if constexpr (std::is_pointer_v<T>)
    Value ? OS << "0x" << std::hex << reinterpret_cast<uintptr_t>(Value)
               << std::dec
          : OS << "NULL";
  else
    OS << Value;
}

template <typename... Ts>
static void noteCall(const char *Name, cl_int Status, Ts... Arguments) {
  if (Status != CL_SUCCESS)
    journal(EventKind::Failure, CallEvent{Name, Status});
  afterCall();
  if (!LogsCalls)
    return;
  std::ostringstream OS;
  OS << Name << '(';
  [[maybe_unused]] const char *Separator = "";
  ((OS << std::exchange(Separator, ", "), describe(OS, Arguments)), ...);
  journal(EventKind::Call, CallEvent{OS.str() + ")", Status});
}

namespace {

/// Entries for other systems are plain pointers, and are passed on.
template <auto Member, typename Entry> struct Wrapper {
  static void install(const char *) {}
};

template <auto Member, typename Result, typename... Ts>
struct Wrapper<Member, Result (*)(Ts...)> {
  static void install(const char *Function) {
    Name = Function;
    if (Hooked.*Member)
      Wrapped.*Member = call;
  }

private:
  static inline const char *Name;
  using Last = std::tuple_element_t<sizeof...(Ts), std::tuple<void, Ts...>>;

  static Result call(Ts... Arguments) {
    unsigned Position = 0;
    (noteArgument(Name, Position++, Arguments), ...);
    if constexpr (std::is_void_v<Result>) {
      (Hooked.*Member)(Arguments...);
      noteCall(Name, CL_SUCCESS, Arguments...);
    } else if constexpr (std::is_pointer_v<Result> &&
                         std::is_same_v<Last, cl_int *>) {
      cl_int Own = CL_SUCCESS;
      std::tuple Passed(Arguments...);
      cl_int *&Status = std::get<sizeof...(Ts) - 1>(Passed);
      Status = Status ? Status : &Own;
      Result Made = std::apply(Hooked.*Member, Passed);
      if (Made)
        noteResult(Name, Made);
      noteCall(Name, *Status, Arguments...);
      return Made;
    } else {
      Result Returned = (Hooked.*Member)(Arguments...);
      if constexpr (std::is_pointer_v<Result>)
        noteCall(Name, CL_SUCCESS, Arguments...);
      else
        noteCall(Name, Returned, Arguments...);
      return Returned;
    }
  }
};

} // namespace

// NOLINTBEGIN(readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
cl_int clGetLayerInfo(cl_layer_info Name, size_t Size, void *Into,
                      size_t *Needed) {
  constexpr cl_layer_api_version Version = CL_LAYER_API_VERSION_100;
  if (Name != CL_LAYER_API_VERSION || (Into && Size < sizeof Version))
    return CL_INVALID_VALUE;
  if (Into)
    std::memcpy(Into, &Version, sizeof Version);
  if (Needed)
    *Needed = sizeof Version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint Count, const cl_icd_dispatch *Target,
                   cl_uint *OwnCount, const cl_icd_dispatch **Own) {
  // A second start would make the layer call itself.
  static bool HasStarted = false;
  if (!Target || !OwnCount || !Own || std::exchange(HasStarted, true))
    return CL_INVALID_VALUE;
  // An older loader has a shorter table.
  *OwnCount = std::min<cl_uint>(Count, sizeof Hooked / sizeof(void *));
  std::memcpy(&Hooked, Target, *OwnCount * sizeof(void *));
  Wrapped = Hooked = withHooks(Hooked);
  LogsCalls = std::getenv(CallsVariable);
#define CLCHECK_API(Function)                                                  \
  Wrapper<&cl_icd_dispatch::Function,                                          \
          decltype(cl_icd_dispatch::Function)>::install(#Function);
#include "ApiFunctions.inc"
#undef CLCHECK_API
  *Own = &Wrapped;
  return CL_SUCCESS;
}

/// Khronos's loader calls this in place of clInitLayer. Older headers do not
/// declare it, and no property is defined yet.
extern "C" cl_int clInitLayerWithProperties(cl_uint Count,
                                            const cl_icd_dispatch *Target,
                                            cl_uint *OwnCount,
                                            const cl_icd_dispatch **Own,
                                            const cl_ulong *Properties) {
  return clInitLayer(Count, Target, OwnCount, Own);
}
// NOLINTEND(readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)

#include "Core/ApiNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace clcheck {

bool isApiFunction(StringRef Name) {
  static const StringSet<> Names = {
#define CLCHECK_API(Function) #Function,
#include "ApiFunctions.inc"
#undef CLCHECK_API
  };
  return Names.contains(Name);
}

bool mentionsApi(StringRef Text) {
  auto IsInName = [](char Next) { return isAlnum(Next) || Next == '_'; };
  for (size_t At = Text.find("cl"); At != StringRef::npos;
       At = Text.find("cl", At + 1)) {
    if (At && IsInName(Text[At - 1]))
      continue;
    StringRef Rest = Text.substr(At);
    // LLVM's command lines have a namespace of the same name.
    if (Rest.consume_front("cl::")
            ? is_contained({"Buffer", "CommandQueue", "Context", "Device",
                            "Event", "Kernel", "Platform", "Program"},
                           Rest.take_while(IsInName))
            : isApiFunction(Rest.take_while(IsInName)))
      return true;
  }
  return Text.contains("using namespace cl;") && Text.contains("CL/");
}

} // namespace clcheck

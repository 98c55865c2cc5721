#include "Api.h"
#include <dlfcn.h>

namespace clcheck {

std::string Api::open() {
  void *Loader = dlopen("libOpenCL.so.1", RTLD_NOW);
  if (!Loader)
    return dlerror();
#define CLCHECK_RESOLVE(Name)                                                  \
  (Name) = reinterpret_cast<decltype(Name)>(dlsym(Loader, #Name));             \
  if (!(Name))                                                                 \
    return "libOpenCL.so.1 lacks " #Name;
  CLCHECK_API_FUNCTIONS(CLCHECK_RESOLVE)
#undef CLCHECK_RESOLVE
  return "";
}

} // namespace clcheck

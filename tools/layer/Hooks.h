#ifndef CLCHECK_LAYER_HOOKS_H
#define CLCHECK_LAYER_HOOKS_H

#include <CL/cl_icd.h>

namespace clcheck {

/// The driver's table, with the calls that make up a recording replaced.
cl_icd_dispatch withHooks(const cl_icd_dispatch &Target);

/// Told of each result of a call that succeeds, whichever function made it.
void noteResult(const char *Function, cl_mem Memory);
inline void noteResult(const char *, const void *) {}

/// Told of each argument of a call, before the call.
void noteArgument(const char *Function, unsigned Position, cl_mem Memory);
void noteArgument(const char *Function, unsigned, const cl_mem *List);
template <typename T> void noteArgument(const char *, unsigned, T) {}

/// Runs after every call.
void afterCall();

} // namespace clcheck

#endif

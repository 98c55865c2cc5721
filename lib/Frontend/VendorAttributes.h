#ifndef CLCHECK_FRONTEND_VENDORATTRIBUTES_H
#define CLCHECK_FRONTEND_VENDORATTRIBUTES_H

#include <cstdint>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace clcheck {

/// What qcom_reqd_sub_group_size asks for, or 0. "half" is 64 and "full" 128,
/// as on Adreno 600 and later. Clang does not know the attribute; it is taught
/// to take it wherever the profile lists cl_qcom_reqd_sub_group_size.
uint64_t qualcommSubGroupSizeOf(const clang::FunctionDecl &Kernel);

} // namespace clcheck

#endif

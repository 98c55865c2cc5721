#ifndef CLCHECK_OFFLINE_BACKEND_H
#define CLCHECK_OFFLINE_BACKEND_H

#include "Offline/Protocol.h"

namespace clcheck {

/// Links, optimises and generates code. LLVM may end the process instead.
BuildResult runBackend(const CompileRequest &Request);

} // namespace clcheck

#endif

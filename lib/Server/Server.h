#ifndef CLCHECK_SERVER_SERVER_H
#define CLCHECK_SERVER_SERVER_H

#include "Server/Jobs.h"

namespace clcheck {

/// Speaks the Language Server Protocol on standard input and output until the
/// client leaves. False if it leaves without a shutdown.
bool serve(Snapshot Given, llvm::StringRef Version);

} // namespace clcheck

#endif

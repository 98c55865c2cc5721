#ifndef CLCHECK_FRONTEND_AMALGAMATE_H
#define CLCHECK_FRONTEND_AMALGAMATE_H

#include "Core/Program.h"

namespace clcheck {

/// The program as one text that needs no file, -D or -I. Conditions stay as
/// they are, so it suits every device.
llvm::Expected<std::string> amalgamate(const Program &Source);

} // namespace clcheck

#endif

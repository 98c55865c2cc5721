#ifndef CLCHECK_SESSION_HOLDING_H
#define CLCHECK_SESSION_HOLDING_H

#include "Core/Program.h"

namespace clcheck {

/// What a file has of kernels, though its name is not that of a kernel file.
enum class Holding : uint8_t {
  Nothing,
  /// It calls OpenCL, and has no kernel of its own.
  Calls,
  /// It defines kernels in strings that can be read.
  Strings,
  /// It seems to define some in another way.
  Other,
};

/// The text is as it is written, with a raw string around it all if it has one.
Holding holdingOf(const Program &File);

} // namespace clcheck

#endif

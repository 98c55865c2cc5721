#ifndef CLCHECK_ANALYSIS_HOST_SIGNATURE_H
#define CLCHECK_ANALYSIS_HOST_SIGNATURE_H

#include "Core/Finding.h"
#include "Core/LaunchFacts.h"

namespace clang {
class ASTContext;
class QualType;
} // namespace clang

namespace clcheck {

class SourceFacts;

/// How a type lies in memory, on the host or on the device.
struct Layout {
  enum class Kind : uint8_t { Other, Integer, Floating, Vector, Array, Struct };

  Kind Is = Kind::Other;
  std::string Name;
  /// Of a struct's definition.
  Location At;
  uint64_t Size = 0;
  /// Of an integer.
  bool IsSigned = false, IsBoolean = false;
  /// Of a vector or array; a host's cl_float3 has four.
  uint64_t Count = 0;
  /// A struct's fields, or the one element of a vector or array.
  std::vector<Layout> Parts;
  /// If it is a field.
  std::string Field;
  uint64_t Offset = 0;
};

/// Other for a union, a bit-field's owner and whatever has no size.
Layout layoutOf(clang::QualType Type, const clang::ASTContext &Context);

/// What a kernel does with a buffer or an image.
struct BufferUse {
  /// The first places at which it certainly reads and writes.
  std::optional<Location> Read, Written;
  /// A read that takes what was there before the launch.
  std::optional<Location> Input;
  bool MayWrite = true;
};

struct KernelParameter {
  enum class Kind : uint8_t { Value, Buffer, Local, Handle };

  std::string Name;
  Location At;
  Kind Is = Kind::Value;
  /// Of the value, or of a buffer's element. Empty if build options may change
  /// it.
  std::optional<Layout> Holds;
  BufferUse Use;
  bool IsReadOnlyImage = false, IsWriteOnlyImage = false;
};

struct KernelSignature {
  std::string Name;
  Location At;
  std::vector<KernelParameter> Parameters;
  /// Its reqd_work_group_size, unless build options may change that.
  std::optional<Extent> RequiredGroup;
};

/// For the kernels whose parameter lists no build option can change. What takes
/// a look at their bodies is left out.
std::vector<KernelSignature> signaturesIn(const SourceFacts &Source);

} // namespace clcheck

#endif

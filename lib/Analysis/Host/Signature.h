#ifndef CLCHECK_ANALYSIS_HOST_SIGNATURE_H
#define CLCHECK_ANALYSIS_HOST_SIGNATURE_H

#include "Core/Finding.h"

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

struct KernelParameter {
  enum class Kind : uint8_t { Value, Buffer, Local, Handle };

  std::string Name;
  Location At;
  Kind Is = Kind::Value;
  /// Of the value, or of a buffer's element. Empty if build options may change
  /// it.
  std::optional<Layout> Holds;
  /// Where the kernel certainly reads or writes the buffer.
  std::optional<Location> Read, Written;
};

struct KernelSignature {
  std::string Name;
  Location At;
  std::vector<KernelParameter> Parameters;
};

/// For the kernels whose parameter lists no build option can change. Read and
/// Written are left empty.
std::vector<KernelSignature> signaturesIn(const SourceFacts &Source);

} // namespace clcheck

#endif

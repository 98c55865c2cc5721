#ifndef CLCHECK_CORE_EXTENSIONS_H
#define CLCHECK_CORE_EXTENSIONS_H

// What each extension and OpenCL C 3.0 feature provides, and when it became
// core. The source is the unified OpenCL C specification, sections "Features"
// and "Extensions", and the registry cl.xml.

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <vector>

namespace clcheck {

struct Profile;

/// An optional part of the language.
struct Facility {
  static constexpr unsigned Never = ~0U;

  /// Empty for what was never an extension.
  llvm::StringRef Extension;
  /// Its OpenCL C 3.0 feature, if it has one.
  llvm::StringRef Feature;
  /// The first language version that can have it.
  unsigned Since;
  /// The first version in which it needs no pragma.
  unsigned PragmaUntil;
  /// The versions in which every device has it: [CoreFrom, CoreUntil).
  unsigned CoreFrom;
  unsigned CoreUntil;
  /// Its functions, types and constants, separated by spaces; a final * stands
  /// for any ending. Overloads of core functions are not listed.
  llvm::StringRef Names;
  /// A vendor's extension that provides the same.
  llvm::StringRef Alternative = "";
  /// For a vendor's extension, the built-in profile that has it; may be empty.
  llvm::StringRef VendorProfile = "";

  bool isCoreIn(unsigned Version) const {
    return CoreFrom <= Version && Version < CoreUntil;
  }
  bool needsPragmaIn(unsigned Version) const { return Version < PragmaUntil; }
  bool isSupported(const Profile &Device, unsigned Version) const;
  /// The macro that code tests for it in this version.
  llvm::StringRef macroIn(unsigned Version) const {
    return (Version >= 300 && !Feature.empty()) || Extension.empty()
               ? Feature
               : Extension;
  }
};

/// The facility of this extension or feature, or null.
const Facility *facilityNamed(llvm::StringRef Capability);

/// The facility that alone provides this function, type or constant, or null.
const Facility *facilityProviding(llvm::StringRef Identifier);

/// Every extension and feature name that clcheck knows.
llvm::ArrayRef<llvm::StringRef> knownCapabilities();

bool isKhronos(llvm::StringRef Capability);

} // namespace clcheck

#endif

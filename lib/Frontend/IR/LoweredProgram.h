#ifndef CLCHECK_FRONTEND_IR_LOWEREDPROGRAM_H
#define CLCHECK_FRONTEND_IR_LOWEREDPROGRAM_H

#include "Core/Finding.h"
#include "llvm/IR/Module.h"

namespace clcheck {

/// SPIR's numbering.
enum class AddressSpace : uint8_t { Private, Global, Constant, Local, Generic };

enum class ImageAccess : uint8_t { NoImage, ReadOnly, WriteOnly, ReadWrite };

/// What the source says about a variable or kernel parameter, and the IR does
/// not.
struct Variable {
  std::string Name;
  Location At;
  bool IsInteger = false;
  bool IsSigned = false;
  bool IsPointer = false;
  /// Of a pointer's target or an array's innermost element; else its own size.
  uint64_t ElementSize = 1;
  /// An array's lengths, outermost first.
  std::vector<uint64_t> Lengths;
  /// The integers in a struct that is a parameter, named like "p.dims[1]".
  std::vector<Variable> Fields;
  /// Of a field, in bytes.
  std::optional<uint64_t> Offset;
  ImageAccess Image = ImageAccess::NoImage;
};

/// Marks a function that the user declared and did not define.
inline constexpr llvm::StringLiteral ExternalAttribute = "clcheck-external";

/// The IR of a program's kernels and of the helpers that they call.
struct LoweredProgram {
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> Module;
  /// By the kernel's declaration, since its name may be mangled or replaced.
  llvm::DenseMap<const void *, llvm::Function *> Kernels;
  /// Some type is packed, or declared with less than its natural alignment.
  bool HasLooseTypes = false;

  /// Attaches Declared to an alloca or a global. It survives inlining.
  void describe(llvm::Value &Storage, Variable Declared);
  /// Null for storage that the compiler made up.
  const Variable *variableOf(const llvm::Value &Storage) const;

private:
  std::vector<Variable> Variables;
};

/// The source variable that an SSA value was promoted from, or empty.
llvm::StringRef promotedName(const llvm::Value &Promoted);

} // namespace clcheck

#endif

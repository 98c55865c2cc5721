#ifndef CLCHECK_PROJECT_RECIPE_H
#define CLCHECK_PROJECT_RECIPE_H

#include "Project/CompileCommands.h"
#include "Project/Configuration.h"

namespace clcheck {

/// Where the settings of a program come from. Any of the pointers may be null.
struct Recipe {
  /// The last fragment, or the file that holds it.
  std::string File;
  const Configuration *Config = nullptr;
  const CompileCommand *Command = nullptr;
  const Section *Listed = nullptr;
  enum class Kind : uint8_t { Kernels, Host, OptionalHost } Is = Kind::Kernels;

  /// File, and the files of the fragments before it.
  std::vector<std::string> parts() const;
  /// The listed fragments from the first string on, which must be made one text
  /// as no compiler can include them.
  llvm::ArrayRef<std::string> joined() const;
  /// One for each variant, with no text yet.
  std::vector<Task> tasks(const Settings &CommandLine) const;
  /// Why it cannot be followed; empty if it can.
  std::string problem() const;

  auto operator<=>(const Recipe &) const = default;
};

/// Programs of one file that have no names go by the options that set them
/// apart.
void nameVariants(llvm::MutableArrayRef<Task> Tasks);

} // namespace clcheck

#endif

#ifndef CLCHECK_FRONTEND_STRINGS_STRINGPOOL_H
#define CLCHECK_FRONTEND_STRINGS_STRINGPOOL_H

#include "Core/TextMap.h"
#include <deque>

namespace clcheck {

/// Every string that a host file is seen to make. A sum refers to its operands,
/// so a text that grows line by line is not copied at each step.
class StringPool {
public:
  struct Entry {
    /// It is either that or a sum.
    MappedText Own;
    std::vector<const Entry *> Operands;
    size_t Size = 0;
    /// Of the variable that it was first assigned to.
    std::string Name;
    /// Another string was made from it.
    bool IsUsed = false;
    /// The options of each build that it is seen in; empty where they are not
    /// known.
    std::vector<std::optional<std::string>> Builds;

    MappedText text() const;
  };

  Entry *add(MappedText Text);
  /// Marks the operands as used.
  Entry *sum(llvm::ArrayRef<Entry *> Operands);
  /// In the order in which they were made.
  const std::deque<Entry> &entries() const { return Entries; }

private:
  std::deque<Entry> Entries;
};

} // namespace clcheck

#endif

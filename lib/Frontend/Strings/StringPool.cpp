#include "Frontend/Strings/StringPool.h"
#include "Frontend/Strings/Templates.h"

using namespace llvm;

namespace clcheck {

/// Ends texts that double with each step.
static constexpr size_t MostBytes = 4 << 20;

MappedText StringPool::Entry::text() const {
  MappedText Whole;
  for (SmallVector<const Entry *> Pending = {this}; !Pending.empty();) {
    const Entry *Next = Pending.pop_back_val();
    Whole.append(Next->Own);
    append_range(Pending, reverse(Next->Operands));
  }
  return Whole;
}

StringPool::Entry *StringPool::add(MappedText Text) {
  size_t Size = Text.Text.size();
  return &Entries.emplace_back(Entry{.Own = std::move(Text), .Size = Size});
}

StringPool::Entry *StringPool::sum(ArrayRef<Entry *> Operands) {
  Entry Sum;
  for (const Entry *Next : Operands) {
    if (Next->Size)
      Sum.Operands.push_back(Next);
    Sum.Size += Next->Size;
  }
  // The parenthesis keeps the hole from passing for one between declarations.
  if (Sum.Size > MostBytes) {
    MappedText Rest{"("};
    Rest.append(holeAt({}));
    Sum.Size = Sum.Operands.front()->Size;
    Sum.Operands = {Sum.Operands.front(), add(std::move(Rest))};
  }
  for (Entry *Next : Operands)
    Next->IsUsed = true;
  return &Entries.emplace_back(std::move(Sum));
}

} // namespace clcheck

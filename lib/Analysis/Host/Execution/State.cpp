#include "Analysis/Host/Execution/State.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace clang;

namespace clcheck {

using Rest = Contents::Rest;

Value Value::plus(std::optional<int64_t> Bytes) const {
  if (!Place)
    return {};
  Value Moved = *this;
  Moved.Is = Kind::Pointer;
  Moved.IsEnd = false;
  Moved.Offset =
      Offset && Bytes ? llvm::checkedAdd(*Offset, *Bytes) : std::nullopt;
  // No object is that large, and sums of offsets and sizes must fit.
  if (Moved.Offset > INT64_MAX / 4 || Moved.Offset < INT64_MIN / 4)
    Moved.Offset.reset();
  return Moved;
}

/// States share what neither has changed.
template <typename T> static T &unshared(std::shared_ptr<T> &Entry) {
  if (!Entry)
    Entry = std::make_shared<T>();
  else if (Entry.use_count() > 1)
    Entry = std::make_shared<T>(*Entry);
  return *Entry;
}

template <typename Key, typename T>
static const T &entryOf(const llvm::DenseMap<Key, std::shared_ptr<T>> &Map,
                        Key Of) {
  static const T Unknown;
  auto Found = Map.find(Of);
  return Found == Map.end() ? Unknown : *Found->second;
}

const Contents &State::operator[](const Region &Place) const {
  return Place.Fixed ? *Place.Fixed : entryOf(Regions, &Place);
}

Contents &State::change(const Region &Place) {
  return unshared(Regions[&Place]);
}

const ObjectState &State::operator[](const ApiObject &Made) const {
  return entryOf(Objects, &Made);
}

ObjectState &State::change(const ApiObject &Made) {
  return unshared(Objects[&Made]);
}

void State::escapeArguments(const ApiObject &Kernel) {
  for (const auto &[Index, Given] : std::exchange(change(Kernel).Arguments, {}))
    if (Given.Memory)
      escape(*Given.Memory);
}

void State::escape(const ApiObject &Made) {
  if (!Objects.contains(&Made))
    return;
  escapeArguments(Made);
  Objects.erase(&Made);
}

void State::escapeContents(const Region &Place) {
  SmallVector<Value> Held;
  for (const auto &[Offset, Next] : (*this)[Place].Cells)
    if (Next.Held.Place || Next.Held.Object)
      Held.push_back(Next.Held);
  for (const Value &Next : Held)
    escape(Next);
}

void State::escape(const Value &Given) {
  if (Given.Object)
    escape(*Given.Object);
  if (!Given.Place || Given.Place->Fixed || (*this)[*Given.Place].IsEscaped)
    return;
  Contents &Held = change(*Given.Place);
  Held.IsEscaped = true;
  Held.Unterminated = nullptr;
  Held.Others = Rest::Unknown;
  escapeContents(*Given.Place);
}

void State::clobber(const Value &Pointer, std::optional<uint64_t> Bytes) {
  if (!Pointer.Place || Pointer.Place->Fixed || !has(*Pointer.Place))
    return;
  Contents &Held = change(*Pointer.Place);
  Held.Others = Rest::Unknown;
  Held.Unterminated = nullptr;
  if (Held.Text && Held.Text->Whole)
    Held.Text = nullptr;
  // Some of the old values may stay.
  SmallVector<Value> Lost;
  std::erase_if(Held.Cells, [&](const auto &Entry) {
    const auto &[Offset, Old] = Entry;
    if (Pointer.Offset &&
        (Offset + int64_t(Old.Bytes) <= *Pointer.Offset ||
         (Bytes && Offset >= *Pointer.Offset + int64_t(*Bytes))))
      return false;
    if (!Pointer.Offset || !Bytes)
      Lost.push_back(Old.Held);
    return true;
  });
  for (const Value &Next : Lost)
    escape(Next);
}

void State::clobberEscaped(const Region &Except) {
  SmallVector<const Region *> Escaped;
  for (const auto &[Place, Held] : Regions)
    if (Held->IsEscaped && !Held->Cells.empty() && Place != &Except)
      Escaped.push_back(Place);
  for (const Region *Place : Escaped)
    clobber(Value::startOf(*Place).plus(std::nullopt));
}

void State::forgetShared(llvm::function_ref<bool(const Region &)> Spared) {
  SmallVector<const Region *> Open;
  for (const Region *Place : llvm::make_first_range(Regions))
    if (Place->isShared() && !Spared(*Place))
      Open.push_back(Place);
  for (const Region *Place : Open)
    escapeContents(*Place);
  for (const auto &[Place, Held] : Regions)
    if (Held->IsEscaped)
      Open.push_back(Place);
  for (const Region *Place : Open) {
    bool IsEscaped = (*this)[*Place].IsEscaped;
    if (IsEscaped)
      change(*Place) = {.IsEscaped = true};
    else
      remove(*Place);
  }
  SmallVector<const ApiObject *> Kernels;
  for (const auto &[Made, Known] : Objects)
    if (Known->IsEscaped)
      Kernels.push_back(Made);
  for (const ApiObject *Made : Kernels)
    escape(*Made);
  llvm::erase_if(Transfers, [&](const Transfer &Next) {
    return !Next.Queue || (*this)[*Next.Queue].IsEscaped;
  });
}

void State::forgetArgument(const ApiObject &Except,
                           std::optional<uint64_t> Index) {
  SmallVector<const ApiObject *> Others;
  for (const auto &[Made, Known] : Objects)
    if (Known->IsEscaped && Made != &Except &&
        (!Index || Known->Arguments.contains(*Index)) &&
        // Two calls make two kernels.
        (!Made->Made.Node || !Except.Made.Node ||
         Made->Made.Node == Except.Made.Node))
      Others.push_back(Made);
  for (const ApiObject *Made : Others)
    escapeArguments(*Made);
}

/// A choice by something else, such as a flag, would tie a size to a symbol
/// that tells nothing of it.
static bool isChoiceBySize(const Term *Condition, const Term *Then,
                           const Term *Else) {
  // But a flag itself stands for the test that has set it.
  auto IsFlag = [](const Term *Held) {
    return Held->Is == Term::Kind::Select ||
           uint64_t(integerIn(Held).value_or(2)) < 2;
  };
  if (IsFlag(Then) && IsFlag(Else))
    return true;
  Symbols Used = symbolsIn(Then);
  Used.set_union(symbolsIn(Else));
  return llvm::set_is_subset(symbolsIn(Condition), Used);
}

static bool isComputed(const Value &Held) {
  return Held.Is == Value::Kind::Unknown ||
         llvm::any_of(symbolsIn(Held.Number), std::mem_fn(&Term::IsComputed));
}

Contents State::joinContents(const Contents &Own, const Contents &Other,
                             const Term *Condition, Terms *Numbers,
                             std::vector<Value> &Lost) {
  auto Common = [](auto Left, auto Right) {
    return Left == Right ? Left : decltype(Left)();
  };
  Contents Both{{},
                Common(Own.Others, Other.Others),
                Common(Own.Bytes, Other.Bytes),
                Common(Own.Text, Other.Text),
                Common(Own.Unterminated, Other.Unterminated),
                Own.IsEscaped || Other.IsEscaped};
  for (const auto &[Offset, Ours] : Own.Cells) {
    auto Theirs = Other.Cells.find(Offset);
    if (Theirs == Other.Cells.end() || Theirs->second.Bytes != Ours.Bytes)
      continue;
    const Term *Then = Ours.Held.Number;
    const Term *Else = Theirs->second.Held.Number;
    if (Theirs->second == Ours)
      Both.Cells[Offset] = Ours;
    else if (Condition && Then && Else && isChoiceBySize(Condition, Then, Else))
      Both.Cells[Offset] = {Value::of(Numbers->select(Condition, Then, Else)),
                            Ours.Bytes, Ours.IsReal};
    else if (isComputed(Ours.Held) || isComputed(Theirs->second.Held) ||
             (!Numbers && Then && Else && Else->Is != Term::Kind::Symbol))
      Both.Cells[Offset] = {Value(), Ours.Bytes, Ours.IsReal};
  }
  for (const Contents *Side : {&Own, &Other})
    for (const auto &[Offset, Old] : Side->Cells) {
      bool IsKept = Both.Cells.contains(Offset);
      if (!IsKept)
        Both.Others = Rest::Unknown;
      if (!IsKept || Both.IsEscaped)
        Lost.push_back(Old.Held);
      if (const Contents &Opposite = Side == &Own ? Other : Own;
          isComputed(Old.Held) && Opposite.Cells.empty())
        Both.Cells[Offset] = {Value(), Old.Bytes, Old.IsReal};
    }
  return Both;
}

static ObjectState joinObjects(const ObjectState &Own, const ObjectState &Other,
                               std::vector<const ApiObject *> &Lost) {
  ObjectState Both{
      Own.IsEscaped || Other.IsEscaped, Own.IsUnwritten && Other.IsUnwritten,
      Own.IsRetained || Other.IsRetained, Other.Release ? Own.Release : nullptr,
      Own.Filled == Other.Filled ? Own.Filled : Upload()};
  for (auto [Side, Opposite] : {std::pair(&Own, &Other), {&Other, &Own}})
    for (const auto &[Index, Given] : Side->Arguments) {
      auto Twin = Opposite->Arguments.find(Index);
      bool IsSame = Twin != Opposite->Arguments.end() && Twin->second == Given;
      Both.Arguments[Index] =
          IsSame ? Given : KernelArgument{KernelArgument::Kind::Unknown};
      if (!IsSame && Given.Memory)
        Lost.push_back(Given.Memory);
    }
  return Both;
}

const Term *State::joinConditions(const State &Other, Terms *Numbers) {
  auto AllBeyond = [&](const State &Side, const State &Opposite) {
    const Term *All = nullptr;
    for (const Term *Holds : Side.Conditions)
      if (Numbers && !llvm::is_contained(Opposite.Conditions, Holds))
        All = All ? Numbers->binary(BO_And, All, Holds) : Holds;
    return All;
  };
  const Term *Ours = AllBeyond(*this, Other);
  const Term *Theirs = AllBeyond(Other, *this);
  llvm::erase_if(Conditions, [&](const Term *Holds) {
    return !llvm::is_contained(Other.Conditions, Holds);
  });
  if (!Ours || !Theirs)
    return nullptr;
  if (Ours != Numbers->negation(Theirs))
    if (const Term *Either = Numbers->binary(BO_Or, Ours, Theirs);
        Either->Is != Term::Kind::Symbol)
      Conditions.push_back(Either);
  return Ours;
}

void State::join(const State &Other, Terms *Numbers) {
  const Term *Condition = joinConditions(Other, Numbers);
  llvm::erase_if(Transfers, [&](const Transfer &Own) {
    return llvm::none_of(Other.Transfers, [&](const Transfer &Theirs) {
      return Theirs.Command == Own.Command;
    });
  });

  // What only one side has made can be reached from that side alone. What only
  // one side knows of a shared region is unknown on the other.
  std::vector<Value> Lost;
  for (const auto &[Place, Held] : Other.Regions)
    if (!Regions.contains(Place))
      Regions[Place] = Place->isShared() ? std::make_shared<Contents>() : Held;
  for (auto &[Place, Held] : Regions)
    if ((Other.has(*Place) || Place->isShared()) &&
        Held.get() != &Other[*Place])
      Held = std::make_shared<Contents>(
          joinContents(*Held, Other[*Place], Condition, Numbers, Lost));

  // An object that is missing on one side was not made there, or has escaped.
  // Either way nothing is known of it any more.
  std::vector<const ApiObject *> Unbound;
  for (const ApiObject *Made : llvm::make_first_range(Other.Objects))
    if (!Objects.contains(Made))
      Objects[Made] = std::make_shared<ObjectState>();
  for (auto &[Made, Known] : Objects)
    if (Known.get() != &Other[*Made])
      Known = std::make_shared<ObjectState>(
          joinObjects(*Known, Other[*Made], Unbound));
  for (const Value &Next : Lost)
    escape(Next);
  for (const ApiObject *Made : Unbound)
    escape(*Made);
}

static bool keepsArguments(const ObjectState &Earlier,
                           const ObjectState &Later) {
  return llvm::all_of(Earlier.Arguments, [&](const auto &Entry) {
    auto Kept = Later.Arguments.find(Entry.first);
    return Entry.second.Is == KernelArgument::Kind::Unknown ||
           (Kept != Later.Arguments.end() && Kept->second == Entry.second);
  });
}

bool State::keepsAllOf(const State &Earlier) const {
  return Conditions == Earlier.Conditions &&
         Transfers.size() == Earlier.Transfers.size() &&
         llvm::all_of(Earlier.Regions,
                      [&](const auto &Entry) {
                        return (*this)[*Entry.first] == *Entry.second;
                      }) &&
         llvm::all_of(Earlier.Objects, [&](const auto &Entry) {
           return Entry.second->IsEscaped
                      ? keepsArguments(*Entry.second, (*this)[*Entry.first])
                      : (*this)[*Entry.first] == *Entry.second;
         });
}

} // namespace clcheck

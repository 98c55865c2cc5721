#ifndef CLCHECK_ANALYSIS_HOST_EXECUTION_STATE_H
#define CLCHECK_ANALYSIS_HOST_EXECUTION_STATE_H

#include "Analysis/Host/Trace.h"

namespace clcheck {

struct Region;

/// What is known of a string.
struct HostText {
  /// All of it, if that is known.
  std::optional<std::string> Whole;
  /// The kernel files that it names, or is read from.
  std::vector<std::string> Files;
  /// Parts of it have been replaced.
  bool IsEdited = false;
};

struct Value {
  enum class Kind : uint8_t {
    Unknown,
    Number,
    Pointer,
    /// A struct or an array; a std::vector or unique_ptr. The contents lie in a
    /// region.
    Record,
    Vector,
    Handle,
    Text,
  };

  Kind Is = Kind::Unknown;
  const Term *Number = nullptr;
  const Region *Place = nullptr;
  /// In bytes from the start of Place; empty if it is unknown.
  std::optional<int64_t> Offset;
  ApiObject *Object = nullptr;
  const HostText *Text = nullptr;

  /// The last type other than void that a pointer was said to lead to.
  clang::QualType Pointee;
  /// The pointer was made of the object itself, and so is not null.
  bool IsAddress = false;
  /// It is the end of a vector.
  bool IsEnd = false;
  /// The global that a null handle was read from.
  const clang::VarDecl *Source = nullptr;

  static Value of(const Term *Number) { return {Kind::Number, Number}; }
  static Value of(ApiObject &Made) {
    return {.Is = Kind::Handle, .Object = &Made};
  }
  static Value of(const HostText &Known) {
    return {.Is = Kind::Text, .Text = &Known};
  }
  static Value startOf(const Region &Place, Kind As = Kind::Pointer) {
    return {.Is = As, .Place = &Place, .Offset = 0};
  }
  /// A pointer, that many bytes further on.
  Value plus(std::optional<int64_t> Bytes) const;

  std::optional<int64_t> integer() const { return integerIn(Number); }
  bool isNull() const { return integer() == 0; }
  bool operator==(const Value &Other) const {
    return std::tie(Is, Number, Place, Offset, Object, Text) ==
           std::tie(Other.Is, Other.Number, Other.Place, Other.Offset,
                    Other.Object, Other.Text);
  }
};

/// What a region holds.
struct Contents {
  /// What the bytes are that lie in no cell.
  enum class Rest : uint8_t { Unknown, Zero, Indeterminate };
  struct Cell {
    /// Unknown for a number that a loop has computed.
    Value Held;
    uint64_t Bytes;
    bool IsReal = false;

    bool operator==(const Cell &) const = default;
  };

  /// By offset. They do not overlap.
  std::map<int64_t, Cell> Cells;
  Rest Others = Rest::Unknown;
  /// Null if it is unknown.
  const Term *Bytes = nullptr;
  const HostText *Text = nullptr;
  /// What filled it with text that has no zero at its end; else null.
  const clang::Stmt *Unterminated = nullptr;
  /// There are pointers to it that are not followed.
  bool IsEscaped = false;

  bool operator==(const Contents &) const = default;
};

/// A variable, an allocation, or whatever an unknown pointer leads to.
struct Region {
  /// Foreign is the last of those.
  enum class Kind : uint8_t { Local, Heap, Global, Foreign };

  Kind Is;
  /// The variable that it is, or that first pointed to it. May be null.
  mutable const clang::VarDecl *Variable = nullptr;
  /// Set if nothing ever changes it.
  std::optional<Contents> Fixed;

  bool isShared() const { return Is >= Kind::Global; }
};

struct ObjectState {
  /// There are handles to it that are not followed. So it is in any state,
  /// except for the arguments that a kernel has just been given.
  bool IsEscaped = true;
  bool IsUnwritten = false;
  bool IsRetained = false;
  const clang::Stmt *Release = nullptr;
  Upload Filled;
  /// Those that are missing are unset, unless the kernel has escaped.
  std::map<uint64_t, KernelArgument> Arguments;

  bool operator==(const ObjectState &) const = default;
};

/// A non-blocking transfer that nothing has waited for.
struct Transfer {
  const clang::Stmt *Node;
  /// The host's memory, and how much of it. Bytes may be null.
  Value Memory;
  const Term *Bytes;
  bool WritesHost;
  const ApiObject *Queue;
  /// See ApiObject::Command.
  unsigned Command;
};

/// What holds at one point of the host code on every path to it. Copies are
/// cheap.
class State {
public:
  const Contents &operator[](const Region &Place) const;
  Contents &change(const Region &Place);
  bool has(const Region &Place) const { return Regions.contains(&Place); }
  void remove(const Region &Place) { Regions.erase(&Place); }
  const ObjectState &operator[](const ApiObject &Made) const;
  ObjectState &change(const ApiObject &Made);
  size_t size() const { return Regions.size() + Objects.size(); }

  /// Code that is not followed gets it, and with it all that it leads to.
  void escape(const Value &Given);
  void escape(const ApiObject &Made);
  /// The same for all that a region holds.
  void escapeContents(const Region &Place);
  /// Unknown bytes replace those at a pointer: so many, or all from there on.
  void clobber(const Value &Pointer,
               std::optional<uint64_t> Bytes = std::nullopt);
  /// After a store through a pointer that may lead to any other escaped region.
  void clobberEscaped(const Region &Except);
  /// After code that is not followed, which may do anything to what is shared
  /// or has escaped. Spared tells the globals that it cannot name.
  void forgetShared(llvm::function_ref<bool(const Region &)> Spared);
  /// After an argument is set through a handle that may be any escaped kernel.
  void forgetArgument(const ApiObject &Except, std::optional<uint64_t> Index);

  /// Keeps what holds in both. With Numbers, a number that differs becomes a
  /// choice between the two where that can be expressed.
  void join(const State &Other, Terms *Numbers);
  /// Whether a join has lost nothing of what Earlier knew.
  bool keepsAllOf(const State &Earlier) const;

  /// Each is 1 on every path here.
  std::vector<const Term *> Conditions;
  std::vector<Transfer> Transfers;

private:
  /// Lost gets the values that are not in the result.
  static Contents joinContents(const Contents &Own, const Contents &Other,
                               const Term *Condition, Terms *Numbers,
                               std::vector<Value> &Lost);
  /// Returns what holds on this side alone; null if nothing tells them apart.
  const Term *joinConditions(const State &Other, Terms *Numbers);
  void escapeArguments(const ApiObject &Kernel);

  llvm::DenseMap<const Region *, std::shared_ptr<Contents>> Regions;
  llvm::DenseMap<const ApiObject *, std::shared_ptr<ObjectState>> Objects;
};

} // namespace clcheck

#endif

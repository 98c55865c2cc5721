#ifndef CLCHECK_ANALYSIS_SIMULATION_CODE_H
#define CLCHECK_ANALYSIS_SIMULATION_CODE_H

#include "Analysis/Simulation/Arithmetic.h"
#include "Analysis/Simulation/LongLoops.h"

namespace clcheck {

/// An address holds its object's id in the top bits and starts in the middle of
/// the rest, so that negative offsets stay within the object's own space.
inline constexpr unsigned ObjectShift = 48;

inline uint64_t addressOf(const MemoryObject &Object) {
  return Object.Id ? (uint64_t(Object.Id) * 2 + 1) << (ObjectShift - 1) : 0;
}

/// An index into a work-item's cells.
using Register = uint32_t;

struct Step {
  enum class Kind : uint8_t {
    Lanewise,
    /// The commonest of those, on scalars and with no probe.
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    Resize,
    SignExtend,
    ShiftLeft,
    ShiftRight,
    /// Of two integers. It has a probe.
    Compare,
    Select,
    /// Result lane i is the cell Code::Sources[First + i].
    Gather,
    ExtractLane,
    InsertLane,
    Reinterpret,
    Address,
    /// Not modelled: the result is unknown.
    Unknown,
    Unset,
    Input,
    Query,
    ImageRead,
    Memory,
    /// First and Count are a range of Code::Nests.
    Collective,
    Opaque,
    Assume,
    /// Judges the operands of a watched mark or product.
    CheckLimit,
    Branch,
    Return,
  };

  Kind Is;
  uint8_t Lanes = 1;
  /// For each operand, 1 if it has lanes and 0 if it is a scalar.
  std::array<uint8_t, 3> Strides = {0, 0, 0};
  bool NeedsData = false;
  bool IsSubGroup = false;
  /// A test on data: an operand that is not known may be made up.
  bool TestsData = false;
  bool IsQuotient = false;
  /// That of Source, which is slow to get at.
  uint8_t Opcode = 0;
  Register Result = 0;
  std::array<Register, 3> Operands = {0, 0, 0};
  /// A range in one of Code's side tables, chosen by the kind.
  uint32_t First = 0;
  uint32_t Count = 0;
  /// 0 if its behaviour is not recorded.
  uint32_t Probe = 0;
  LaneOperation Operation;
  Query Asks = Query::None;
  const llvm::Instruction *Source = nullptr;
};

struct Edge {
  /// The value of the condition that takes it, unless it is the first edge.
  uint64_t Case = 0;
  uint32_t Target = 0;
  /// A range of Code::Moves, to be done at once.
  uint32_t FirstMove = 0;
  uint32_t MoveCount = 0;
  /// If it enters a loop's header: where the passes are counted.
  Register Passes = 0;
  uint32_t LoopProbe = 0;
  bool IsBack = false;
  /// The loop passes a barrier before it tests whether to go on, so a pass
  /// counts as soon as it begins.
  bool IsTestedLast = false;
  /// One more than an index into Code::Shortcuts; 0 for none.
  uint32_t Shortcut = 0;
};

/// A LinearLoop, in registers.
struct Shortcut {
  /// A counter, or the difference between the operands of a test.
  struct Moving {
    Register Held, Less;
    unsigned Width;
    /// Keeps what it was one pass earlier.
    Register Before;
  };

  std::vector<Moving> Counters, Tests;
  LinearLoop Loop;
};

/// An Access, in registers.
struct AccessOperands {
  Register Pointer = 0;
  /// Of the value that it stores, if it does.
  std::optional<Register> Stored;
  /// Of what it stores or loads: the type of one lane, and their number.
  const llvm::Type *Scalar = nullptr;
  unsigned Lanes = 1;
  bool IsAggregate = false;
  /// Its alignment is watched.
  bool IsLimited = false;
  /// For each of Access::Subscripts, the index and its width.
  llvm::SmallVector<std::pair<Register, unsigned>, 2> Subscripts;
  /// The passes of the outermost loops around it.
  std::array<Register, 3> Passes = {0, 0, 0};
  /// The object that it goes to, if there is only one.
  const MemoryObject *Only = nullptr;
  /// Whether it may race, order others, or meet an async copy.
  bool IsObserved = false;
  /// Of an atomic update.
  LaneOperation Combine;
};

/// A slice, in a form that runs quickly.
class Code {
public:
  Code(const KernelModel &Model, const Watch &Watched, const Slice &Needed,
       llvm::ArrayRef<Input> Inputs);

  /// 0, a cell that is always unknown, for a value outside the slice.
  Register registerOf(const llvm::Value &Held) const {
    return Registers.lookup(&Held);
  }
  /// For a test, an access, a collective or a branch; for a loop, its header.
  uint32_t probeOf(const llvm::Value &Observed) const {
    return Probes.lookup(&Observed);
  }
  uint32_t probeCount() const { return Probes.size() + 1; }
  /// Holds the number of passes that the loop has completed.
  Register passesOf(const llvm::Loop &Counted) const {
    return registerOf(*Counted.getHeader());
  }
  uint32_t startOf(Block Member) const { return Starts.lookup(Member); }

  std::vector<Step> Steps;
  /// A work-item's cells before it starts.
  std::vector<Cell> Initial;
  std::vector<Edge> Edges;
  /// To, from.
  std::vector<std::pair<Register, Register>> Moves;
  std::vector<Register> Sources;
  struct Term {
    Register Index;
    uint8_t Width;
    uint64_t Scale;
  };
  std::vector<Term> Terms;
  std::vector<Shortcut> Shortcuts;
  /// The loops around a collective, from the outside in.
  struct Enclosing {
    uint32_t Start;
    Register Passes;
  };
  std::vector<Enclosing> Nests;
  /// By Access::Id.
  std::vector<AccessOperands> Accesses;
  /// The constants that the slice compares data with.
  std::vector<double> Sentinels;

private:
  Register allocate(const llvm::Value &Held);
  Cell constantCell(const llvm::Constant *Fixed) const;
  uint32_t addProbe(const llvm::Value &Observed);
  Step &add(Step::Kind Is, const llvm::Instruction &Source);
  void addGather(const llvm::Instruction &Source,
                 llvm::function_ref<Register(unsigned)> SourceOf);
  void addUnknown(const llvm::Instruction &Source, Step::Kind Is);
  void addAddress(const llvm::GetElementPtrInst &Source);
  void addCall(const llvm::CallBase &Call);
  void addInstruction(const llvm::Instruction &Source);
  void addProbes(Step &Added);
  uint32_t addShortcut(const llvm::Loop &Counted);
  void addEdge(Block From, Block To, uint64_t Case);
  void addTerminator(Block Member);
  const Edge *plainJumpAt(uint32_t Index) const;
  void addNest(Step &Collective);
  AccessOperands operandsOf(const Access &Made);

  const KernelModel &Model;
  const Watch &Watched;
  const Slice &Needed;
  llvm::ArrayRef<Input> Inputs;
  llvm::DenseMap<const llvm::Value *, Register> Registers;
  llvm::DenseMap<const llvm::Value *, uint32_t> Probes;
  llvm::DenseMap<Block, uint32_t> Starts;
  std::vector<Block> Targets;
};

/// The number of cells that a value of this type takes.
unsigned lanesOf(const llvm::Type &Held);

} // namespace clcheck

#endif

#ifndef CLCHECK_ANALYSIS_SIMULATION_ARITHMETIC_H
#define CLCHECK_ANALYSIS_SIMULATION_ARITHMETIC_H

#include "llvm/IR/InstrTypes.h"

namespace clcheck {

/// One lane of a simulated value.
struct Cell {
  /// Zero-extended. If the value is unknown, a hash of how it came about.
  uint64_t Bits = 0;
  /// If it stems from something unset, 1 + the index of the step that read it.
  uint32_t Unset = 0;
  bool IsUnknown = false;

  /// The hash of a variable that was never set.
  static constexpr uint64_t NeverSet = 0x756E736574;

  static Cell unknown(uint64_t Hash = 0) { return {Hash, 0, true}; }
};

/// Unlike LLVM's hashes, the same in every run.
inline uint64_t mixBits(uint64_t First, uint64_t Second) {
  uint64_t Mixed =
      (First ^ llvm::rotl(Second, 29)) * 0x9E3779B97F4A7C15 + Second + 1;
  Mixed = (Mixed ^ (Mixed >> 31)) * 0xD6E8FEB86659FD93;
  return Mixed ^ (Mixed >> 32);
}

inline double toDouble(uint64_t Bits, unsigned Width) {
  if (Width == 32)
    return llvm::bit_cast<float>(static_cast<uint32_t>(Bits));
  // That may be a call, and an operand that is not there is 0.
  if (Width == 16 && Bits)
    return llvm::bit_cast<_Float16>(static_cast<uint16_t>(Bits));
  return llvm::bit_cast<double>(Bits);
}

inline uint64_t fromDouble(double Number, unsigned Width) {
  if (Width == 32)
    return llvm::bit_cast<uint32_t>(static_cast<float>(Number));
  if (Width == 16)
    return llvm::bit_cast<uint16_t>(static_cast<_Float16>(Number));
  return llvm::bit_cast<uint64_t>(Number);
}

/// An instruction that works lane by lane.
struct LaneOperation {
  using Function = Cell (*)(const LaneOperation &, uint64_t, uint64_t,
                            uint64_t);

  /// Null if the instruction is not modelled.
  Function Compute = nullptr;
  /// Widths of the result and of the first operand.
  uint8_t Width = 0;
  uint8_t OperandWidth = 0;
  uint8_t Predicate = 0;
  /// For floating-point functions.
  double (*Math)(double, double, double) = nullptr;
};

inline bool compareIntegers(const LaneOperation &On, uint64_t A, uint64_t B) {
  uint64_t Sign = uint64_t(On.Predicate >= llvm::CmpInst::ICMP_SGT)
                  << (On.OperandWidth - 1);
  A ^= Sign;
  B ^= Sign;
  // By predicate from ICMP_EQ on, bits for equal, greater and less.
  static constexpr uint8_t Holds[] = {1, 6, 2, 3, 4, 5, 2, 3, 4, 5};
  unsigned Outcome = (A == B) | (A > B) << 1 | (A < B) << 2;
  return Holds[On.Predicate - llvm::CmpInst::ICMP_EQ] & Outcome;
}

LaneOperation laneOperationOf(const llvm::Instruction &Step);

/// How an atomic or a collective combines two values: "add", "umin", "fmax".
LaneOperation combiningOperation(llvm::StringRef Name, unsigned Width);

} // namespace clcheck

#endif

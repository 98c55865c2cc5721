#ifndef CLCHECK_ANALYSIS_PROOF_SYMBOLICLAUNCH_H
#define CLCHECK_ANALYSIS_PROOF_SYMBOLICLAUNCH_H

#include "Analysis/Kernel/KernelModel.h"
#include "Solver/Elimination.h"

namespace clcheck {

IntegerRange rangeOf(const llvm::ConstantRange &Machine, bool IsSigned);

/// Any launch that the facts and some further conditions allow. Its sizes,
/// arguments and lengths are the parameters of the algebra. It translates both
/// ways between polynomials over them and the language of --assume.
class SymbolicLaunch {
public:
  /// Without HasGroups, nothing may depend on where groups end. A global size
  /// is then one parameter, and not a product of two.
  SymbolicLaunch(const KernelModel &Model, Algebra &Terms, bool HasGroups,
                 llvm::ArrayRef<FactExpression> Further);

  bool hasGroups() const { return HasGroups; }
  /// As enqueued; the last group may be smaller.
  const Polynomial &localSize(unsigned Dimension) const {
    return Sizes[Dimension].Local;
  }
  const Polynomial &groups(unsigned Dimension) const {
    return Sizes[Dimension].Groups;
  }
  const Polynomial &globalSize(unsigned Dimension) const {
    return Sizes[Dimension].Global;
  }
  Polynomial valueOf(const Quantity &Named);
  /// Of an integer argument, as signed or unsigned as it is declared.
  Polynomial argument(const llvm::Argument &Passed);
  /// In bytes. Empty if the object is no buffer, and has no fixed size.
  std::optional<Polynomial> sizeOf(const MemoryObject &Object);

  /// All that is known of the launch.
  Formula facts() const { return Facts; }
  Formula truthOf(const FactExpression &Condition);

  /// What an unknown parameter stands for; empty for a number of groups.
  std::optional<Quantity> quantityOf(const Atom &Parameter) const;
  /// For --assume. It must be made of parameters.
  std::string spell(Formula Condition) const;

private:
  struct Size {
    Polynomial Local, Groups, Global;
  };

  void readLimits();
  void addSizes(unsigned Dimension, llvm::SmallVectorImpl<Formula> &Holds);
  Polynomial parameter(const Quantity &Named, IntegerRange Range);
  Polynomial valueOf(const FactExpression &Stated);
  Polynomial apply(FactExpression::Op Is, const Polynomial &Left,
                   const Polynomial &Right);
  Formula test(FactExpression::Op Is, const Polynomial &Left,
               const Polynomial &Right);
  std::string spell(const Polynomial &Sum) const;
  std::string spell(const Atom &Factor) const;
  std::string spellOperand(const Polynomial &Sum) const;
  std::string spellTerm(Polynomial Term) const;

  const KernelModel &Model;
  Algebra &Terms;
  bool HasGroups;
  std::vector<FactExpression> Assumptions;
  /// What assumptions such as "n <= 64" leave, by the quantity's spelling.
  llvm::StringMap<IntegerRange> Limits;
  llvm::StringMap<Quantity> Quantities;
  std::array<Size, 3> Sizes;
  Formula Facts = nullptr;
};

} // namespace clcheck

#endif

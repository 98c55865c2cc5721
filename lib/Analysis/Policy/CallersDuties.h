#ifndef CLCHECK_ANALYSIS_POLICY_CALLERSDUTIES_H
#define CLCHECK_ANALYSIS_POLICY_CALLERSDUTIES_H

#include "Analysis/Policy/LaunchShape.h"
#include "Core/Contract.h"
#include "Solver/Elimination.h"

namespace clcheck {

/// That the launch has no more work-items or groups than the kernel tells
/// apart, one clause for each size that the facts leave open.
std::vector<Clause> dimensionClauses(const KernelModel &Model,
                                     const LaunchShape &Shape, bool HasGroups);

/// For a halving reduction, or an exchange between partners.
Clause powerOfTwoClause();

/// Sets of conditions on the group that no proof derives, and that are worth a
/// try where one fails under those given.
std::vector<std::vector<Clause>> shapeClauses(const KernelModel &Model,
                                              const LaunchShape &Shape,
                                              llvm::ArrayRef<Clause> Given);

/// Whether a condition, which says that a polynomial is at least zero, keeps a
/// value within a machine integer.
bool isAboutOverflow(const Polynomial &Condition);

/// Admits the conditions that leave launches with several work-items, several
/// groups and arguments above 1. So no race is assumed away with "n <= 1", and
/// no index from data is covered with "len(a) >= 4294967296". QuantityOf is
/// empty for a number of groups. IsExtent tells widths and counts from margins
/// and offsets, which are taken to be far smaller.
Eliminator::Preference sensibleConditions(
    Algebra &Terms,
    const std::function<std::optional<Quantity>(const Atom &)> &QuantityOf,
    const std::function<bool(const Atom &)> &IsExtent);

} // namespace clcheck

#endif

#ifndef CLCHECK_CORE_CONTRACT_H
#define CLCHECK_CORE_CONTRACT_H

#include "Core/Finding.h"

namespace clcheck {

/// One condition on the caller.
struct Clause {
  /// In the order in which a contract lists them.
  enum class Topic : uint8_t { Dimensions, Relation, Overflow, Length };

  Topic About = Topic::Relation;
  /// Valid for --assume.
  std::string Text;

  auto fields() { return std::tie(About, Text); }
  bool operator==(const Clause &) const = default;
};

/// What a kernel's caller must guarantee beyond the stated facts, and what is
/// proved then.
struct Contract {
  std::vector<Clause> Assumes;
  bool HasNoRace = false;
  bool HasNoDivergence = false;
  bool HasNoOverrun = false;
  /// Why the others are left out.
  std::vector<Note> Limits;

  /// The rules that are proved.
  std::vector<std::string> proves() const;
  /// "has no race or overrun", with " if" where conditions follow. Empty if
  /// nothing is proved.
  std::string promise() const;
  /// The conditions, with those of one topic joined by && as far as they fit.
  std::vector<std::string> lines() const;
  /// The same lines as launch facts, for a comment or a command line.
  std::vector<std::string> facts() const;

  auto fields() {
    return std::tie(Assumes, HasNoRace, HasNoDivergence, HasNoOverrun, Limits);
  }
};

} // namespace clcheck

#endif

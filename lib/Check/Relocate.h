#ifndef CLCHECK_CHECK_RELOCATE_H
#define CLCHECK_CHECK_RELOCATE_H

#include "Check/Run.h"

namespace clcheck {

/// Moves places in a text that was put together to where they were written.
class Relocator {
public:
  /// File is the name that the text was checked under.
  Relocator(std::string File, MappedText Mapped)
      : File(std::move(File)), Lines(std::move(Mapped.Text)),
        Segments(std::move(Mapped.Segments)) {}

  /// A place in no segment stays, and one with no line becomes Whole.
  void move(Location &At) const;
  /// Fixes are dropped, since they do not know how the text is quoted.
  void move(CheckedProgram &Checked) const;

  std::optional<Location> Whole;

private:
  void move(Finding &Found) const;
  void move(LineRange &Range) const;

  std::string File;
  SourceText Lines;
  std::vector<TextSegment> Segments;
};

} // namespace clcheck

#endif

#include "Session/Relocate.h"

using namespace llvm;

namespace clcheck {

static void move(Finding &Found, const TextMap &Places) {
  Places.move(Found.At);
  for (Note &Added : Found.Notes)
    Places.move(Added.At);
  for (Claim &Held : Found.Claims)
    Places.move(Held.At);
  for (Location &Anchor : Found.Anchors)
    Places.move(Anchor);
  Found.Fixes.clear();
}

static void move(LineRange &Range, const TextMap &Places) {
  if (!Range.First)
    return;
  Location First{Range.File, Range.First, 1};
  Location Last{Range.File, Range.Last, UINT_MAX};
  Places.move(First);
  Places.move(Last);
  Range = {First.File, First.Line,
           First.File == Last.File ? Last.Line : First.Line};
}

CheckedProgram relocate(CheckedProgram Checked, const TextMap &Places) {
  LintResult &Linted = Checked.Linted;
  for (Finding &Found : Linted.Findings)
    move(Found, Places);
  for (BuildResult &Build : Checked.Builds)
    for (Finding &Found : Build.Findings)
      move(Found, Places);
  for (Gap &Next : Linted.Gaps)
    Places.move(Next.At);
  for (Note &Reason : Linted.Reasons)
    Places.move(Reason.At);
  for (KernelReport &Kernel : Linted.Kernels) {
    Places.move(Kernel.At);
    for (Note &Limit : Kernel.Offered.Limits)
      Places.move(Limit.At);
  }
  for (Suppression &Comment : Linted.Suppressions) {
    Places.move(Comment.At);
    move(Comment.Covers, Places);
  }
  for (LineRange &Range : Linted.Skipped)
    move(Range, Places);
  return Checked;
}

} // namespace clcheck

#include "Device/BuildLog.h"
#include "Device/Status.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace clcheck {

namespace {

using Groups = SmallVector<StringRef, 8>;

class LogReader {
public:
  BuildLog read(StringRef Text, StringRef Source);

private:
  bool readPlaced(StringRef Line);
  bool readUnplaced(StringRef Line);
  void add(StringRef Level, StringRef Message, Location At);

  /// FILE:LINE:COLUMN: warning: text, where the text may look the same.
  Regex ClangStyle{
      ":([0-9]+):([0-9]+): (fatal error|error|warning|note): (.*)$"};
  /// warning: FILE:LINE:COLUMN <Spelling=...>: text
  Regex PoclStyle{"^(error|warning): (.*)$"};
  Regex PoclPlace{":([0-9]+):([0-9]+)(: | <Spelling=)"};
  Regex Labelled{"^(\\(\\): |ptxas |ptxas application[^;]*; )?"
                 "(fatal error|fatal|error|warning) *: *(.*)$",
                 Regex::IgnoreCase};
  /// Failures that drivers word in their own way.
  Regex Failure{"^(Cannot find symbol |JIT session error|Invalid build option|"
                "Unrecognized build options|Error in processing command line|"
                "Error parsing value|Build option .* doesn't support|"
                "Couldn't create Clang invocation|Undefined external function|"
                "\\(file=.*Unresolved external)"};
  /// Unknown wording. "0 errors" and "-Werror" do not match.
  Regex Alarming{"(^|[^-a-z_])(error|warning)( [a-z]*[0-9#][-a-z0-9]*)? ?:",
                 Regex::IgnoreCase};
  /// Progress, and closing lines that repeat a failure without adding to it.
  Regex Chatter{
      "^(In file included from .*|remark: .*|ptxas +(info +:|\\.).*|Done\\.|"
      "(Compilation|Linking|Device build) (started|done|failed)|"
      "Options used by backend compiler:.*|Kernel \".*\" was .*vectorized.*|"
      "Build succeeded\\.|Build failed with error code.*|Command was: ocloc .*|"
      "Failed to (build device program|materialize symbols.*)|"
      "CompilerException (Failed to lookup symbol .*|Optimization error)|"
      "Device .* failed to build the program|Error\\(s\\) while linking:|"
      "Error executing LLVM compilation action\\.|Missing module\\.|"
      "OCLGRIND FATAL ERROR .*|When creating kernel .*|"
      "Could not open file: .*/dep-.*\\.d|"
      "([0-9]+ (warning|error)s?( and )?)+ generated\\.|"
      "[0-9]* *\\|.*|[ ~]*\\^[ ~]*)$"};
  /// Warnings about the driver's own doings, which no kernel can avoid.
  Regex Unavoidable{"is a kernel, so overriding noinline attribute|"
                    "^AVX vector .* changes the ABI|^loop not unrolled"};

  BuildLog Result;
  bool DroppedLast = true;
};

} // namespace

static unsigned number(StringRef Digits) {
  unsigned Value = 0;
  return Digits.getAsInteger(10, Value) ? 0 : Value;
}

void LogReader::add(StringRef Level, StringRef Message, Location At) {
  bool IsError = !Level.equals_insensitive("warning");
  if (size_t Flags = Message.rfind(" [-W");
      Flags != StringRef::npos && Message.ends_with("]")) {
    // A warning that only clcheck's own -Werror brought to light.
    IsError &= !Message.substr(Flags).starts_with(" [-Werror");
    Message = Message.take_front(Flags);
  }
  if (Level == "note") {
    // A built-in's overloads would each bring a note.
    if (!DroppedLast && !Message.starts_with("candidate function"))
      Result.Findings.back().Notes.push_back({std::move(At), Message.str()});
    return;
  }
  Finding Next{(IsError ? BuildErrorRule : BuildWarningRule).str(),
               IsError ? Severity::Error : Severity::Warning, Message.str(),
               std::move(At)};
  // PoCL logs the preprocessor's warnings twice.
  DroppedLast =
      (!IsError && Unavoidable.match(Message)) ||
      any_of(Result.Findings, [&](const Finding &Earlier) {
        return Earlier.At.place() == Next.At.place() &&
               StringRef(Earlier.Message).split('\n').first == Next.Message;
      });
  if (!DroppedLast)
    Result.Findings.push_back(std::move(Next));
}

bool LogReader::readPlaced(StringRef Line) {
  Groups Parts;
  Groups Place;
  if (PoclStyle.match(Line, &Parts) && PoclPlace.match(Parts[2], &Place)) {
    StringRef File = Parts[2].take_front(Place[0].begin() - Parts[2].begin());
    StringRef Message = Parts[2].drop_front(File.size() + Place[0].size());
    if (Place[3] != ": ")
      Message = Message.split(">: ").second;
    add(Parts[1], Message, {File.str(), number(Place[1]), number(Place[2])});
    return true;
  }
  if (!ClangStyle.match(Line, &Parts))
    return false;
  add(Parts[3], Parts[4],
      {Line.drop_back(Parts[0].size()).str(), number(Parts[1]),
       number(Parts[2])});
  return true;
}

bool LogReader::readUnplaced(StringRef Line) {
  Groups Parts;
  if (Labelled.match(Line, &Parts))
    add(Parts[2], Parts[3], {});
  else if (Failure.match(Line))
    add("error", Line, {});
  else if (Alarming.match(Line, &Parts))
    add(Parts[2], Line, {});
  else
    return false;
  return true;
}

static bool isCaretLine(StringRef Line) {
  return Line.contains('^') && Line.ltrim("0123456789 |~^\t").empty();
}

BuildLog LogReader::read(StringRef Text, StringRef Source) {
  SmallVector<StringRef> Lines;
  SplitString(Text, Lines, StringRef("\r\n\0", 3));
  bool InDiagnostic = false;
  bool AfterCaret = false;
  for (auto [Index, Whole] : enumerate(Lines)) {
    StringRef Line = Whole.trim();
    bool IsIndented = isSpace(Whole.front());
    // The quoted source, its carets, and the replacement suggested below them.
    bool IsSnippet =
        InDiagnostic &&
        (isCaretLine(Line) ||
         (Index + 1 < Lines.size() && isCaretLine(Lines[Index + 1])) ||
         (AfterCaret && IsIndented));
    AfterCaret = isCaretLine(Line);
    if (Line.empty() || (IsSnippet && (IsIndented || !ClangStyle.match(Line))))
      continue;
    if (Chatter.match(Line)) {
      InDiagnostic &= IsIndented;
    } else if (InDiagnostic && Source.contains(Line)) {
      // As from a #pragma message of several lines.
      if (!DroppedLast && !IsIndented)
        Result.Findings.back().Message += ("\n" + Line).str();
    } else if (readPlaced(Line) || readUnplaced(Line)) {
      InDiagnostic = true;
    } else if (InDiagnostic && IsIndented && !DroppedLast &&
               Result.Findings.back().At.Line == 0) {
      Result.Findings.back().Message += (" " + Line).str();
    } else {
      InDiagnostic = false;
      Result.Remarks.push_back(Line.str());
    }
  }
  return std::move(Result);
}

bool namesSourceString(StringRef File) {
  StringRef Name = sys::path::filename(File);
  return Name.starts_with("<") || Name.starts_with("tempfile") ||
         File == "input.cl" || all_of(File, isDigit);
}

BuildResult judgeBuild(StringRef FailedCall, int32_t Status, StringRef Text,
                       StringRef Source) {
  BuildLog Log = parseBuildLog(Text, Source);
  // No compiler lets an error in the source pass, so this one is quoted text.
  // An assembler's error does get past Intel's driver.
  erase_if(Log.Findings, [&](const Finding &Found) {
    bool IsQuoted = FailedCall.empty() && Found.Level == Severity::Error &&
                    Found.At.Line && Found.At.File != "<inline asm>";
    if (IsQuoted)
      Log.Remarks.push_back(Found.Message);
    return IsQuoted;
  });
  BuildResult Result{"", BuildStatus::Passed, std::move(Log.Findings),
                     std::move(Log.Remarks)};
  auto IsError = [](const Finding &Found) {
    return Found.Level == Severity::Error;
  };
  if (!FailedCall.empty() && none_of(Result.Findings, IsError)) {
    std::string Failure =
        (FailedCall + " returned " + statusName(Status)).str();
    if (Status != BuildFailure && Status != InvalidOptions &&
        FailedCall != "clCreateKernelsInProgram")
      // Not the program's fault, so nothing is known about the program.
      return {.Status = BuildStatus::Crashed, .Trouble = "failed: " + Failure};
    Result.Findings.push_back({BuildErrorRule.str(), Severity::Error, Failure});
  }
  if (any_of(Result.Findings, IsError))
    Result.Status = BuildStatus::Failed;
  else if (!Result.Findings.empty())
    Result.Status = BuildStatus::Warned;
  return Result;
}

void readPtxasFigures(StringRef Text, MutableArrayRef<Resources> Kernels) {
  Resources *Current = nullptr;
  for (StringRef Line : split(Text, '\n')) {
    auto Take = [&](StringRef Pattern, int64_t Resources::*Figure) {
      if (Groups Parts; Current && Regex(Pattern).match(Line, &Parts))
        Current->*Figure = number(Parts[1]);
    };
    if (StringRef Name = Line.split("Function properties for ").second.trim();
        !Name.empty()) {
      Current = find_if(
          Kernels, [&](const Resources &Next) { return Next.Kernel == Name; });
      if (Current == Kernels.end())
        Current = nullptr;
    }
    Take("([0-9]+) bytes stack frame", &Resources::Private);
    Take("([0-9]+) bytes spill stores", &Resources::Spills);
    Take("Used ([0-9]+) registers", &Resources::Registers);
  }
}

BuildLog parseBuildLog(StringRef Text, StringRef Source) {
  return Text.trim().empty() ? BuildLog() : LogReader().read(Text, Source);
}

} // namespace clcheck

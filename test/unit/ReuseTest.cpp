// A check that skips what an earlier one found clean must say the same as one
// that starts afresh.

#include "Lint/Reuse.h"
#include "Support/Wire.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include <gtest/gtest.h>

using namespace clcheck;
using namespace llvm;

namespace {

/// Only a large program has bodies skipped.
std::string withPrelude(StringRef Code) {
  std::string Text;
  for (unsigned Helper = 0; Helper < 40; ++Helper) {
    Text += formatv("uint prelude{0}(uint x) {{", Helper);
    for (unsigned Statement = 0; Statement < 100; ++Statement)
      Text += " x ^= 3u;";
    Text += " return x; }\n";
  }
  return Text + Code.str();
}

Task taskFor(StringRef Code, ArrayRef<std::string> Options = {}) {
  Task Asked{{.File = "/reuse.cl", .Text = withPrelude(Code)}};
  Asked.Source.Options.Folder = "/";
  cantFail(Asked.Source.Options.addAll(Options));
  return Asked;
}

std::vector<std::string> linesOf(const LintResult &Result) {
  std::vector<std::string> Lines = {Result.Trouble};
  for (const Finding &Found : Result.Findings)
    Lines.push_back(
        formatv("{0}: {1} [{2}]", Found.At.Line, Found.Message, Found.Rule));
  for (const Gap &Left : Result.Gaps)
    Lines.push_back(formatv("{0}: {1}", Left.At.Line, Left.Reason));
  return Lines;
}

struct Comparison {
  LintResult Fresh;
  /// Whether the last of Before, checked once more, has bodies skipped. If not,
  /// the comparison shows little.
  bool Skips = true;
};

/// Checks After with what is known of all in Before, as on the command line and
/// as in an editor.
Comparison expectSame(ArrayRef<Task> Before, const Task &After) {
  Profile Device = Profile::generic();
  Comparison Made{lint(After, Device, {}).Result};
  for (bool InEditor : {false, true}) {
    LintSettings Settings{.SkipsCleanKernels = InEditor};
    for (const Task &Earlier : Before)
      for (uint64_t Key : lint(Earlier, Device, Settings).Result.Clean)
        Settings.Clean.insert(Key);
    Made.Skips &= cantFail(Reuse::parse(Before.back(), Device, Settings))
                      ->hasSkippedBodies();
    LintResult Again = lint(After, Device, Settings).Result;
    EXPECT_EQ(linesOf(Again), linesOf(Made.Fresh));
    EXPECT_TRUE(wire::encode(Again.Findings) ==
                wire::encode(Made.Fresh.Findings));
  }
  return Made;
}

/// Code has "{0}" where the edit is.
Task edited(StringRef Code, StringRef Text,
            ArrayRef<std::string> Options = {}) {
  auto [Head, Tail] = Code.split("{0}");
  return taskFor((Head + Text + Tail).str(), Options);
}

/// For a program in which no body may be skipped.
void expectFoundAfterEdit(StringRef Code, StringRef Old, StringRef New,
                          ArrayRef<std::string> Options) {
  LintResult Fresh =
      expectSame(edited(Code, Old, Options), edited(Code, New, Options)).Fresh;
  EXPECT_FALSE(Fresh.HasCompileErrors || Fresh.Findings.empty());
}

/// The edit must change what is reported, and is
/// tried in both directions.
void expectEditNoticed(StringRef Code, StringRef Old, StringRef New) {
  Task First = edited(Code, Old);
  Task Second = edited(Code, New);
  Comparison Done = expectSame(First, Second);
  Comparison Undone = expectSame(Second, First);
  EXPECT_TRUE(Done.Skips || Undone.Skips);
  EXPECT_FALSE(Done.Fresh.HasCompileErrors || Undone.Fresh.HasCompileErrors);
  EXPECT_NE(linesOf(Done.Fresh), linesOf(Undone.Fresh));
}

TEST(Reuse, ChangesNoResultOfTheRulesTests) {
  unsigned Compared = 0;
  std::error_code Failed;
  for (sys::fs::directory_iterator Next(RULE_TESTS, Failed), End; Next != End;
       Next.increment(Failed)) {
    if (!StringRef(Next->path()).ends_with(".cl"))
      continue;
    SCOPED_TRACE(Next->path());
    Task Asked = taskFor((*MemoryBuffer::getFile(Next->path()))->getBuffer());
    Compared += expectSame(Asked, Asked).Skips;
  }
  EXPECT_GE(Compared, 20U);
}

TEST(Reuse, FollowsAKernelIntoASkippedHelper) {
  expectEditNoticed(R"(
    void put(global int *a, size_t i, int x) { a[i] = x; }
    kernel void k(global int *a) { {0} })",
                    "a[get_global_id(0)] = 1;",
                    "put(a, get_global_id(0) / 2, (int)get_global_id(0));");
}

TEST(Reuse, NoticesAnEditedHelperOfACleanKernel) {
  expectEditNoticed(R"(
    int slot(void) { return {0}; }
    int via(void) { return slot(); }
    kernel void k(global int *a) {
      int t[4] = {1, 2, 3, 4};
      a[get_global_id(0)] = t[via()];
    })",
                    "3", "4");
}

TEST(Reuse, NoticesAMacroOrATypeThatChanges) {
  expectEditNoticed("#define N {0}\n"
                    "int last(void) { int t[4] = {1}; return t[N]; }",
                    "3", "4");
  expectEditNoticed("typedef int Row[{0}];\n"
                    "int last(void) { Row t = {1}; return t[4]; }",
                    "5", "4");
}

TEST(Reuse, NoticesTheHeadOfACallee) {
  expectEditNoticed(R"(
    {0} int old(void) { return 1; }
    int user(void) { return old(); })",
                    "", "__attribute__((deprecated))");
}

TEST(Reuse, TakesRangesFromAnEditedCaller) {
  expectEditNoticed(R"(
    uchar low(uint x) { return x; }
    kernel void k(global uchar *a, uint n) {
      a[get_global_id(0)] = low({0});
    })",
                    "n & 255u", "n << 4");
}

TEST(Reuse, MovesAFindingInAMacroToItsNextUse) {
  expectEditNoticed(R"(
    #define PAIR(a, b) ((int2)((a, b)))
    int2 first(int a, int b) { return {0}; }
    int2 second(int a, int b) { return PAIR(a, b); })",
                    "PAIR(a, b)", "(int2)(a, b)");
}

TEST(Reuse, SeesAPragmaInABody) {
  expectEditNoticed(R"(
    void first(void) {
      {0}
    }
    int second(int x) { x == 1; return x; })",
                    "#pragma clang diagnostic ignored \"-Wunused-comparison\"",
                    "");
}

TEST(Reuse, TakesNoFunctionForUnusedThatASkippedBodyCalls) {
  Task Asked = taskFor(R"(
    #pragma clang diagnostic warning "-Wunused-function"
    static int helper(void) { return 1; }
    int user(void) { return helper(); }
    int edited(void) { return 0; })");
  Task Edited = Asked;
  Edited.Source.Text += "int added(void) { return helper(); }";
  EXPECT_TRUE(expectSame(Asked, Edited).Fresh.Findings.empty());
}

TEST(Reuse, FindsTheOtherUseOfAPunnedField) {
  expectEditNoticed(R"(
    typedef struct { float x; } Box;
    int bits(Box *b) { return *(int *)&b->x; }
    void fill(Box *b) { {0} })",
                    "", "b->x = 1;");
}

TEST(Reuse, JudgesADoubleLiteralByTheWholeProgram) {
  StringRef Edited = "\nfloat scale(float x) { return x * {0}; }";
  expectEditNoticed(("#define REAL float\n"
                     "int other(void) { REAL r = 1; return r > 0; }" +
                     Edited)
                        .str(),
                    "0.1f", "0.1");
  expectEditNoticed("int other(void) { {0} r = 1; return r > 0; }\n"
                    "float scale(float x) { return x * 0.1; }",
                    "float", "double");
}

TEST(Reuse, MovesAMissingPragmaToItsNextUse) {
  expectEditNoticed(R"(
    void first(global long *p) { {0} }
    void second(global long *p) { atom_inc(p); })",
                    "", "atom_inc(p);");
}

TEST(Reuse, TellsAMacrosBodyFromItsArgument) {
  expectEditNoticed("#define TEMPORARY(n) int {0} = 1\n"
                    "int user(int x) { { TEMPORARY(x); return x; } }",
                    "x", "n");
  expectEditNoticed("#define SUM(e) {0}\n"
                    "void user(int a) { SUM(a + 1); }",
                    "a + 1", "e");
  expectEditNoticed(
      "#define TWO(e) void first(void) {} void second(int a) { {0}; }\n"
      "TWO(a + 1)",
      "a + 1", "e");
}

TEST(Reuse, NoticesATypeInAHeadOrABody) {
  expectEditNoticed(R"(
    enum Shift { N = {0} } first(void) { return N; }
    int second(int x) { return x << N; })",
                    "3", "40");
  expectEditNoticed(
      R"(
    kernel void k(global float4 *out) {
      float t[8] = {1};
      out[get_global_id(0)] = *(float4 *)(t + 1);
    }
    void other(void) { {0} })",
      "", "struct __attribute__((packed)) Loose { char c; int i; } unused;");
}

TEST(Reuse, MixesNoFactsOfTwoVariants) {
  StringRef Code = R"(
    uint masked(uint n) { return n & {0}; }
    kernel void k(global uchar *a, uint n) { a[get_global_id(0)] = masked(n); })";
  Task Wide = edited(Code, "0xFFFFu");
  Comparison Made = expectSame({edited(Code, "0xFFu"), Wide}, Wide);
  EXPECT_TRUE(Made.Skips && !Made.Fresh.Findings.empty());
}

TEST(Reuse, FindsACycleOfBodiesThatWereCleanApart) {
  auto Calling = [](StringRef First, StringRef Second) {
    return taskFor(formatv("int f(int x); int g(int x);\n"
                           "int f(int x) {{ return {0}; }\n"
                           "int g(int x) {{ return {1}; }",
                           First, Second)
                       .str());
  };
  Comparison Made = expectSame({Calling("g(x)", "x"), Calling("x", "f(x)")},
                               Calling("g(x)", "f(x)"));
  EXPECT_TRUE(Made.Skips && !Made.Fresh.Findings.empty());
}

TEST(Reuse, FollowsABlockAtProgramScope) {
  expectFoundAfterEdit(R"(
    int slot(void) { return {0}; }
    int (^const next)(void) = ^{ return slot(); };
    kernel void k(global int *a) {
      int t[4] = {1, 2, 3, 4};
      a[get_global_id(0)] = t[next()];
    })",
                       "3", "4", {"-cl-std=CL2.0"});
}

TEST(Reuse, FindsTheOtherUseOfAPunnedPointerAtProgramScope) {
  expectFoundAfterEdit(R"(
    private float *global p;
    void fill(void) { *p = 1; }
    int bits(void) { return {0}; })",
                       "0", "*(private int *)p", {"-cl-std=CL2.0"});
}

TEST(Reuse, LosesNoOptionalWarning) {
  expectFoundAfterEdit(R"(
    struct Padded { char c; int i; };
    int first(void) { return {0}; }
    int second(void) { return sizeof(struct Padded); })",
                       "sizeof(struct Padded)", "0", {"-Wpadded"});
}

TEST(Reuse, NoticesALaunchComment) {
  expectEditNoticed(R"(
    // clcheck: local-size={0}
    kernel void k(global int *a) {
      local int t[8];
      t[get_local_id(0)] = 1;
      a[get_global_id(0)] = t[get_local_id(0)];
    })",
                    "8", "16");
}

TEST(Reuse, ReportsErrorsInBodiesThatWereClean) {
  StringRef Users = "int user(void) { return helper(1); }";
  Comparison Made =
      expectSame(taskFor(("int helper(int x) { return x; }\n" + Users).str()),
                 taskFor(("int helper(void) { return 1; }\n" + Users).str()));
  EXPECT_TRUE(Made.Skips && Made.Fresh.HasCompileErrors);
}

} // namespace

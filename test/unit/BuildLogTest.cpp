// The files in logs/ are what real drivers returned, named DRIVER-CASE.

#include "Device/BuildLog.h"
#include "llvm/Support/MemoryBuffer.h"
#include <gtest/gtest.h>

using namespace clcheck;

namespace {

using Lines = std::vector<std::string>;

/// "LINE:COLUMN severity: message" for each finding, then "? text" for remarks.
Lines summarize(llvm::StringRef Text) {
  BuildLog Log = parseBuildLog(Text);
  Lines Summary;
  for (const Finding &Found : Log.Findings)
    Summary.push_back(llvm::formatv("{0}:{1} {2}: {3}", Found.At.Line,
                                    Found.At.Column, nameOf(Found.Level),
                                    Found.Message));
  for (const std::string &Remark : Log.Remarks)
    Summary.push_back("? " + Remark);
  return Summary;
}

std::string load(const std::string &Name) {
  auto File = llvm::MemoryBuffer::getFile(LOG_FOLDER + Name + ".log");
  EXPECT_TRUE(File) << Name;
  return File ? (*File)->getBuffer().str() : "";
}

Lines read(const std::string &Name) { return summarize(load(Name)); }

TEST(BuildLog, ChatterIsNothing) {
  for (const char *Name : {"nvidia-580-clean", "nvidia-580-opt-nv-verbose",
                           "intel-cpu-2026-clean", "pocl-3.1-wide-vector"})
    EXPECT_EQ(read(Name), Lines()) << Name;
}

TEST(BuildLog, OneWarningReadsAlikeInEveryFormat) {
  for (const char *Name : {"nvidia-580-warning", "intel-cpu-2026-warning",
                           "oclgrind-21.10-warning", "rusticl-22.3-opt-Werror"})
    EXPECT_EQ(read(Name),
              Lines{"3:12 warning: equality comparison result unused"})
        << Name;
}

TEST(BuildLog, NotesBelongToTheirDiagnostic) {
  BuildLog Log = parseBuildLog(load("nvidia-580-macro"));
  ASSERT_EQ(Log.Findings.size(), 2U);
  ASSERT_EQ(Log.Findings[0].Notes.size(), 3U);
  EXPECT_EQ(Log.Findings[0].Notes[1].Message, "expanded from macro 'INNER'");
  EXPECT_EQ(Log.Findings[0].Notes[1].At.Line, 1U);
  EXPECT_TRUE(Log.Remarks.empty());
}

TEST(BuildLog, HeadersKeepTheirNames) {
  BuildLog Log = parseBuildLog(load("nvidia-580-header-error"));
  ASSERT_FALSE(Log.Findings.empty());
  EXPECT_EQ(Log.Findings[0].At.File, "inc/bad.h");
  EXPECT_TRUE(Log.Remarks.empty());
}

TEST(BuildLog, PoclPlacesAMacroAtItsUse) {
  EXPECT_EQ(read("pocl-3.1-macro"),
            Lines{"5:14 error: use of undeclared identifier 'missing'"});
  EXPECT_EQ(read("pocl-3.1-opt-D-string"),
            Lines{"1:23 error: use of undeclared identifier 'ab'"});
}

TEST(BuildLog, PoclsRepetitionIsDropped) {
  EXPECT_EQ(
      llvm::count(read("pocl-3.1-warning-kinds"), "1:2 warning: look here"), 1);
}

TEST(BuildLog, AFailedLinkIsOneError) {
  for (const char *Name : {"nvidia-580-link-error", "intel-cpu-2026-link-error",
                           "pocl-3.1-link-error", "rusticl-22.3-link-error"}) {
    Lines Summary = read(Name);
    ASSERT_EQ(Summary.size(), 1U) << Name;
    EXPECT_TRUE(Summary[0].starts_with("0:0 error: ")) << Summary[0];
    EXPECT_NE(Summary[0].find("elsewhere"), std::string::npos) << Summary[0];
  }
}

TEST(BuildLog, BackEndsHaveNoPlace) {
  EXPECT_EQ(read("nvidia-580-recursion"),
            Lines{"0:0 warning: Stack size for entry function 'k' cannot be "
                  "statically determined"});
  EXPECT_TRUE(read("nvidia-580-params-too-big")
                  .at(0)
                  .starts_with("0:0 error: Formal parameter space"));
  EXPECT_EQ(read("nvidia-580-foreign-asm").at(0),
            "0:0 error: Parsing error near 'st': syntax error");
  EXPECT_EQ(
      read("intel-cpu-2026-recursion"),
      Lines{"0:0 error: Unsupported recursive call in function: k f.cached"});
  EXPECT_EQ(read("intel-cpu-2026-foreign-asm"),
            Lines{"1:2 error: invalid instruction mnemonic 'v_mov_b32'"});
  EXPECT_EQ(read("ocloc-22.43-error").size(), 1U);
}

TEST(BuildLog, WhatIsNotUnderstoodIsKept) {
  EXPECT_EQ(summarize("Frobnicating 3 kernels\r\n0 errors\n"),
            (Lines{"? Frobnicating 3 kernels", "? 0 errors"}));
  EXPECT_EQ(summarize("\"k.cl\", line 3: warning: unused"),
            Lines{"0:0 warning: \"k.cl\", line 3: warning: unused"});
}

TEST(BuildLog, QuotedSourceIsNoDiagnostic) {
  EXPECT_EQ(
      summarize("a.cl:2:1: warning: unused label\nerror: return;\n^~~~~~\n"),
      Lines{"2:1 warning: unused label"});
}

} // namespace

#include "Analysis/Policy/CallersData.h"
#include "Analysis/Policy/Excuses.h"
#include "Analysis/Simulation/Simulator.h"
#include "Analysis/Witness/LaunchSpace.h"
#include "Frontend/Lowering.h"
#include "Frontend/ParsedProgram.h"
#include "Lint/Kernels.h"
#include <gtest/gtest.h>

using namespace clcheck;

namespace {

/// Body is that of a kernel with the buffers 'in' and 'out' and an integer 'n'.
void withModel(llvm::StringRef Body,
               llvm::function_ref<void(const KernelModel &)> Check) {
  Program Text{.File = "/policy.cl",
               .Text = "#define LID get_local_id(0)\n"
                       "#define GID get_global_id(0)\n"
                       "#define SYNC barrier(CLK_LOCAL_MEM_FENCE)\n"
                       "kernel void k(global const int *in, global int *out, "
                       "int n) {" +
                       Body.str() + "}"};
  Profile Device = Profile::generic();
  std::unique_ptr<ParsedProgram> Parsed =
      llvm::cantFail(ParsedProgram::parse(Text, Device));
  ASSERT_FALSE(Parsed->hasErrors()) << Text.Text;
  LaunchFacts Unstated;
  SourceFacts Source(*Parsed, Unstated, "");
  std::unique_ptr<LoweredProgram> Lowered = lower(*Parsed, Source.kernels());
  bool WasVisited = false;
  KernelWalker(Source, *Lowered, nullptr)
      .visit(*Source.kernels().front(), [&](KernelFacts &Facts) {
        WasVisited = true;
        Check(Facts.model());
      });
  EXPECT_TRUE(WasVisited);
}

Launch twoGroups(uint64_t Size, int64_t N) {
  return {.Local = {Size, 1, 1}, .Global = {2 * Size, 1, 1}, .Inputs = {N}};
}

/// Runs one part of a kernel on launches that the test chooses.
struct Bench {
  Bench(const KernelModel &Model, Part Wanted)
      : Watched(findSuspects(Model, Wanted)), Needed(Model, Watched),
        Space(Model, Needed),
        Machine(Model, Watched, Needed, Space.inputs(), Space.constants()) {}

  Watch Watched;
  Slice Needed;
  LaunchSpace Space;
  Simulator Machine;
};

/// Of Other as an excuse for the first failure of Failing. Empty if it has
/// none.
std::optional<Objection> objection(llvm::StringRef Body, Part Wanted,
                                   const Launch &Failing, const Launch &Other) {
  std::optional<Objection> Raised;
  withModel(Body, [&](const KernelModel &Model) {
    Bench Used(Model, Wanted);
    Trial Accused = Used.Machine.run(Failing);
    if (!Accused.Faults.empty())
      Raised = ExcuseTerms(Model, Used.Machine.code(), Accused,
                           Accused.Faults.front())
                   .objectionTo(Used.Machine.run(Other));
  });
  return Raised;
}

/// Whether the first race on a buffer is left to the caller's data.
std::optional<bool> isCallersRace(llvm::StringRef Body) {
  std::optional<bool> IsCallers;
  withModel(Body, [&](const KernelModel &Model) {
    Trial Seen = Bench(Model, Part::Buffers).Machine.run(twoGroups(16, 1));
    if (!Seen.Faults.empty())
      IsCallers = !conditionOnData(Model, Seen.Faults.front()).empty();
  });
  return IsCallers;
}

TEST(LaunchShape, HasOnlyTheDimensionsThatIdsTellApart) {
  withModel("out[LID] = 0;", [](const KernelModel &Model) {
    LaunchShape Shape(Model);
    EXPECT_EQ(Shape.sensibleGroup({8, 8, 8}), (Extent{8, 1, 1}));
    EXPECT_EQ(Shape.sensibleGroup({1, 1, 1}), std::nullopt);
    EXPECT_FALSE(Shape.spansGroups(0));
  });
}

TEST(LaunchShape, IsThinOnlyWhereNoLocalIdIsRead) {
  withModel("out[get_global_id(1) * n + LID] = 0;",
            [](const KernelModel &Model) {
              LaunchShape Shape(Model);
              EXPECT_EQ(Shape.sensibleGroup({8, 1, 1}), (Extent{8, 1, 1}));
              EXPECT_EQ(Shape.sensibleGroup({1, 8, 1}), std::nullopt);
              EXPECT_TRUE(Shape.spansGroups(1));
            });
}

TEST(LaunchShape, IsOneGroupIfTheGlobalIdIndexesLocalMemory) {
  withModel("local int t[64]; t[GID] = 1; SYNC; out[GID] = t[0];",
            [](const KernelModel &Model) {
              EXPECT_FALSE(LaunchShape(Model).spansGroups(0));
            });
  withModel("local int t[64]; t[GID % 64] = 1; SYNC; out[GID] = t[0];",
            [](const KernelModel &Model) {
              EXPECT_TRUE(LaunchShape(Model).spansGroups(0));
            });
}

TEST(Excuses, AGroupThatFitsItsTileExcusesOneThatDoesNot) {
  const char *Body = "local int t[16]; t[LID] = 1; SYNC; out[GID] = t[0];";
  EXPECT_EQ(objection(Body, Part::Groups, twoGroups(32, 0), twoGroups(16, 0)),
            Objection::None);
  EXPECT_EQ(objection(Body, Part::Groups, twoGroups(32, 0), twoGroups(64, 0)),
            Objection::FailsToo);
}

TEST(Excuses, ALoopThatRunsOnceExcusesNoRaceAcrossItsBackEdge) {
  EXPECT_EQ(objection("local int t[16]; for (int i = 0; i < n; i++) {"
                      "t[LID] = i; SYNC; out[GID] += t[LID ^ 1]; }",
                      Part::Groups, twoGroups(16, 4), twoGroups(16, 1)),
            Objection::ExercisesLess);
}

TEST(Excuses, AGuardThatNeverTriggersExcusesNoDivergence) {
  EXPECT_EQ(objection("if (GID >= n) return; SYNC;", Part::Groups,
                      twoGroups(16, 20), twoGroups(16, 32)),
            Objection::ExercisesLess);
}

TEST(Excuses, AGroupMustFillItsTile) {
  EXPECT_EQ(objection("local int t[16]; t[LID] = 1; SYNC; out[GID] = t[15 - "
                      "LID]; t[LID] = 2;",
                      Part::Groups, twoGroups(16, 0), twoGroups(8, 0)),
            Objection::GroupTooSmall);
}

TEST(CallersData, IndicesKeepWorkItemsApartUnlessTheyMustCollide) {
  EXPECT_EQ(isCallersRace("out[in[GID]]++;"), true);
  EXPECT_EQ(isCallersRace("out[in[GID] & 3]++;"), false);
}

TEST(CallersData, AMatchMayBeUniqueButNotAThreshold) {
  EXPECT_EQ(isCallersRace("if (in[GID] / 8 == n) *out = GID;"), true);
  EXPECT_EQ(isCallersRace("if (in[GID] > n) *out = GID;"), false);
}

} // namespace

#include "Core/LaunchFacts.h"
#include <gtest/gtest.h>

using namespace clcheck;

namespace {

std::optional<int64_t> evaluate(llvm::StringRef Text) {
  std::optional<FactExpression> Parsed =
      llvm::expectedToOptional(FactExpression::parseLength(Text));
  if (!Parsed)
    return std::nullopt;
  return Parsed->evaluate(
      [](const Quantity &Named) { return Named.Name == "w" ? 10 : 3; });
}

TEST(FactExpression, FollowsPrecedence) {
  EXPECT_EQ(evaluate("w*h"), 30);
  EXPECT_EQ(evaluate(" (w + 2) * h - 1 "), 35);
  EXPECT_EQ(evaluate("w-h-1"), 6);
  EXPECT_EQ(evaluate("1+w/h*2"), 7);
  EXPECT_EQ(evaluate("0x10+010"), 26);
}

TEST(FactExpression, RejectsWhatIsNoLength) {
  for (const char *Text :
       {"", "w*", "(w", "w h", "1.5", "-1", "w/0", "9223372036854775807*2"})
    EXPECT_EQ(evaluate(Text), std::nullopt) << Text;
}

std::optional<int64_t> condition(llvm::StringRef Text) {
  std::optional<FactExpression> Parsed =
      llvm::expectedToOptional(FactExpression::parseCondition(Text));
  if (!Parsed)
    return std::nullopt;
  return Parsed->evaluate([](const Quantity &Named) -> std::optional<int64_t> {
    if (Named.Is == Quantity::Kind::LocalSize)
      return 16 + Named.Dimension;
    return Named.Name == "p.w" ? std::optional(10) : std::nullopt;
  });
}

TEST(FactExpression, ReadsConditionsAsC) {
  EXPECT_EQ(condition("p.w + 6 == local_size(0) && !(p.w < 0)"), 1);
  EXPECT_EQ(condition("pow2(local_size(1)) || p.w % 4 == 0"), 0);
  EXPECT_EQ(condition("1 << 2 + 1 == 8"), 1);
  EXPECT_EQ(condition("p.w * 4294967296 > 0"), 1);
  EXPECT_EQ(condition("unknown > 0 && 0"), 0);
}

TEST(FactExpression, RejectsWhatIsNoCondition) {
  for (const char *Text : {"", "p.w >", "p.w = 1", "local_size(3) > 0",
                           "sqrt(4) > 1", "len() > 0"})
    EXPECT_EQ(condition(Text), std::nullopt) << Text;
}

TEST(LaunchFacts, OmittedDimensionsAreOne) {
  LaunchFacts Facts;
  EXPECT_EQ(toString(Facts.add("local-size", "16, 4")), "");
  EXPECT_EQ(toString(Facts.add("global-offset", "8")), "");
  EXPECT_EQ(Facts.LocalSize, (Extent{16, 4, 1}));
  EXPECT_EQ(Facts.GlobalOffset, (Extent{8, 0, 0}));
}

TEST(LaunchFacts, MayBeRepeatedButNotContradicted) {
  LaunchFacts Facts;
  EXPECT_EQ(toString(Facts.add("arg", "n=-4")), "");
  EXPECT_EQ(toString(Facts.add("arg", "n=-0x4")), "");
  EXPECT_EQ(toString(Facts.add("arg", "n=4")), "arg=n=4 contradicts arg=n=-4");
}

TEST(LaunchFacts, OneThatIsRefusedChangesNothing) {
  LaunchFacts Facts;
  EXPECT_EQ(toString(Facts.add("global-size", "36,4")), "");
  EXPECT_NE(toString(Facts.add("global-size", "1,1,1,1,1")), "");
  EXPECT_EQ(Facts.spelled(), std::vector<std::string>{"global-size=36,4"});
}

} // namespace

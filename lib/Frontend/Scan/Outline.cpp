#include "Frontend/Scan/Outline.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace clcheck {

namespace {

class Reader {
public:
  Reader(StringRef Text, Outline &Into) : Text(Text), Into(Into) {}

  void readDirective(ArrayRef<RawToken> Line);
  void readCode(const RawToken &Before, const RawToken &Next,
                const RawToken &After);

private:
  struct Nesting {
    int Braces = 0, Parentheses = 0;
  };

  size_t offsetOf(const RawToken &Next) const {
    return Next.Text.begin() - Text.begin();
  }

  StringRef Text;
  Outline &Into;
  Nesting Depth;
  /// With the depth at each one's #if, at which its other branches start too.
  std::vector<std::pair<size_t, Nesting>> Open;
  bool IsInEnum = false;
};

} // namespace

static std::string aliasIn(ArrayRef<RawToken> Body) {
  if (Body.size() == 3 && Body[0] == "(" && Body[2] == ")")
    Body = Body.slice(1, 1);
  return Body.size() == 1 && Body[0].isName() ? Body[0].Text.str() : "";
}

void Reader::readDirective(ArrayRef<RawToken> Line) {
  if (Line.size() < 2)
    return;
  StringRef Name = Line[1].Text;
  if (Name == "define" && Line.size() > 2)
    Into.Definitions.push_back({Line[2].Text.str(), offsetOf(Line[2]),
                                /*IsMacro=*/true, aliasIn(Line.drop_front(3))});
  if (Name == "include" && Line.size() > 2)
    Into.Includes.push_back(
        Text.slice(offsetOf(Line[2]), Line.back().Text.end() - Text.begin())
            .trim("\"<>")
            .str());
  Outline::Branch Next{.Begin = offsetOf(Line.back())};
  if (!Open.empty() &&
      (Name == "endif" || Name == "else" || Name.starts_with("elif"))) {
    Next.Earlier = Open.back().first;
    Into.Branches[Open.back().first].End = offsetOf(Line.front());
    if (Name != "endif")
      Depth = Open.back().second;
    Open.pop_back();
  }
  if (Name == "else")
    Next.Condition = {"1"};
  else if (!Name.consume_front("if") && !Name.consume_front("elif"))
    return;
  if (Name == "ndef")
    Next.Condition.emplace_back("!");
  if (Name == "def" || Name == "ndef")
    Next.Condition.emplace_back("defined");
  for (const RawToken &Part : Line.drop_front(2))
    Next.Condition.push_back(Part.Text.str());
  if (!Open.empty())
    Next.Parent = Open.back().first;
  Open.emplace_back(Into.Branches.size(), Depth);
  Into.Branches.push_back(std::move(Next));
}

void Reader::readCode(const RawToken &Before, const RawToken &Next,
                      const RawToken &After) {
  Depth.Braces += (Next == "{") - (Next == "}");
  Depth.Parentheses += (Next == "(") - (Next == ")");
  IsInEnum = Next == "enum" || (IsInEnum && Next != "}" && Next != ";");
  if (!Next.isName() || Depth.Parentheses)
    return;
  bool IsDeclarator =
      (Before.isName() || Before == "*" || Before == "}" || Before == ",") &&
      (is_contained({"(", ";", "=", "[", ",", "{"}, After.Text) ||
       After == "__attribute__");
  bool IsEnumerator =
      IsInEnum && Depth.Braces == 1 && (Before == "{" || Before == ",");
  if (IsEnumerator || (Depth.Braces == 0 && IsDeclarator))
    Into.Definitions.push_back({Next.Text.str(), offsetOf(Next)});
}

Outline::Outline(StringRef Text) {
  Reader Read(Text, *this);
  std::vector<RawToken> Tokens = rawTokens(Text);
  RawToken Before;
  for (ArrayRef<RawToken> Rest = Tokens; !Rest.empty();) {
    const RawToken *First = &Rest.consume_front();
    MentionsKernel |= *First == "kernel" || *First == "__kernel";
    if (!First->IsInDirective) {
      Read.readCode(Before, *First, Rest.empty() ? RawToken() : Rest.front());
      Before = *First;
    } else if (First->StartsDirective) {
      Read.readDirective({First, Rest.take_while([](const RawToken &Next) {
                                       return Next.IsInDirective &&
                                              !Next.StartsDirective;
                                     }).size() +
                                     1});
    }
  }
}

std::optional<size_t> Outline::branchAt(size_t Offset) const {
  for (size_t Index = Branches.size(); Index--;)
    if (Branches[Index].Begin < Offset && Offset < Branches[Index].End)
      return Index;
  return std::nullopt;
}

} // namespace clcheck

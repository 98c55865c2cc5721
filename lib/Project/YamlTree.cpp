#include "Project/YamlTree.h"
#include "Support/Text.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace clcheck {

namespace {

class TreeBuilder {
public:
  TreeBuilder() {
    Sources.setDiagHandler(
        [](const SMDiagnostic &Said, void *Self) {
          static_cast<TreeBuilder *>(Self)->fail(Said.getLineNo(),
                                                 Said.getMessage());
        },
        this);
  }

  void fail(unsigned Line, const Twine &Message) {
    if (Problem.empty())
      Problem = (Twine(Line) + ": " + Message).str();
  }

  unsigned lineOf(const yaml::Node &Node) const {
    SMLoc At = Node.getSourceRange().Start;
    return Sources.FindBufferContainingLoc(At) ? Sources.FindLineNumber(At) : 1;
  }

  YamlTree build(yaml::Node *Node, unsigned Depth) {
    constexpr unsigned MaxDepth = 32;
    constexpr size_t MostNodes = 1'000'000;
    if (!Node || !Problem.empty())
      return {};
    size_t Before = Nodes++;
    YamlTree Tree{.Line = lineOf(*Node)};
    if (Depth > MaxDepth || Nodes > MostNodes)
      fail(Tree.Line, "it is too large, or nested too deeply");
    else
      fill(Tree, *Node, Depth);
    if (!Node->getAnchor().empty())
      Anchors[Node->getAnchor()] = {Tree, Nodes - Before};
    return Tree;
  }

  SourceMgr Sources;
  std::string Problem;

private:
  void fill(YamlTree &Tree, yaml::Node &Node, unsigned Depth) {
    using Kind = YamlTree::Kind;
    if (auto *Scalar = dyn_cast<yaml::ScalarNode>(&Node)) {
      SmallString<64> Storage;
      Tree.Is = Kind::Scalar;
      Tree.Text = Scalar->getValue(Storage);
    } else if (auto *Block = dyn_cast<yaml::BlockScalarNode>(&Node)) {
      Tree.Is = Kind::Scalar;
      Tree.Text = Block->getValue();
    } else if (auto *List = dyn_cast<yaml::SequenceNode>(&Node)) {
      Tree.Is = Kind::List;
      for (yaml::Node &Item : *List)
        Tree.Children.push_back(build(&Item, Depth + 1));
    } else if (auto *Map = dyn_cast<yaml::MappingNode>(&Node)) {
      Tree.Is = Kind::Map;
      for (yaml::KeyValueNode &Pair : *Map)
        addPair(Tree, Pair, Depth);
    } else if (auto *Alias = dyn_cast<yaml::AliasNode>(&Node)) {
      auto Found = Anchors.find(Alias->getName());
      if (Found == Anchors.end())
        return fail(Sources.FindLineNumber(
                        SMLoc::getFromPointer(Alias->getName().begin())),
                    "'*" + Alias->getName() +
                        "' names no anchor; put a pattern in quotes");
      Tree = Found->second.first;
      Nodes += Found->second.second;
    }
  }

  void addPair(YamlTree &Map, yaml::KeyValueNode &Pair, unsigned Depth) {
    YamlTree Key = build(Pair.getKey(), Depth + 1);
    YamlTree Value = build(Pair.getValue(), Depth + 1);
    if (any_of(Map.Children,
               [&](const YamlTree &Other) { return Other.Key == Key.Text; }))
      fail(Key.Line, "the key '" + Key.Text + "' is given twice");
    Value.Key = Key.Text;
    Value.Line = Key.Line;
    Map.Children.push_back(std::move(Value));
  }

  /// With the number of nodes in each.
  StringMap<std::pair<YamlTree, size_t>> Anchors;
  size_t Nodes = 0;
};

} // namespace

Expected<YamlTree> YamlTree::parse(StringRef Text, StringRef Name) {
  TreeBuilder Builder;
  yaml::Stream Documents(Text, Builder.Sources);
  YamlTree Root;
  for (yaml::Document &Next : Documents) {
    YamlTree Tree = Builder.build(Next.getRoot(), 0);
    if (Root.Is == Kind::Null)
      Root = std::move(Tree);
    else if (Tree.Is != Kind::Null)
      Builder.fail(Tree.Line, "a second document starts here");
    if (!Builder.Problem.empty())
      break;
  }
  if (!Builder.Problem.empty())
    return failure("{0}:{1}", Name, Builder.Problem);
  return Root;
}

} // namespace clcheck

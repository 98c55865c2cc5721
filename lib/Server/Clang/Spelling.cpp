#include "Server/Clang/Spelling.h"
#include "Support/Json.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace clcheck {

std::string spelling(QualType Type, StringRef Name, const ASTContext &Context) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  // Only an array's name goes inside its type. It is put there last, since
  // Clang would write a vector's attribute behind it.
  Type.print(OS, Context.getPrintingPolicy());
  static const std::pair<llvm::Regex, StringRef> Rewrites[] = {
      {llvm::Regex("__private ?"), ""},
      {llvm::Regex("unsigned (char|short|int|long)"), "u\\1"},
      {llvm::Regex("__size_t"), "size_t"},
      {llvm::Regex(
           R"(([a-z]+)( const| volatile)? __attribute__\(\(ext_vector_type\(([0-9]+)\)\)\))"),
       "\\1\\3\\2"},
  };
  for (const auto &[Pattern, Replacement] : Rewrites)
    while (Pattern.match(Text))
      Text = Pattern.sub(Replacement, Text);
  size_t Lengths = Type->isArrayType() ? Text.find('[') : std::string::npos;
  StringRef Before = StringRef(Text).substr(0, Lengths).rtrim();
  return (Before + (Name.empty() || Before.ends_with("*") ? "" : " ") + Name +
          StringRef(Text).substr(Lengths))
      .str();
}

llvm::lsp::SignatureInformation signatureOf(const FunctionDecl &Function) {
  const ASTContext &Context = Function.getASTContext();
  std::string Label =
      spelling(Function.getReturnType(), Function.getNameAsString(), Context) +
      "(";
  std::vector<llvm::lsp::ParameterInformation> Parameters;
  for (const ParmVarDecl *Parameter : Function.parameters()) {
    if (!Parameters.empty())
      Label += ", ";
    size_t Begin = Label.size();
    Label += spelling(Parameter->getType(), Parameter->getName(), Context);
    Parameters.push_back(
        {jsonText(Label.substr(Begin)), std::pair(Begin, Label.size())});
  }
  return {jsonText(Label + (Function.isVariadic() ? ", ...)" : ")")), "",
          std::move(Parameters)};
}

} // namespace clcheck

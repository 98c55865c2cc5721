#ifndef CLCHECK_SERVER_CLANG_SPELLING_H
#define CLCHECK_SERVER_CLANG_SPELLING_H

#include "clang/AST/Decl.h"
#include "llvm/Support/LSP/Protocol.h"

namespace clcheck {

/// A declaration of Name as a user would write it: with no "__private", and
/// with float4 for Clang's vector types. Name may be empty.
std::string spelling(clang::QualType Type, llvm::StringRef Name,
                     const clang::ASTContext &Context);

/// A function's declaration, and its parameters, each as text and by where it
/// stands in that.
llvm::lsp::SignatureInformation
signatureOf(const clang::FunctionDecl &Function);

} // namespace clcheck

#endif

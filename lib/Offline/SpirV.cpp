#include "Offline/Bitcode.h"
#include "Offline/Machine.h"
#include "Support/Text.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include <spirv-tools/libspirv.hpp>

using namespace llvm;

namespace clcheck {

using Words = std::vector<uint32_t>;

static constexpr uint32_t OpConstantNull = 46;
static constexpr uint32_t OpDecorate = 71;

/// The first is the header. An instruction's first word holds its length above
/// its opcode.
static std::vector<Words> instructionsOf(StringRef Binary) {
  Words All(Binary.size() / sizeof(uint32_t));
  std::memcpy(All.data(), Binary.data(), All.size() * sizeof(uint32_t));
  std::vector<Words> Instructions;
  for (ArrayRef<uint32_t> Rest = All; !Rest.empty();
       Rest = Rest.drop_front(Instructions.back().size()))
    Instructions.push_back(Rest.take_front(
        Instructions.empty() ? 5 : std::max(Rest[0] >> 16, 1U)));
  return Instructions;
}

static uint32_t opcodeOf(const Words &Instruction) {
  return Instruction[0] & 0xFFFF;
}

/// The back end gives a null event an operand too many.
static Words mended(StringRef Binary) {
  constexpr uint32_t NullLength = 3;
  Words Result;
  for (Words &Next : instructionsOf(Binary)) {
    if (!Result.empty() && opcodeOf(Next) == OpConstantNull) {
      Next.resize(NullLength);
      Next[0] = NullLength << 16 | OpConstantNull;
    }
    append_range(Result, Next);
  }
  return Result;
}

namespace {

class SpirV final : public Machine {
public:
  std::vector<StringRef> libraries() const override {
    return {spirVBuiltins()};
  }
  /// The back end crashes on blocks.
  bool leavesToDriver(StringRef Symbol) const override {
    return !Symbol.starts_with("__enqueue_kernel") &&
           !Symbol.starts_with("__get_kernel_");
  }
  unsigned constantSpace() const override { return 2; }

  /// The driver optimises. Each of these trips the back end on other code.
  std::vector<StringRef> pipelines(bool) const override {
    return {"always-inline,globaldce,function(sroa,early-cse,simplifycfg,adce)",
            "default<O2>", "default<O1>", "always-inline,globaldce"};
  }

  /// A format must point to a character, and not to the array of them.
  void adapt(Module &Code) const override {
    Function *Print = Code.getFunction("printf");
    if (!Print)
      return;
    Value *Zero = ConstantInt::get(Type::getInt64Ty(Code.getContext()), 0);
    for (User *By : Print->users())
      if (auto *Call = dyn_cast<CallInst>(By))
        if (auto *Format = dyn_cast<GlobalVariable>(Call->getArgOperand(0)))
          Call->setArgOperand(0, GetElementPtrInst::CreateInBounds(
                                     Format->getValueType(), Format,
                                     {Zero, Zero}, "", Call->getIterator()));
  }

  /// LLVM's back end is young, and writes invalid code without a word.
  Expected<std::string> finish(std::string Binary) const override {
    std::string Problem;
    spvtools::SpirvTools Tools(SPV_ENV_UNIVERSAL_1_6);
    Tools.SetMessageConsumer([&](spv_message_level_t, const char *,
                                 const spv_position_t &, const char *Message) {
      if (Problem.empty())
        Problem = StringRef(Message).split('\n').first;
    });
    Words Code = mended(Binary);
    if (!Tools.Validate(Code))
      return failure("cannot express this program in valid SPIR-V: {0}",
                     Problem);
    return std::string(reinterpret_cast<const char *>(Code.data()),
                       Code.size() * sizeof(uint32_t));
  }

  /// A built-in that the back end does not know becomes an import.
  std::vector<std::string> importsOf(StringRef Binary) const override {
    constexpr uint32_t LinkageAttributes = 41;
    constexpr uint32_t Import = 1;
    std::vector<std::string> Names;
    for (const Words &Next : instructionsOf(Binary)) {
      if (opcodeOf(Next) != OpDecorate || Next[2] != LinkageAttributes ||
          Next.back() != Import)
        continue;
      StringRef Name = reinterpret_cast<const char *>(&Next[3]);
      if (!Name.starts_with("__spirv_BuiltIn"))
        Names.push_back(Name.str());
    }
    return Names;
  }
};

} // namespace

std::unique_ptr<Machine> createSpirV() { return std::make_unique<SpirV>(); }

} // namespace clcheck

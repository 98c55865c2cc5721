#include "Frontend/IR/Builtins.h"
#include "Frontend/IR/LoweredProgram.h"
#include "Frontend/IR/OperandMarks.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace clcheck {

Query queryNamed(StringRef Name) {
  if (!Name.consume_front("get_"))
    return Query::None;
  return StringSwitch<Query>(Name)
      .Case("global_id", Query::GlobalId)
      .Case("local_id", Query::LocalId)
      .Case("group_id", Query::GroupId)
      .Case("global_size", Query::GlobalSize)
      .Case("local_size", Query::LocalSize)
      .Case("enqueued_local_size", Query::EnqueuedLocalSize)
      .Case("num_groups", Query::NumGroups)
      .Case("global_offset", Query::GlobalOffset)
      .Case("work_dim", Query::WorkDim)
      .Case("global_linear_id", Query::GlobalLinearId)
      .Case("local_linear_id", Query::LocalLinearId)
      .Case("sub_group_id", Query::SubGroupId)
      .Case("sub_group_local_id", Query::SubGroupLocalId)
      .Case("sub_group_size", Query::SubGroupSize)
      .Case("max_sub_group_size", Query::MaxSubGroupSize)
      .Case("num_sub_groups", Query::NumSubGroups)
      .Default(Query::None);
}

static void readFirstParameter(StringRef Mangled, Builtin &Result) {
  while (Mangled.consume_front("P") || Mangled.consume_front("K") ||
         Mangled.consume_front("V") || Mangled.consume_front("U7_Atomic") ||
         (Mangled.consume_front("U3AS") &&
          !(Mangled = Mangled.drop_front()).empty()))
    continue;
  unsigned Lanes = 1;
  if (Mangled.consume_front("Dv") && !Mangled.consumeInteger(10, Lanes))
    Mangled.consume_front("_");
  Result.Lanes = Lanes;
  char Code = Mangled.empty() ? '?' : Mangled.front();
  bool IsHalf = Mangled.starts_with("Dh");
  Result.IsFloat = IsHalf || Code == 'f' || Code == 'd';
  Result.IsSigned = StringRef("casil").contains(Code);
  if (StringRef("cah").contains(Code))
    Result.ScalarSize = 1;
  else if (IsHalf || StringRef("st").contains(Code))
    Result.ScalarSize = 2;
  else if (StringRef("ijf").contains(Code))
    Result.ScalarSize = 4;
  else if (StringRef("lmd").contains(Code))
    Result.ScalarSize = 8;
}

static CallKind kindOf(StringRef Name, const Function &Callee) {
  StringRef Operation = Name;
  // Intel has some of them again, for short types.
  if (Operation.starts_with("intel_sub_group_reduce_") ||
      Operation.starts_with("intel_sub_group_scan_") ||
      Operation == "intel_sub_group_broadcast")
    Operation.consume_front("intel_");
  if (Operation.consume_front("work_group_") ||
      Operation.consume_front("sub_group_")) {
    if (Operation == "barrier")
      return CallKind::Barrier;
    if (is_contained({"all", "any", "broadcast"}, Operation) ||
        Operation.starts_with("reduce_") || Operation.starts_with("scan_"))
      return CallKind::Collective;
    // Shuffles, ballots and the non-uniform functions act on whoever is active.
    return is_contained({"shuffle", "shuffle_xor", "shuffle_up", "shuffle_down",
                         "broadcast_first", "non_uniform_broadcast"},
                        Operation)
               ? CallKind::Exchange
               : CallKind::Harmless;
  }
  CallKind Kind =
      StringSwitch<CallKind>(Name)
          .Case("barrier", CallKind::Barrier)
          .Cases({"async_work_group_copy", "async_work_group_strided_copy"},
                 CallKind::AsyncCopy)
          .Case("wait_group_events", CallKind::WaitForCopies)
          .StartsWith("read_image", CallKind::ImageRead)
          .StartsWith("write_image", CallKind::ImageWrite)
          .StartsWith("get_image_", CallKind::ImageQuery)
          .Case("__translate_sampler_initializer", CallKind::Pure)
          // Clang's header does not say of these that they are.
          .StartsWith("amd_", CallKind::Pure)
          .StartsWith("arm_dot", CallKind::Pure)
          .StartsWith("intel_convert_", CallKind::Pure)
          .Cases({"printf", "prefetch", "get_fence"}, CallKind::Harmless)
          .StartsWith(MarkPrefix, CallKind::Harmless)
          .EndsWith("mem_fence", CallKind::Harmless)
          .Case("atomic_work_item_fence", CallKind::Harmless)
          .StartsWith("get_", CallKind::Harmless)
          .StartsWith("clock_read", CallKind::Harmless)
          .Cases({"intel_sub_group_shuffle", "intel_sub_group_shuffle_xor",
                  "qcom_sub_group_shuffle_xor"},
                 CallKind::Exchange)
          .StartsWith("intel_sub_group_shuffle", CallKind::Harmless)
          // Those that take a pointer have been expanded.
          .StartsWith("intel_sub_group_block_read", CallKind::Harmless)
          .StartsWith("intel_sub_group_block_prefetch", CallKind::Harmless)
          .StartsWith("intel_sub_group_media_block_read", CallKind::Harmless)
          .EndsWith("matrix_mad_k8", CallKind::Harmless)
          .EndsWith("matrix_mad_k16", CallKind::Harmless)
          .EndsWith("matrix_mad_k32", CallKind::Harmless)
          .EndsWith("matrix_mad_k64", CallKind::Harmless)
          .StartsWith("qcom_sub_group_shuffle", CallKind::Harmless)
          .Cases({"qcom_sub_group_sync", "qcom_get_physical_sub_group_id",
                  "arm_get_core_id", "img_swap_x", "img_swap_y"},
                 CallKind::Harmless)
          .Default(CallKind::Opaque);
  return Kind == CallKind::Opaque && Callee.doesNotAccessMemory()
             ? CallKind::Pure
             : Kind;
}

Builtin builtinOf(const CallBase &Call) {
  Builtin Result;
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return Result;
  Result.Name = Callee->getName();
  if (Callee->isIntrinsic()) {
    if (Callee->doesNotAccessMemory())
      Result.Kind = CallKind::Pure;
    else if (isa<MemIntrinsic>(Call) ||
             cast<IntrinsicInst>(Call).isAssumeLikeIntrinsic())
      Result.Kind = CallKind::Harmless;
    return Result;
  }
  StringRef Mangled = Result.Name;
  size_t Length = 0;
  if (Mangled.consume_front("_Z") && !Mangled.consumeInteger(10, Length)) {
    Result.Name = Mangled.take_front(Length);
    readFirstParameter(Mangled.substr(Length), Result);
  }
  if (!Callee->isDeclaration() && Call.hasFnAttr(SummarisedAttribute))
    Result.Kind = CallKind::Pure;
  if (!Callee->isDeclaration() || Callee->hasFnAttribute(ExternalAttribute))
    return Result;
  Result.Asks = queryNamed(Result.Name);
  Result.IsSubGroup = Result.Name.starts_with("sub_group_") ||
                      Result.Name.starts_with("intel_sub_group_") ||
                      Result.Name.starts_with("qcom_sub_group_");
  Result.Kind = Result.Asks != Query::None ? CallKind::WorkItemQuery
                                           : kindOf(Result.Name, *Callee);
  if (Result.Kind == CallKind::Opaque && Call.hasFnAttr(BarrierAttribute))
    Result.Kind = CallKind::Barrier;
  return Result;
}

Query queryOf(const Value &Candidate) {
  const auto *Call = dyn_cast<CallBase>(&Candidate);
  return Call ? builtinOf(*Call).Asks : Query::None;
}

std::optional<uint64_t> dimensionOf(const CallBase &Call) {
  if (Call.arg_size() == 1)
    if (const auto *Dimension = dyn_cast<ConstantInt>(Call.getArgOperand(0)))
      return Dimension->getZExtValue();
  return std::nullopt;
}

bool isFence(const Value &Candidate) {
  const auto *Call = dyn_cast<CallBase>(&Candidate);
  return Call && builtinOf(*Call).Kind == CallKind::Harmless &&
         is_contained({"mem_fence", "read_mem_fence", "write_mem_fence",
                       "atomic_work_item_fence"},
                      builtinOf(*Call).Name);
}

bool isUsed(const Value &Id) {
  return any_of(Id.users(), [](const User *By) {
    return !isa<CastInst>(By) || isUsed(*By);
  });
}

bool isUnsetValue(const Value &Candidate) {
  const auto *Call = dyn_cast<CallBase>(&Candidate);
  return Call && Call->getCalledOperand()->getName().starts_with(UnsetPrefix);
}

SmallVector<unsigned, 4> sharedArguments(const CallBase &Call) {
  Builtin Called = builtinOf(Call);
  unsigned Count = Call.arg_size();
  switch (Called.Kind) {
  case CallKind::Barrier:
    return to_vector<4>(seq(Count));
  case CallKind::AsyncCopy:
    // The last one is an event, which has no value to compare.
    return to_vector<4>(seq(Count - 1));
  case CallKind::WaitForCopies:
    return {0};
  case CallKind::Collective:
    // The ids of a broadcast's source.
    return to_vector<4>(seq(1U, Count));
  default:
    return {};
  }
}

} // namespace clcheck

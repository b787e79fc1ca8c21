#include "lower/cuda/cuda.h"

#include "lower/library/library_call.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringSwitch.h>

namespace parcheck::lower::cuda {

using namespace clang;
using ir::Query;
using library::className;
using library::LibraryCall;

namespace {

constexpr std::int64_t pitchAlignment = 512;

std::optional<Query> builtinNamed(const Expr* expression) {
  if (const auto* opaque = dyn_cast<OpaqueValueExpr>(expression)) expression = opaque->getSourceExpr();
  const auto* name = dyn_cast<DeclRefExpr>(expression->IgnoreParenImpCasts());
  const auto* variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (!variable || !variable->getIdentifier() || !variable->isFileVarDecl() ||
      !variable->getASTContext().getLangOpts().CUDA)
    return std::nullopt;
  return llvm::StringSwitch<std::optional<Query>>(variable->getName())
      .Case("threadIdx", Query::ThreadIndex)
      .Case("blockIdx", Query::BlockIndex)
      .Case("blockDim", Query::BlockSize)
      .Case("gridDim", Query::GridSize)
      .Default(std::nullopt);
}

Node along(Query group, int axis) {
  return make(Op::Query, ir::unsignedType, static_cast<int>(group) + axis);
}

Node storeAxes(const Node& to, Query group) {
  Nodes list;
  for (int axis = 0; axis < 3; ++axis)
    list.push_back(store(field(to, 4 * std::int64_t{axis}), along(group, axis)));
  list.push_back(to);
  return block(std::move(list));
}

Node times(Node a, Node b) {
  return binary(Operator::Multiply, convert(std::move(a), ir::longType), convert(std::move(b), ir::longType));
}
Node plus(Node a, Node b) {
  return binary(Operator::Add, convert(std::move(a), ir::longType), convert(std::move(b), ir::longType));
}
Node volume(Query sizes) { return times(times(along(sizes, 0), along(sizes, 1)), along(sizes, 2)); }
Node rank(Query ids, Query sizes) {
  return plus(along(ids, 0),
              times(along(sizes, 0), plus(along(ids, 1), times(along(sizes, 1), along(ids, 2)))));
}

Node barrier(LibraryCall& call, ir::BarrierKind kind) {
  return named(call.name, call.function.at(call.site.expression, make(Op::Barrier, {}, kind)));
}

/// What another lane holds, or all of them together.
Node fromOtherLanes(LibraryCall& call) {
  if (call.site.result)
    call.touch(ir::TouchKind::Write, call.site.expression, *call.site.result,
               call.function.bytesOf(call.site.expression->getType()));
  return call.done();
}

std::optional<Node> group(LibraryCall& call) {
  if (call.objectType.isNull() && call.size() == 1 &&
      call.is({"sync", "synchronize", "thread_rank", "group_size"}))
    call.treatAsMethod();
  const llvm::StringRef kind = className(call.objectType);
  const bool grid = kind == "grid_group";
  const bool tile = kind == "thread_block_tile";
  if (call.name.empty() || (!grid && !tile && kind != "thread_block")) {
    if (call.name == "sync" || call.name.starts_with("memcpy_async") || call.name.starts_with("wait"))
      return call.unknownOrder("which threads this group holds is not known");
    return fromOtherLanes(call);
  }
  const Node inBlock = rank(Query::ThreadIndex, Query::BlockSize);
  const Node width = tile ? integer(static_cast<std::int64_t>(
                                cast<ClassTemplateSpecializationDecl>(call.objectType->getAsRecordDecl())
                                    ->getTemplateArgs()[0]
                                    .getAsIntegral()
                                    .getZExtValue()))
                          : volume(Query::BlockSize);
  if (call.name == "sync") {
    Node wait = barrier(call, grid   ? ir::BarrierKind::Grid
                              : tile ? ir::BarrierKind::Tile
                                     : ir::BarrierKind::Group);
    if (tile && width.value > ir::warpLanes)
      return call.unknownOrder("a tile of several warps is not modelled");
    if (tile) wait.kids.push_back(width);
    return call.done(std::move(wait));
  }
  const Node ofBlock = rank(Query::BlockIndex, Query::GridSize);
  if (call.name == "thread_rank")
    return call.done(grid   ? plus(times(ofBlock, width), inBlock)
                     : tile ? binary(Operator::Remainder, inBlock, width)
                            : inBlock);
  if (call.is({"size", "num_threads", "group_size"}))
    return call.done(grid ? times(volume(Query::GridSize), width) : width);
  if (call.name == "block_rank") return call.done(ofBlock);
  if (call.name == "num_blocks") return call.done(volume(Query::GridSize));
  if (call.name == "meta_group_rank") return call.done(binary(Operator::Divide, inBlock, width));
  if (call.name == "meta_group_size")
    return call.done(
        binary(Operator::Divide, plus(volume(Query::BlockSize), integer(width.value - 1)), width));
  if (call.is({"group_index", "block_index"}))
    return call.done(storeAxes(*call.site.result, Query::BlockIndex));
  if (call.name == "thread_index") return call.done(storeAxes(*call.site.result, Query::ThreadIndex));
  if (call.is({"group_dim", "dim_threads", "dim_blocks"}))
    return call.done(storeAxes(*call.site.result, grid ? Query::GridSize : Query::BlockSize));
  return fromOtherLanes(call);
}

std::optional<Node> deviceFunction(LibraryCall& call) {
  const llvm::StringRef name = call.name;
  if (name == "__syncwarp") {
    Node wait = barrier(call, ir::BarrierKind::Mask);
    wait.kids = call.arguments;
    return call.done(std::move(wait));
  }
  if (name.starts_with("__syncthreads")) {
    // The voting forms give every thread of the block one answer.
    Node wait = barrier(call, ir::BarrierKind::Group);
    wait.type = call.type;
    return call.done(std::move(wait));
  }
  if (name.starts_with("__") && name.ends_with("_sync") && call.size() >= 2 &&
      call.typeOf(0)->isIntegerType()) {
    // A second operand, the width of a shuffle or zero, says that the lanes meet but order no memory.
    Node meeting = barrier(call, ir::BarrierKind::Mask);
    meeting.kids = nodes(call.scalar(0), name.starts_with("__shfl")
                                             ? call.size() > 3 ? call.scalar(3) : integer(ir::warpLanes)
                                             : integer(0));
    call.add(std::move(meeting));
  }
  if (llvm::any_of(std::array{"__shfl", "__ballot", "__any", "__all", "__match_", "__reduce_", "__activemask",
                              "__threadfence"},
                   [&](const char* start) { return name.starts_with(start); }))
    return fromOtherLanes(call);
  if (call.size() == 0 || !call.typeOf(0)->isPointerType()) return std::nullopt;
  const QualType pointee = call.typeOf(0)->getPointeeType();
  ir::Type type = call.function.unit.typeOf(pointee);
  const bool record = type.kind == ir::TypeKind::Record;
  const Node& pointer = call.arguments[0];
  if (name.starts_with("atomic") && call.size() >= 2) {
    if (record) type = {ir::TypeKind::Float, static_cast<std::uint32_t>(call.function.unit.sizeOf(pointee))};
    const bool plain = !record && !name.starts_with("atomicCAS") && !name.starts_with("atomicDec");
    const bool counts = name.starts_with("atomicInc");
    Node changed = library::atomicUpdate(call.function, name, call.expressions[0], pointer, type,
                                         plain ? call.scalar(1) : unknown(type));
    if (counts)
      changed.kids.back().kids[1] =
          select(binary(Operator::Less, old(type), call.scalar(1)),
                 binary(Operator::Add, old(type), integer(1, type)), integer(0, type));
    changed.value = name.ends_with("_block") ? 1 : 0;
    return call.done(std::move(changed));
  }
  if (call.is({"__ldg", "__ldca", "__ldcg", "__ldcs", "__ldlu", "__ldcv"}))
    return call.done(call.accessTo(
        call.expressions[0],
        record ? call.function.copy(*call.site.result, call.accessTo(call.expressions[0], pointer), pointee)
               : load(pointer, type)));
  if (call.is({"__stwb", "__stcg", "__stcs", "__stwt"}))
    return call.done(
        call.accessTo(call.expressions[0], record ? call.function.copy(pointer, call.arguments[1], pointee)
                                                  : store(pointer, call.scalar(1))));
  return std::nullopt;
}

/// CUB's collectives, which exchange values through the storage that their constructor is given.
std::optional<Node> collective(LibraryCall& call) {
  const llvm::StringRef self = className(call.objectType);
  if (!self.starts_with("Block") && !self.starts_with("Warp")) return std::nullopt;
  if (call.name.empty())
    return call.done(store(call.object, call.size() == 1 ? call.arguments[0] : integer(0, ir::pointerType)));
  if (!llvm::is_contained({"BlockReduce", "BlockScan", "BlockRadixSort"}, self)) return std::nullopt;
  // They store, wait for the block, and read: so a barrier must come before the storage is used again.
  const Node storage = call.bind(load(call.object, ir::pointerType));
  const auto use = [&](ir::TouchKind kind) {
    return named("the storage of " + self.str(),
                 call.function.at(call.site.expression, touch(kind, storage, integer(1))));
  };
  call.add(select(negated(rank(Query::ThreadIndex, Query::BlockSize)),
                  sequence(use(ir::TouchKind::Write), Node{})));
  for (std::size_t index = 0; index < call.size(); ++index)
    if (call.expressions[index]->isLValue() && !call.typeOf(index).isConstQualified() &&
        !call.typeOf(index)->isRecordType())
      call.touch(index > 0 || self == "BlockRadixSort" ? ir::TouchKind::MayWrite : ir::TouchKind::Read,
                 call.expressions[index], call.arguments[index], call.function.bytesOf(call.typeOf(index)));
  call.add(barrier(call, ir::BarrierKind::Group));
  call.add(use(ir::TouchKind::Read));
  return fromOtherLanes(call);
}

Node launchOf(FunctionLowering& function, const Expr* where, Node grid, Node block, Node sharedBytes,
              Node call) {
  return function.at(where, make(Op::Launch, {}, 0, std::move(grid), std::move(block), std::move(sharedBytes),
                                 std::move(call)));
}

/// The address that the host takes of a `__device__` variable is that of a stand-in in its own memory.
Node kernelArgument(FunctionLowering& function, const CallSite& site, unsigned index) {
  const Expr* given = site.arguments[index]->IgnoreParenCasts();
  const auto* unary = dyn_cast<UnaryOperator>(given);
  const bool taken = unary && unary->getOpcode() == UO_AddrOf;
  const auto* name = dyn_cast<DeclRefExpr>(taken ? unary->getSubExpr()->IgnoreParens() : given);
  const auto* variable =
      name && (taken || name->getType()->isArrayType()) ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (!variable || function.isOnDevice() || !isDeviceOnly(variable)) return function.argument(site, index);
  return named(variable->getNameAsString(),
               function.at(given, allocate(ir::Space::Heap, function.bytesOf(name->getType()))));
}

/// `cudaLaunchKernel`, whose arguments come as an array of their addresses.
Node launchByAddress(LibraryCall& call) {
  const Expr* target = call.expressions[0]->IgnoreParenCasts();
  if (const auto* unary = dyn_cast<UnaryOperator>(target)) target = unary->getSubExpr()->IgnoreParens();
  const auto* name = dyn_cast<DeclRefExpr>(target);
  const auto* kernel = name ? dyn_cast<FunctionDecl>(name->getDecl()) : nullptr;
  if (!kernel) return library::bySignature(call);
  Nodes arguments;
  for (const auto [index, parameter] : llvm::enumerate(kernel->parameters())) {
    Node place = load(field(call.arguments[3], 8 * static_cast<std::int64_t>(index)), ir::pointerType);
    arguments.push_back(parameter->getType()->isRecordType()
                            ? std::move(place)
                            : named(parameter->getNameAsString(),
                                    load(std::move(place), call.function.unit.typeOf(parameter->getType()))));
  }
  call.add(
      named(call.name, launchOf(call.function, call.site.expression, call.arguments[1], call.arguments[2],
                                call.size() > 4 ? call.arguments[4] : integer(0),
                                call.function.callTo(kernel, std::move(arguments), call.site.expression))));
  return call.done(integer(0));
}

ir::CopyKind directionOf(const LibraryCall& call) {
  const auto* kind =
      call.size() > 3 ? dyn_cast<DeclRefExpr>(call.expressions[3]->IgnoreParenImpCasts()) : nullptr;
  return llvm::StringSwitch<ir::CopyKind>(kind ? kind->getDecl()->getName() : "")
      .Case("cudaMemcpyHostToDevice", ir::CopyKind::ToDevice)
      .Case("cudaMemcpyDeviceToHost",
            call.name == "cudaMemcpyAsync" ? ir::CopyKind::ToHostLater : ir::CopyKind::ToHost)
      .Default(ir::CopyKind::Transfer);
}

/// Whether a call from the host may return only once the kernels before it have ended.
bool mayWait(const LibraryCall& call) {
  return (call.name.starts_with("cu") || call.inNamespace("thrust") || call.inNamespace("cub")) &&
         !call.is({"cudaGetLastError", "cudaPeekAtLastError", "cudaGetErrorString", "cudaGetErrorName",
                   "cudaEventRecord"}) &&
         !call.name.starts_with("curand_") && !call.name.starts_with("cudaLaunch");
}

std::optional<Node> runtimeFunction(LibraryCall& call) {
  const Nodes& arguments = call.arguments;
  const ir::Space space = call.name == "cudaMallocManaged"               ? ir::Space::Managed
                          : call.is({"cudaMallocHost", "cudaHostAlloc"}) ? ir::Space::Device
                                                                         : ir::Space::DeviceOnly;
  const auto allocated = [&](Node bytes) {
    call.add(call.accessTo(
        call.expressions[0],
        store(arguments[0], call.accessTo(call.expressions[0], allocate(space, std::move(bytes))))));
  };
  const auto transfer = [&](ir::CopyKind kind, const Node& to, const Node& from, const Node& bytes) {
    call.add(call.accessTo(call.expressions[0], make(Op::Copy, ir::pointerType, kind, to, from, bytes)));
  };
  if (call.is({"cudaMalloc", "cudaMallocManaged", "cudaMallocAsync", "cudaMallocFromPoolAsync",
               "cudaMallocHost", "cudaHostAlloc"})) {
    allocated(arguments[1]);
  } else if (call.name == "cudaMallocPitch") {
    const Node unit = integer(pitchAlignment, ir::sizeType);
    const Node pitch = call.bind(
        binary(Operator::Multiply,
               binary(Operator::Divide,
                      binary(Operator::Add, arguments[2], integer(pitchAlignment - 1, ir::sizeType)), unit),
               unit));
    call.add(call.accessTo(call.expressions[1], store(arguments[1], pitch)));
    allocated(binary(Operator::Multiply, pitch, arguments[3]));
  } else if (call.is({"cudaMemcpy", "cudaMemcpyAsync"})) {
    transfer(directionOf(call), arguments[0], arguments[1], arguments[2]);
  } else if (call.is({"cudaFree", "cudaFreeHost"})) {
    call.touch(ir::TouchKind::Free, call.expressions[0], arguments[0], integer(0));
  } else if (call.name == "cudaHostRegister") {
    transfer(ir::CopyKind::Pin, arguments[0], arguments[0], arguments[1]);
  } else if (call.is({"cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync"})) {
    transfer(ir::CopyKind::Transfer,
             call.size() > 3 ? element(arguments[0], arguments[3], integer(1)) : arguments[0], arguments[1],
             arguments[2]);
  } else if (call.is({"cudaMemset", "cudaMemsetAsync"})) {
    call.add(call.accessTo(call.expressions[0], make(Op::Touch, ir::pointerType, ir::TouchKind::Write,
                                                     arguments[0], arguments[2], arguments[1])));
  } else if (call.is({"cudaLaunchKernel", "cudaLaunchCooperativeKernel"}) && call.size() >= 4) {
    return launchByAddress(call);
  } else if (call.name == "cudaFuncSetAttribute") {
    call.add(query(Query::RaiseSharedLimit));
  } else {
    return std::nullopt;
  }
  return call.done(integer(0)); // Programs stop where these fail.
}

} // namespace

bool isDeviceOnly(const VarDecl* variable) {
  const auto isOnDevice = [&](const Attr* attribute) {
    return isa<CUDADeviceAttr, CUDAConstantAttr>(attribute) && !attribute->isImplicit();
  };
  if (llvm::none_of(variable->attrs(), isOnDevice)) return false;
  // Clang knows no `__managed__`, so only the source shows it.
  const SourceManager& sources = variable->getASTContext().getSourceManager();
  const auto start = sources.getExpansionLoc(variable->getBeginLoc());
  const llvm::StringRef text = Lexer::getSourceText(
      CharSourceRange::getCharRange(
          sources.translateLineCol(sources.getFileID(start), sources.getExpansionLineNumber(start), 1),
          sources.getExpansionLoc(variable->getLocation())),
      sources, variable->getASTContext().getLangOpts());
  return !text.contains_insensitive("managed") &&
         (text.contains("__device__") || text.contains("__constant__"));
}

std::optional<Node> builtinValue(const Expr* expression) {
  if (const auto* pseudo = dyn_cast<PseudoObjectExpr>(expression))
    expression = pseudo->getSyntacticForm()->IgnoreParens();
  const auto* member = dyn_cast<MemberExpr>(expression);
  const auto* property = dyn_cast<MSPropertyRefExpr>(expression);
  if (!member && !property) return std::nullopt;
  const auto group = builtinNamed(member ? member->getBase() : property->getBaseExpr());
  if (!group) return std::nullopt;
  return along(
      *group,
      (member ? member->getMemberDecl()->getName() : property->getPropertyDecl()->getName()).front() - 'x');
}

std::optional<Node> builtinObject(FunctionLowering& function, const DeclRefExpr* name) {
  const auto group = builtinNamed(name);
  if (!group) return std::nullopt;
  Nodes list;
  const Node copy = function.declare(list, "",
                                     function.context.getConstantArrayType(function.context.UnsignedIntTy,
                                                                           llvm::APInt(32, 3), nullptr,
                                                                           ArraySizeModifier::Normal, 0));
  list.push_back(storeAxes(copy, *group));
  return block(std::move(list));
}

Node launch(FunctionLowering& function, const CUDAKernelCallExpr* call) {
  const CallExpr* configuration = call->getConfig();
  const CallSite site{call, call->getDirectCallee(), nullptr, {call->getArgs(), call->getNumArgs()}};
  if (!configuration || configuration->getNumArgs() < 4 || call->isInstantiationDependent()) return {};
  // The device pass puts two more arguments first in a launch that it takes to be device code.
  const unsigned first = configuration->getNumArgs() - 4;
  Nodes arguments;
  for (unsigned index = 0; index < call->getNumArgs(); ++index)
    arguments.push_back(kernelArgument(function, site, index));
  if (!site.callee) arguments.insert(arguments.begin(), function.value(call->getCallee()));
  return launchOf(function, call, function.address(configuration->getArg(first)),
                  function.address(configuration->getArg(first + 1)),
                  function.value(configuration->getArg(first + 2)),
                  site.callee ? function.callTo(site.callee, std::move(arguments), call)
                              : function.at(call, {.op = Op::Call, .kids = std::move(arguments)}));
}

std::optional<Node> libraryCall(LibraryCall& call) {
  if (mayWait(call)) call.add(query(Query::WaitForKernels));
  if (call.inNamespace("cooperative_groups")) return group(call);
  if (call.inNamespace("cub")) return collective(call);
  const llvm::StringRef self = className(call.objectType);
  if (call.inNamespace("cuda") && !call.name.empty() &&
      (self.contains("barrier") || self == "pipeline" || self.ends_with("semaphore") ||
       call.name == "memcpy_async"))
    return call.unknownOrder("what 'cuda::" + (self.empty() ? call.name : self.str()) +
                             "' orders is not modelled");
  if (self == "dim3" || self.starts_with("__cuda_builtin_")) {
    if (call.name.empty() && call.size() == 3) return call.yieldFields();
    if (call.site.result && call.size() <= 1)
      return call.done(call.function.copy(*call.site.result,
                                          call.size() == 1 ? call.arguments[0] : call.object,
                                          call.site.expression->getType()));
  }
  if (!call.objectType.isNull() || call.inNamespace("std")) return std::nullopt;
  if (call.name.starts_with("make_") && call.site.result &&
      call.size() == llvm::range_size(call.site.expression->getType()->getAsRecordDecl()->fields()))
    return call.yieldFields();
  return call.name.starts_with("cuda") ? runtimeFunction(call) : deviceFunction(call);
}

} // namespace parcheck::lower::cuda

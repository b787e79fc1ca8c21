// OpenACC's runtime routines, as the directives that do the same.
#include "lower/library/library_call.h"
#include "lower/openacc/openacc.h"

namespace parcheck::lower::openacc {

using ir::ClauseKind;
using ir::Construct;

std::optional<Node> libraryCall(library::LibraryCall& call) {
  llvm::StringRef name = call.name;
  if (!name.consume_front("acc_") || call.site.object || call.site.callee->hasBody() ||
      !(call.function.unit.isLibrary(call.site.callee->getFirstDecl()) || call.site.callee->isImplicit()))
    return std::nullopt;
  if (name == "malloc" && call.size() == 1)
    return call.done(call.function.at(call.site.expression, allocate(ir::Space::Heap, call.arguments[0])));
  if (call.size() == 0 || !call.typeOf(0)->isPointerType() || name == "is_present" || name == "free")
    return call.done();

  const auto move = [&](Construct construct, ClauseKind kind, std::size_t index) {
    Node moved = clause(kind, call.arguments[index], call.size() > 1 ? call.arguments[1] : integer(0));
    call.add(make(Op::Directive, {}, construct,
                  call.accessTo(call.expressions[index]->IgnoreParenCasts(), std::move(moved)), Node{}));
  };
  if (name.contains("copyin") || name.contains("create")) {
    move(Construct::EnterData, name.contains("copyin") ? ClauseKind::MapTo : ClauseKind::MapAlloc, 0);
  } else if (name.starts_with("copyout") || name.starts_with("delete")) {
    move(Construct::ExitData, name.starts_with("copyout") ? ClauseKind::MapFrom : ClauseKind::MapAlloc, 0);
  } else if (name.starts_with("update")) {
    move(Construct::TargetUpdate, name.starts_with("update_device") ? ClauseKind::MapTo : ClauseKind::MapFrom,
         0);
  } else {
    // A device's address is modelled as the host's, so which copy these reach is not known.
    if (name.starts_with("memcpy"))
      call.touch(ir::TouchKind::MayWrite, call.expressions[0], call.arguments[0], unknown(ir::sizeType));
    move(Construct::TargetUpdate, ClauseKind::MapToFrom, 0);
  }
  return call.type == ir::pointerType ? call.done(call.arguments[0]) : call.done();
}

} // namespace parcheck::lower::openacc

// One description of each record's fields serves both directions.
#include "ir/archive.h"
#include "ir/unit.h"

namespace parcheck::ir {
// Inline, so that the archive finds these through their arguments.
inline namespace {

void fields(Is<Type> auto& t, auto& io) { io(t.kind, t.size); }
void fields(Is<Span> auto& s, auto& io) { io(s.file, s.line, s.column, s.offset, s.length, s.inMacro); }
void fields(Is<Node> auto& n, auto& io) { io(n.op, n.type, n.value, n.text, n.span, n.kids); }
void fields(Is<Variable> auto& v, auto& io) { io(v.name, v.type, v.bytes, v.array, v.span); }
void fields(Is<Global> auto& g, auto& io) {
  io(g.key, g.variable, g.space, g.constant, g.internal, g.synchronized, g.declaredTarget, g.deviceOnly);
}
void fields(Is<Function> auto& f, auto& io) {
  io(f.key, f.name, f.span, f.lastLine, f.kernel, f.onDevice, f.sycl, f.internal, f.pattern, f.parameters,
     f.slots, f.overrides, f.body);
}
void fields(Is<Override> auto& o, auto& io) { io(o.method, o.overrider, o.from, o.to); }
void fields(Is<Unit> auto& u, auto& io) { io(u.files, u.functions, u.globals, u.classes); }

} // namespace

std::string serialize(const Unit& unit) { return archive(unit); }

std::string serialize(const Function& function, std::span<const Global* const> globals,
                      std::span<const Override> overrides) {
  std::string bytes = archive(function, overrides);
  for (const Global* global : globals) bytes += archive(*global);
  return bytes;
}

std::optional<Unit> deserialize(std::string_view bytes) {
  Unit unit;
  if (!restore(bytes, unit)) return std::nullopt;
  return unit;
}

} // namespace parcheck::ir

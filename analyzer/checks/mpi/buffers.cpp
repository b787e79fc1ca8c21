// The buffers of a call: whether they suit its count and datatype, and how their contents travel.
#include "checks/mpi/process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace parcheck::checks::mpi {

using namespace model;
using ir::TypeKind;
using ir::mpi::Family;
using llvm::formatv;

namespace {

constexpr std::size_t maxScalars = 96;

/// The object that a pointer surely points into.
std::optional<Target> placeOf(Term pointer) {
  const auto places = targets(pointer);
  return places.size() == 1 && places[0].object ? std::optional(places[0]) : std::nullopt;
}

Term isNull(Term pointer) {
  return pointer.is(Kind::Ite) ? (pointer[0] & isNull(pointer[1])) | (~pointer[0] & isNull(pointer[2]))
                               : pointer.of(pointer.isFalse() ? 1 : 0);
}

} // namespace

std::optional<Finding> checkElements(const Call& call, char role, const BasicType& type, Term count) {
  const Node& element = call.operand(role).kids.front();
  const ir::Type held = element.type;
  const llvm::StringRef spelled = element.text;
  Finding finding{
      .rule = "mpi-invalid-argument", .severity = Severity::Error, .location = call.site.location()};
  finding.message = formatv("{0} holds {1}, but {2} is told that it holds {3}", call.quoted(role), spelled,
                            call.name(), type.name);
  if (held.kind == TypeKind::Record && element.value == 1) {
    finding.message =
        formatv("{0} is given the container {1} itself, and not its data()", call.name(), call.quoted(role));
    return finding;
  }
  // Any object may travel as bytes, and an array of bytes may hold any object.
  const bool wholeElements =
      !count || !count.constant() || held.size == 0 || *count.constant() % held.size == 0;
  if (held.kind == TypeKind::Void || held.kind == TypeKind::Record || type.family == Family::Bytes ||
      type.family == Family::Pair || (held.size == 1 && held.kind != TypeKind::Bool) ||
      (type.size == 1 && (held.size == 1 || (wholeElements && !call.has('O')))))
    return std::nullopt;

  const ir::Type wanted =
      type.family == Family::Complex ? ir::Type{TypeKind::Float, type.size / 2} : type.scalar();
  if (held == wanted) return std::nullopt;
  if (held.size != wanted.size || !wanted.isInteger() || held.kind == TypeKind::Float) return finding;
  if (held.kind == TypeKind::Pointer || element.value == 1 || type.family == Family::Character)
    return std::nullopt;
  finding.severity = Severity::Warning; // Only the sign differs.
  return finding;
}

std::optional<Buffer> Process::bufferOf(const Call& call, char role, Term count) {
  const Datatype* type = datatypeOf(call, call[role == 'r' ? 'y' : 't']);
  if (!type) return std::nullopt;
  if (!type->predefined && !type->committed && type != &unknownType_) {
    reject(call,
           formatv("the datatype {0} is used before MPI_Type_commit", call.quoted(role == 'r' ? 'y' : 't')));
    return std::nullopt;
  }
  // A choice between constants is worth a play each, since either may be wrong.
  const auto chooses = [&](Term value) {
    return value.is(Kind::Ite) && value[1].constant() && value[2].constant();
  };
  if (chooses(count) && play_.oracle.isExact(count)) count = play_.oracle.settle(rank_, count, call.site);
  Buffer buffer{role, call[role], count, type};
  if (const auto places = targets(buffer.address);
      places.size() > 1 && (play_.oracle.isExact(places[0].condition) && !trip))
    buffer.address = play_.oracle.settle(rank_, buffer.address, call.site);

  if (const Risk risk =
          play_.risk(lt(count, constant(0)), call.site, "the count of " + call.name() + " is negative")) {
    reject(call, formatv("the count of {0} is {1}", call.name(), risk.text(count)), risk);
    return std::nullopt;
  }
  if ((buffer.address.isFalse() || buffer.address.is(Kind::Ite)) && type->predefined)
    if (const Risk risk = play_.risk(ge(count, 1) & isNull(buffer.address), call.site,
                                     call.quoted(role) + " is used, though it is null")) {
      reject(call,
             formatv("{0} is a null pointer on rank {1}, but {2} {3} it", call.quoted(role), rank_,
                     call.name(), role == 's' ? "sends from" : "receives into"),
             risk);
      return std::nullopt;
    }
  if (const Term place = exec::objectOf(buffer.address);
      place && isUnset(run_, place) && count.constant() > 0) {
    reject(call, formatv("{0} was never set on rank {1}, but {2} {3} it", call.quoted(role), rank_,
                         call.name(), role == 's' ? "sends from" : "receives into"));
    return std::nullopt;
  }
  if (type->basic && !buffer.address.constant() && !count.isFalse() && !play_.isFaulty(call))
    if (std::optional<Finding> finding =
            checkElements(call, role, *type->basic, type->predefined ? count : Term())) {
      Finding& made = play_.report(Basis::Text, finding->rule, call, finding->message);
      made.severity = finding->severity;
    }
  if (role == 's') checkContents(call, buffer);
  return buffer;
}

void Process::checkContents(const Call& call, const Buffer& buffer) {
  const ir::Type declared = call.operand(buffer.role).kids.front().type;
  const auto place = placeOf(buffer.address);
  const bool settled =
      declared.kind != TypeKind::Void && declared.kind != TypeKind::Record &&
      (declared.size == 1 || !buffer.type->basic || buffer.type->basic->family != Family::Pair);
  if (settled || !place || !place->offset.constant() || play_.isFaulty(call)) return;
  const auto& cells = memory_.contents(state_, place->object).cells;
  const auto describe = [](ir::Type type) {
    return formatv("{0} of {1} bytes",
                   type.kind == TypeKind::Float ? "a floating-point number" : "an integer", type.size)
        .str();
  };
  for (const auto& [offset, wanted] : scalarsOf(buffer)) {
    const auto* cell = llvm::find_if(
        cells, [&](const exec::Cell& each) { return each.offset == *place->offset.constant() + offset; });
    if (cell == cells.end() || cell->type.size == 1 ||
        (cell->type.size == wanted.size &&
         (cell->type.kind == TypeKind::Float) == (wanted.kind == TypeKind::Float)))
      continue;
    play_.report(Basis::Rank, "mpi-invalid-argument", call,
                 formatv("{0} holds {1} at byte {2}, where the datatype {3} has {4}",
                         call.quoted(buffer.role), describe(cell->type), toString(offset), call.quoted('t'),
                         describe(wanted)));
    return;
  }
}

Term Process::extentOfRow(const Call& call, char role, Term row) {
  const ir::Type held = call.operand(role).kids.front().type;
  if (!row.is(Meaning::Load) || !terms_.functionInfo(row).owned || !ownerOf(row[0]).first || held.size <= 1 ||
      held.kind == TypeKind::Record)
    return {};
  const Term length =
      Substitution()(read(row[0] + row[1] + ir::pointerType.size, ir::sizeType, ir::LoadKind::Size));
  return length.has(Approximate | Data | Pending) ? Term() : unwrap(length, 64) * Int{held.size};
}

void Process::checkExtent(const Call& call, const Buffer& buffer, const std::string& why) {
  if (buffer.count.isFalse() || buffer.address.constant() || play_.isFaulty(call)) return;
  const Term span = buffer.span();
  for (const auto& [condition, object, offset] : targets(buffer.start())) {
    Term extent = object ? extentOf(object) : Term();
    if (object && !extent) extent = extentOfRow(call, buffer.role, object);
    if (!extent) {
      play_.assume(Convention::BufferCovers);
      continue;
    }
    const Term room = Substitution()(extent) - offset;
    const Risk risk =
        play_.risk(span ? condition & ge(buffer.count, 1) & (gt(span, room) | le(offset, -1)) : Term(),
                   call.site, call.quoted(buffer.role) + " is large enough for " + call.name(),
                   span ? commonSizes(span, room) : TermList());
    if (!risk) continue;
    const Int unit = buffer.type->isDense() ? std::max<Int>(risk.values(buffer.type->size), 1) : 1;
    const bool inElements = buffer.type->predefined && risk.values(room) % unit == 0;
    Finding& finding = play_.report(
        Basis::Rank, "mpi-invalid-argument", call,
        risk.values(offset) < 0
            ? formatv("{0} starts {1} bytes before its array", call.quoted(buffer.role), risk.text(-offset))
                  .str()
            : formatv("{0} {1} {2} {3}{4}, but {5} has room for {6}", call.name(),
                      buffer.role == 's'   ? "sends"
                      : buffer.role == 'r' ? "may receive"
                                           : "moves",
                      risk.text(inElements ? buffer.count : span), inElements ? buffer.type->name : "bytes",
                      why, call.quoted(buffer.role),
                      toString(std::max<Int>(risk.values(room), 0) / (inElements ? unit : 1)))
                  .str(),
        risk);
    if (const Object* allocated = run_.find(object))
      addNote(finding, allocated->site, formatv("it has {0} bytes in all", risk.text(room + offset)));
    return;
  }
}

Payload Process::payloadOf(const Buffer& buffer) {
  Payload payload{buffer};
  if (const auto place = placeOf(buffer.address))
    payload.memory.objects.emplace_back(place->object,
                                        new exec::Contents(memory_.contents(state_, place->object)));
  payload.marks = marksAt(buffer.address, buffer.span() ? buffer.span() : memory_.unknown(ir::sizeType));
  return payload;
}

std::vector<Datatype::Scalar> Process::scalarsOf(const Buffer& buffer) {
  std::vector<Datatype::Scalar> scalars;
  const Int count = buffer.count.constant().value_or(0);
  const auto extent = buffer.type->extent ? buffer.type->extent.constant() : std::nullopt;
  if (count * Int(buffer.type->scalars.size()) > Int{maxScalars} || (!extent && count != 1)) return scalars;
  for (Int index = 0; index < count && !buffer.type->scalars.empty(); ++index)
    for (const auto& [offset, type] : buffer.type->scalars)
      scalars.push_back({index * extent.value_or(0) + offset, type});
  return scalars;
}

Term Process::valueIn(const Payload& payload, Term address, ir::Type type) {
  const auto place = placeOf(address);
  return place && !payload.memory.objects.empty()
             ? memory_.read(payload.memory, place->object, place->offset, type)
             : memory_.unknown(type);
}

void Process::spoil(const Buffer& buffer, unsigned marks) {
  if (buffer.count.isFalse() || buffer.address.constant()) return;
  if (const auto scalars = scalarsOf(buffer); !scalars.empty() && !buffer.type->isDense()) {
    for (const auto& [offset, type] : scalars)
      put(buffer.address + offset, type, memory_.unknown(type), marks);
    return;
  }
  const Term span = buffer.span() ? buffer.span() : memory_.unknown(ir::sizeType);
  const auto place = placeOf(buffer.start());
  // The other members of a struct keep their values, however large the array in it is.
  if (const Int bytes = span.constant().value_or(0); place && bytes > 0 && bytes <= INT32_MAX)
    memory_.forget(
        state_,
        exec::Slot::at(place->object, place->offset, {TypeKind::Void, static_cast<std::uint32_t>(bytes)}),
        memory_.newVersion());
  else
    overwrite(buffer.start(), span);
  setMarks(buffer.start(), span, marks, buffer.type->isDense());
}

void Process::deliver(const Payload& payload, const Buffer& from, const Buffer& to, unsigned marks) {
  if (from.count.isFalse() || to.address.constant()) return;
  const auto sent = scalarsOf(from);
  Buffer filled = to;
  if (to.type->name == from.type->name || (to.type->predefined && to.type->size == from.type->size))
    filled.count = from.count;
  if (const auto places = scalarsOf(filled);
      !sent.empty() &&
      std::ranges::equal(sent, places, {}, &Datatype::Scalar::type, &Datatype::Scalar::type)) {
    for (const auto& [source, place] : llvm::zip(sent, places))
      put(to.address + place.offset, place.type, valueIn(payload, from.address + source.offset, source.type),
          marks);
    return;
  }

  spoil(filled, marks);
  const auto source = placeOf(from.address);
  const auto target = placeOf(to.address);
  if (!source || !target || payload.memory.objects.empty() || !from.type->isDense() || !to.type->isDense())
    return;
  const exec::Contents& held = *payload.memory.objects.front().second;
  if (source->offset.isFalse() && target->offset.isFalse() && extentOf(target->object) == from.bytes()) {
    // Even the bytes of unknown value are now the same on both ranks.
    exec::Contents& copy = memory_.edit(state_, target->object);
    std::tie(copy.cells, copy.smears, copy.source, copy.version, copy.blank) =
        std::tie(held.cells, held.smears, held.source, held.version, held.blank);
    for (exec::Smear& smear : copy.smears) smear.slot.object = target->object;
  } else if (source->offset.constant() && from.bytes().constant()) {
    for (const exec::Cell& cell : held.cells)
      if (const Int distance = cell.offset - *source->offset.constant();
          distance >= 0 && distance + cell.type.size <= *from.bytes().constant())
        write(to.address + distance, cell.type, cell.value);
  }
}

} // namespace parcheck::checks::mpi

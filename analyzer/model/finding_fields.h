// What lets results go through ir/archive.h.
#pragma once

#include "ir/archive.h"
#include "model/finding.h"

namespace parcheck::model {

// A structured binding names every field or does not compile, so a new field cannot be lost in the cache.
#define PARCHECK_FIELDS(Record, ...)                                                                         \
  void fields(ir::Is<Record> auto& record, auto& io) {                                                       \
    auto& [__VA_ARGS__] = record;                                                                            \
    io(__VA_ARGS__);                                                                                         \
  }

PARCHECK_FIELDS(Location, file, line, column, offset, length, inMacro)
PARCHECK_FIELDS(Note, location, message)
PARCHECK_FIELDS(Binding, name, value)
PARCHECK_FIELDS(Touch, location, instance, ids, object, element, writes)
PARCHECK_FIELDS(LaunchShape, grid, block)
PARCHECK_FIELDS(Witness, entry, values, touches, extent, launch)
PARCHECK_FIELDS(Remedy, kind, at, other, variable, text)
PARCHECK_FIELDS(Edit, file, offset, length, text)
PARCHECK_FIELDS(Fix, description, edits)
PARCHECK_FIELDS(Answer, threads, text, count)
PARCHECK_FIELDS(Confirmation, outcome, device, evidence, answers)
PARCHECK_FIELDS(Finding, rule, severity, message, location, related, region, function, subject, witness,
                safeWhen, remedies, fixes, confirmation)
PARCHECK_FIELDS(Assumption, name, detail)
PARCHECK_FIELDS(RegionVerdict, location, lastLine, kind, function, verdict, assumptions, reasons, details)
PARCHECK_FIELDS(FileStatus, file, error)
PARCHECK_FIELDS(Results, findings, regions, files)

#undef PARCHECK_FIELDS

} // namespace parcheck::model

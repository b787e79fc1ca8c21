// parcheck's own JSON form of a report, which the HTML page embeds too.
#pragma once

#include "report/json_writer.h"
#include "report/report.h"

namespace parcheck::report {

/// Writes the report's attributes into the object that `json` has open.
void writeAttributes(const Report& report, Sources& sources, JsonWriter& json);

} // namespace parcheck::report

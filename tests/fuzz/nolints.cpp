// The suppression comments of any text lie inside it, in order.
#include "report/nolint.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace parcheck;
  const report::SourceText text({data, size});
  const model::Finding finding{.rule = "omp-data-race", .location = {.file = "a.c", .line = 2}};
  unsigned previous = 0;
  for (const report::Nolint& nolint : report::findNolints("a.c", text)) {
    const model::Location& place = nolint.location;
    if (place.offset < previous || place.offset + place.length > size ||
        place.line != text.lineAt(place.offset) ||
        (nolint.reaches(finding) && (nolint.firstLine > 2 || nolint.lastLine < 2)))
      std::abort();
    previous = place.offset;
  }
  return 0;
}

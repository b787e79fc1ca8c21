#include "runtime/scale/present.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace parcheck::runtime {
namespace {

using llvm::formatv;

/// To three figures, and in full where it has more before the point.
std::string rounded(double value) {
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format(value < 999.5 ? "%.3g" : "%.0f", value);
  return text;
}

struct Row {
  unsigned threads;
  double seconds;
  double speedUp;
  llvm::StringRef kind;

  [[nodiscard]] double efficiency() const { return speedUp / threads; }
  [[nodiscard]] bool isPredicted() const { return kind == "predicted"; }
  [[nodiscard]] std::array<std::string, 5> cells() const {
    return {std::to_string(threads), rounded(seconds), formatv("{0:F2}", speedUp),
            formatv("{0:P0}", efficiency()), kind.str()};
  }
};

constexpr std::array headings{"threads", "seconds", "speed-up", "efficiency", ""};

std::vector<Row> rowsOf(const ScaleReport& report) {
  const Scaling& scaling = report.scaling;
  std::vector<Row> rows;
  rows.reserve(scaling.timings.size() + report.predictions.size());
  for (const Timings& each : scaling.timings)
    rows.push_back({each.threads, each.median(), scaling.baseline() / each.median(),
                    scaling.isFitted(each) ? "measured" : "measured, not fitted"});
  for (const unsigned threads : report.predictions)
    rows.push_back({threads, scaling.seconds(threads), scaling.speedUp(threads), "predicted"});
  return rows;
}

std::vector<std::string> conclusions(const ScaleReport& report) {
  const Scaling& scaling = report.scaling;
  std::vector<std::string> lines{formatv("Serial fraction: {0:P1} ({1} s of {2} s).",
                                         scaling.serialFraction(), rounded(scaling.serialSeconds),
                                         rounded(scaling.seconds(1)))};
  for (const unsigned threads : report.predictions)
    lines.push_back(formatv("Predicted on {0} {1}: {2} s, a speed-up of {3:F2}.", threads,
                            threads == 1 ? "core" : "cores", rounded(scaling.seconds(threads)),
                            scaling.speedUp(threads)));
  const std::optional<double> ceiling = scaling.ceiling();
  lines.push_back(ceiling ? formatv("Ceiling: a speed-up of {0:F2}, on any number of cores.", *ceiling).str()
                          : "Ceiling: none, since these timings show no serial part.");
  return lines;
}

/// Maps thread counts, on a logarithmic scale, and speed-ups to the unit square.
struct Axes {
  explicit Axes(llvm::ArrayRef<Row> rows, const Scaling& scaling) {
    for (const Row& row : rows) {
      threads = std::max<double>(threads, row.threads);
      speedUp = std::max({speedUp, row.speedUp, scaling.speedUp(row.threads)});
    }
    // The ceiling is drawn where that does not flatten the rest.
    if (const auto ceiling = scaling.ceiling(); ceiling && *ceiling < 2 * speedUp)
      speedUp = std::max(speedUp, *ceiling);
  }

  [[nodiscard]] double x(double count) const { return std::log(count) / std::log(threads); }
  [[nodiscard]] double countAt(double x) const { return std::pow(threads, x); }
  [[nodiscard]] double y(double value) const { return value / speedUp; }

  double threads = 2;
  double speedUp = 1;
};

void plot(llvm::ArrayRef<Row> rows, const Scaling& scaling, llvm::raw_ostream& out) {
  constexpr int width = 60;
  constexpr int height = 12;
  const Axes axes(rows, scaling);
  std::vector<std::string> lines(height + 1, std::string(width + 1, ' '));
  const auto put = [&](double x, double value, char mark) {
    if (const long row = std::lround(axes.y(value) * height); row <= height)
      lines[height - row][std::lround(x * width)] = mark;
  };
  for (int column = 0; column <= width; ++column) {
    const double x = static_cast<double>(column) / width;
    if (const auto ceiling = scaling.ceiling(); ceiling && *ceiling <= axes.speedUp) put(x, *ceiling, '-');
    put(x, scaling.speedUp(axes.countAt(x)), '.');
  }
  std::string labels(width + 12, ' ');
  for (const Row& row : rows) {
    put(axes.x(row.threads), row.speedUp, row.isPredicted() ? 'x' : 'o');
    const std::string label = " " + std::to_string(row.threads) + " ";
    const std::size_t at = std::lround(axes.x(row.threads) * width);
    if (llvm::StringRef(labels).substr(at, label.size()).trim().empty())
      labels.replace(at, label.size(), label);
  }
  out << "speed-up\n";
  for (const auto [index, line] : llvm::enumerate(lines))
    out << formatv("{0,8} |{1}\n", index % 3 == 0 ? rounded(axes.speedUp * (height - index) / height) : "",
                   llvm::StringRef(line).rtrim());
  out << "         +" << std::string(width + 1, '-') << "\n         " << llvm::StringRef(labels).rtrim()
      << " threads\n          o measured   x predicted   . Amdahl's law   - ceiling\n";
}

void drawSvg(llvm::ArrayRef<Row> rows, const Scaling& scaling, llvm::raw_ostream& out) {
  const Axes axes(rows, scaling);
  const auto x = [&](double threads) { return 60 + 560 * axes.x(threads); };
  const auto y = [&](double speedUp) { return 320 - 290 * axes.y(speedUp); };
  out << "<svg viewBox='0 0 660 370' role='img' aria-label='Speed-up by thread count'>\n"
         "<text x='10' y='14'>speed-up</text><text x='340' y='362' text-anchor='middle'>threads</text>\n";
  for (int step = 0; step <= 4; ++step)
    out << formatv("<path class='grid' d='M60 {0:F1}H620'/><text x='52' y='{0:F1}' dy='4' "
                   "text-anchor='end'>{1}</text>\n",
                   y(axes.speedUp * step / 4), rounded(axes.speedUp * step / 4));
  if (const auto ceiling = scaling.ceiling(); ceiling && *ceiling <= axes.speedUp)
    out << formatv(
        "<path class='ceiling' d='M60 {0:F1}H620'/><text x='66' y='{0:F1}' dy='-5'>ceiling</text>\n",
        y(*ceiling));
  out << "<polyline class='law' points='";
  for (int step = 0; step <= 100; ++step) {
    const double threads = axes.countAt(step / 100.0);
    out << formatv("{0:F1},{1:F1} ", x(threads), y(scaling.speedUp(threads)));
  }
  out << "'/>\n";
  for (const Row& row : rows)
    out << formatv("<circle class='{0}' cx='{1:F1}' cy='{2:F1}' r='5'><title>{3}: {4:F2}</title></circle>"
                   "<text x='{1:F1}' y='340' text-anchor='middle'>{5}</text>\n",
                   row.isPredicted() ? "predicted" : "measured", x(row.threads), y(row.speedUp), row.kind,
                   row.speedUp, row.threads);
  out << "</svg>\n<p>Full dots are measured and open ones predicted; the curve is Amdahl's law.</p>\n";
}

} // namespace

void writeScaleText(const ScaleReport& report, llvm::raw_ostream& out) {
  const std::vector<Row> rows = rowsOf(report);
  const auto line = [&](const auto& cells) {
    out << llvm::StringRef(
               formatv("{0,8} {1,10} {2,10} {3,12}  {4}", cells[0], cells[1], cells[2], cells[3], cells[4])
                   .str())
               .rtrim()
        << '\n';
  };
  line(headings);
  for (const Row& row : rows) line(row.cells());
  out << '\n';
  plot(rows, report.scaling, out);
  out << '\n';
  for (const std::string& conclusion : conclusions(report)) out << conclusion << '\n';
  for (const std::string& caution : report.scaling.cautions) out << "Caution: " << caution << ".\n";
}

void writeScaleJson(const ScaleReport& report, llvm::raw_ostream& out) {
  namespace json = llvm::json;
  const Scaling& scaling = report.scaling;
  json::Array measured;
  json::Array predicted;
  for (const auto [index, row] : llvm::enumerate(rowsOf(report))) {
    json::Object entry{{"threads", row.threads},
                       {"seconds", row.seconds},
                       {"speedup", row.speedUp},
                       {"efficiency", row.efficiency()}};
    if (!row.isPredicted()) {
      entry["repeats"] = scaling.timings[index].seconds;
      entry["fitted"] = scaling.isFitted(scaling.timings[index]);
    }
    (row.isPredicted() ? predicted : measured).push_back(std::move(entry));
  }
  out << formatv("{0:2}\n", json::Value(json::Object{{"version", 1},
                                                     {"measured", std::move(measured)},
                                                     {"predicted", std::move(predicted)},
                                                     {"serial_fraction", scaling.serialFraction()},
                                                     {"ceiling", scaling.ceiling()},
                                                     {"fits", scaling.fits},
                                                     {"cautions", scaling.cautions}}));
}

void writeScaleHtml(const ScaleReport& report, llvm::raw_ostream& out) {
  const auto element = [&](llvm::StringRef tag, llvm::StringRef text, llvm::StringRef attributes = "") {
    out << '<' << tag << attributes << '>';
    llvm::printHTMLEscaped(llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text), out);
    out << "</" << tag << ">\n";
  };
  out << R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>parcheck scale</title>
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 44rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse } td, th { padding: .2rem .8rem; text-align: right; border-bottom: 1px solid #8884 }
.caution { border-left: 4px solid #d90; padding-left: .8rem }
svg { font-size: 12px; fill: currentColor } .grid { stroke: #8884 } .ceiling { stroke: #d90; stroke-dasharray: 6 4 }
.law, .predicted { fill: none; stroke: #38d; stroke-width: 2 } .measured { fill: #38d } .predicted { fill: Canvas }
</style>
<h1>Scaling</h1>
)";
  if (!report.subject.empty()) element("code", report.subject);
  for (const std::string& conclusion : conclusions(report)) element("p", conclusion);
  for (const std::string& caution : report.scaling.cautions)
    element("p", "Caution: " + caution + ".", " class='caution'");
  const std::vector<Row> rows = rowsOf(report);
  drawSvg(rows, report.scaling, out);
  out << "<table><tr>";
  for (const char* heading : headings) element("th", heading);
  for (const Row& row : rows) {
    out << "<tr>";
    for (const std::string& cell : row.cells()) element("td", cell);
  }
  out << "</table>\n";
}

} // namespace parcheck::runtime

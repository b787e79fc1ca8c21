// Builds the page from the embedded report, and filters it.

const report = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const sources = new Map(report.sources.map((source) => [source.file, source.lines]));
const verdicts = ["safe", "safe-if", "unsafe", "unknown"];

const badge = (tone, text = tone) => element("span", `badge ${tone}`, text);
const place = (at) => element("span", "place", `${at.file}:${at.line}`);
const noteItem = (note) => element("li", "", note.message, " ", place(note));

/** A line's text with its ranges marked. Columns count bytes; U+FFFD stands for one byte that was not UTF-8. */
function marked(text, ranges) {
  const runs = [];
  let column = 1;
  for (const character of text) {
    const inside = ranges.some((range) => range.column <= column && column < range.column + range.length);
    if (runs.at(-1)?.inside !== inside) runs.push({ inside, text: "" });
    runs.at(-1).text += character;
    column += character === "\uFFFD" ? 1 : new TextEncoder().encode(character).length;
  }
  return runs.map((run) => (run.inside ? element("mark", "", run.text) : run.text));
}

function sourceView(file, isShown, ranges) {
  const lines = (sources.get(file) ?? []).filter((line) => isShown(line.number));
  if (lines.length === 0) return null;
  const rows = lines.map(({ number, text }, i) => {
    const own = ranges.filter((range) => range.line === number);
    const row = element("div", "", element("span", "number", number), marked(text, own));
    row.classList.toggle("gap", i > 0 && lines[i - 1].number !== number - 1);
    row.classList.toggle("at", own.length > 0 && own[0] === ranges[0]);
    return row;
  });
  return element("div", "source", element("div", "file", file), rows);
}

function findingCard(finding) {
  const places = [finding, ...finding.related];
  const views = distinct(places.map((at) => at.file)).map((file) => {
    const own = places.filter((at) => at.file === file);
    return sourceView(file, (line) => own.some((at) => Math.abs(at.line - line) <= (at === finding ? 3 : 1)), own);
  });
  const run = finding.confirmation;
  const conditionStated = finding.related.some((note) => note.message.includes(finding.safe_when));
  return element("article", `card ${finding.severity}`,
    element("div", "heading", badge(finding.severity), element("code", "", finding.rule), place(finding)),
    element("h3", "", finding.message),
    views,
    element("ul", "", finding.related.map(noteItem),
      finding.safe_when && !conditionStated && element("li", "", `safe when ${finding.safe_when}`)),
    witnessPicture(finding),
    finding.fixes.map((fix) => element("p", "", badge("fix", "verified fix"), " ", fix.description)),
    run && element("p", "", badge(run.outcome), " ", run.device && `${run.device.toUpperCase()}: `, run.evidence),
    run && histogram(run.answers),
    element("details", "help", element("summary", "", "About this rule"), element("pre", "", report.pages[finding.rule])));
}

function regionCard(region) {
  const last = Math.max(region.line, region.last_line);
  return element("details", `card ${region.verdict}`,
    element("summary", "", badge(region.verdict), element("span", "", region.kind),
      element("code", "", region.function), place(region)),
    element("ul", "", region.details.map((detail) => element("li", "", detail)),
      region.assumptions.map(({ name, detail }) => element("li", "", "assumes ", element("code", "", name), ": ", detail)),
      region.reasons.map(noteItem)),
    sourceView(region.file, (line) => region.line <= line && line <= last,
      region.reasons.filter((reason) => reason.file === region.file)));
}

const entry = (item, tone, card) => ({
  tone, card, rule: item.rule,
  words: [item.file, item.function, item.message, item.rule, item.kind].join(" ").toLowerCase(),
});
const lists = {
  findings: report.findings.map((finding) => entry(finding, finding.severity, findingCard(finding))),
  regions: report.regions.map((region) => entry(region, region.verdict, regionCard(region))),
};
const countOf = (tone) => Object.values(lists).flat().filter((each) => each.tone === tone).length;

function applyFilters() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const rule = byId("rule").value;
  for (const [name, entries] of Object.entries(lists)) {
    for (const each of entries)
      each.card.hidden = !byId(`show-${each.tone}`).checked || !words.every((word) => each.words.includes(word)) ||
        (name === "findings" && rule !== "" && each.rule !== rule);
    const shown = entries.filter((each) => !each.card.hidden).length;
    byId(name).querySelector("small").textContent = shown === entries.length ? shown : `${shown} of ${entries.length}`;
  }
}

byId("summary").textContent = report.summary;
for (const verdict of verdicts.filter(countOf))
  byId("verdict-bar").appendChild(element("span", verdict)).style.flexGrow = countOf(verdict);
for (const tone of ["error", "warning", "remark", ...verdicts].filter(countOf)) {
  const box = Object.assign(element("input"), { type: "checkbox", checked: true, id: `show-${tone}` });
  byId("toggles").append(element("label", tone, box, ` ${tone} (${countOf(tone)})`));
}
for (const rule of distinct(report.findings.map((finding) => finding.rule)).sort()) byId("rule").append(new Option(rule));
const failed = report.files.filter((file) => file.status === "failed");
byId("failures").hidden = failed.length === 0;
for (const file of failed)
  byId("failures").append(element("div", "card error", element("code", "", file.file), element("pre", "", file.error)));
for (const [name, entries] of Object.entries(lists)) for (const each of entries) byId(name).append(each.card);
byId("filters").addEventListener("input", applyFilters);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
applyFilters();

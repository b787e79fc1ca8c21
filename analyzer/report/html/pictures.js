// Pictures of a finding: who touches which element, and how often each answer came out.

/** Strings among the children become text, never markup. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat().filter((child) => child !== null && child !== undefined && child !== false));
  return node;
}

const distinct = (values) => [...new Set(values)];

/** The indexes to draw: the touched ones, the buffer's end and their neighbours, with null for a gap. */
function columnsFor(touched, extent) {
  const ends = extent === undefined ? [] : [extent - 1];
  const near = [...touched, ...ends].flatMap((at) => [at - 2, at - 1, at, at + 1, at + 2]);
  const shown = distinct(near.filter((at) => at >= Math.min(0, ...touched))).sort((a, b) => a - b);
  return shown.flatMap((at, i) => (i > 0 && at > shown[i - 1] + 1 ? [null, at] : [at]));
}

function objectPicture(object, touches, extent) {
  const indexed = touches.every((touch) => touch.element !== undefined);
  const columns = indexed ? columnsFor(touches.map((touch) => touch.element), extent) : [""];
  const here = (at) => touches.filter((touch) => !indexed || touch.element === at);
  const outside = (at) => indexed && extent !== undefined && (at < 0 || at >= extent);
  const clash = (at) => distinct(here(at).map((t) => t.instance)).length > 1 && here(at).some((t) => t.writes);

  const heading = (at) => {
    if (at === null) return element("th", "", "…");
    return element("th", outside(at) ? "outside" : clash(at) ? "clash" : "", indexed ? `[${at}]` : object);
  };
  const cell = (instance, at) => {
    if (at === null) return element("td", "skip");
    const modes = distinct(here(at).filter((t) => t.instance === instance).map((t) => (t.writes ? "writes" : "reads")));
    return element("td", modes.sort().at(-1) ?? (outside(at) ? "outside" : ""), modes.join(", "));
  };
  const rows = distinct(touches.map((touch) => touch.instance)).map((instance) =>
    element("tr", "", element("th", "", instance), columns.map((at) => cell(instance, at))));
  return element("table", "witness", element("tr", "", element("th", "", indexed ? object : ""), columns.map(heading)), rows);
}

function witnessPicture(finding) {
  const facts = Object.entries(finding.witness).map(([name, value]) => `${name} = ${value}`);
  if (finding.launch) facts.push(`grid ${finding.launch.grid.join(" × ")}`, `block ${finding.launch.block.join(" × ")}`);
  if (finding.extent !== undefined) facts.push(`a buffer of ${finding.extent} elements`);
  if (facts.length === 0 && finding.touches.length === 0) return null;
  const pictures = distinct(finding.touches.map((touch) => touch.object)).map((object) =>
    objectPicture(object, finding.touches.filter((touch) => touch.object === object), finding.extent));
  return element("figure", "", element("figcaption", "", facts.length ? `Witness: ${facts.join(", ")}` : "Witness"), pictures);
}

function histogram(answers) {
  if (answers.length === 0) return null;
  const serial = answers.filter((answer) => answer.threads === 1).map((answer) => answer.text);
  const rows = answers.map((answer, i) => {
    const runs = answers.filter((each) => each.threads === answer.threads).reduce((sum, each) => sum + each.count, 0);
    const tone = serial.length === 0 ? "unknown" : serial.includes(answer.text) ? "safe" : "error";
    const bar = element("div", tone);
    bar.style.width = `${(100 * answer.count) / runs}%`;
    const label = answer.threads === 1 ? "serial" : `${answer.threads} threads`;
    return element("tr", "", element("th", "", answers[i - 1]?.threads === answer.threads ? "" : label),
      element("td", "track", bar), element("td", "count", `${answer.count} of ${runs}`),
      element("td", "", element("code", "", answer.text), tone === "error" && element("small", "", " differs from serial")));
  });
  return element("figure", "", element("figcaption", "", "Answers over repeated runs"), element("table", "answers", rows));
}

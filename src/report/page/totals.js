// The head of the page: what holds for the whole file, whatever is in view.

const countFunctions = (report, side) => report.functions.filter((row) => row[side] > 0).length;

function showTotals(report, fileName) {
  const file = { before: report.input.size, after: report.output.size };
  const count = (side) => formatCount(countFunctions(report, side));
  const total = (title, text, className = "") =>
    element("div", {}, element("dt", {}, title), element("dd", { className }, text));
  document.title = `${fileName}: wasm-opt-c report`;
  byId("title").textContent = fileName;
  byId("subtitle").textContent =
    `${formatCount(file.before)} bytes in, ${formatCount(file.after)} out \u00b7 wasm-opt-c ${report.version}`;
  byId("totals").append(
    total("Before", formatSize(file.before)),
    total("After", formatSize(file.after)),
    total("Change", formatChange(file), trend(file)),
    total("Functions", `${count("before")} \u2192 ${count("after")}`),
  );
}

// A few functions lack a name even in a module that has kept its names.
function explainMissingNames(report) {
  const all = countFunctions(report, "before");
  const unnamed = report.functions.filter((row) => row.before > 0 && !row.name).length;
  const hasSection = report.sections.some((row) => row.custom && row.name === "name" && row.before > 0);
  const reason = hasSection
    ? "The input's name section is incomplete."
    : "The input has no name section, so only exports have names.";
  byId("unnamed").hidden = unnamed <= (hasSection ? all / 10 : 0);
  byId("unnamed").querySelector("span").textContent =
    `No name for ${formatCount(unnamed)} of ${plural(all, "function")}. ${reason}`;
}

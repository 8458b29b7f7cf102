// Shows an explain.Report. Whatever comes from the program goes into the page as a text node.
"use strict";

const $ = id => document.getElementById(id);
const report = JSON.parse($("report").textContent);
const methods = report.Methods ?? [];
const panes = [...document.querySelectorAll("#code .rows")];
let method, selectedLine = 0;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
}

function duration(ns) {
  const [size, unit] = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"]].find(([size]) => ns >= size) ?? [1e6, "ms"];
  return `${Number((ns / size).toPrecision(3))} ${unit}`;
}

const count = n => n.toLocaleString("en");

// Panes

const note = text => ({ t: text, className: "note" });

// A long pane has only a window of its rows in the page, since layout takes time for each.
const windowRows = 2000;
const contents = new Map(); // by pane: its rows, and the elements of those from an index on

// showRows takes what to say if there are none.
function showRows(id, rows, otherwise) {
  contents.set($(id), { rows: rows?.length ? rows : [note(otherwise)] });
  drawWindow($(id), 0);
  $(id).scrollTo(0, 0);
  light($(id));
}

function drawWindow(pane, around) {
  const content = contents.get(pane), { rows } = content;
  const from = content.from = Math.max(0, Math.min(around - windowRows / 2, rows.length - windowRows)), to = from + windowRows;
  content.drawn = rows.slice(from, to).map(row => {
    const line = element("div", row.className, row.t || " ");
    if (row.l) line.dataset.line = row.l;
    if (row.l === selectedLine) line.classList.add("lit");
    if (row.d) line.style.paddingLeft = `calc(.5rem + ${1.5 * row.d}ch)`;
    return line;
  });
  const leadTo = (index, text) => {
    const button = element("button", "", text);
    button.onclick = () => { reveal(pane, rowAt(pane, index)); pane.focus(); };
    return element("div", "note", button);
  };
  fill(pane, [
    ...from > 0 ? [leadTo(from - 1, `${count(from)} rows before`)] : [],
    ...content.drawn,
    ...to < rows.length ? [leadTo(to, `${count(rows.length - to)} rows after`)] : [],
  ]);
}

// rowAt returns the element of a row, and moves the window if need be.
function rowAt(pane, index) {
  const content = contents.get(pane);
  if (!content.drawn[index - content.from]) drawWindow(pane, index);
  return content.drawn[index - content.from];
}

function reveal(pane, first, last = first) {
  const bottom = last.offsetTop + last.offsetHeight;
  if (first.offsetTop < pane.scrollTop || bottom > pane.scrollTop + pane.clientHeight) {
    pane.scrollTop = first.offsetTop - Math.max(8, (pane.clientHeight - bottom + first.offsetTop) / 2);
  }
}

function light(pane, scroll = true) {
  for (const row of pane.querySelectorAll(".lit")) row.classList.remove("lit");
  const first = contents.get(pane)?.rows.findIndex(row => row.l === selectedLine);
  if (scroll && first >= 0) rowAt(pane, first);
  const rows = pane.querySelectorAll(`[data-line="${selectedLine}"]`);
  for (const row of rows) row.classList.add("lit");
  if (scroll && rows.length) reveal(pane, rows[0], rows[rows.length - 1]);
}

// selectLine leaves the pane that was clicked where it is.
function selectLine(line, clicked) {
  selectedLine = line;
  for (const pane of panes) light(pane, pane !== clicked);
}

function moveSelection(pane, event) {
  const lines = [...new Set(contents.get(pane).rows.map(row => row.l).filter(Boolean))].sort((a, b) => a - b);
  const line = {
    ArrowDown: lines.find(line => line > selectedLine),
    ArrowUp: lines.findLast(line => line < selectedLine),
    Home: lines[0],
    End: lines.at(-1),
  }[event.key];
  if (line) {
    event.preventDefault();
    selectLine(line);
  }
}

for (const pane of panes) {
  pane.tabIndex = 0;
  pane.setAttribute("role", "group");
  pane.onclick = event => event.target.dataset.line && selectLine(Number(event.target.dataset.line), pane);
  pane.onkeydown = event => moveSelection(pane, event);
}

// Methods

function offer(id, names, selected) {
  fill($(id), names.map(name => new Option(name)));
  $(id).selectedIndex = selected;
  $(id).hidden = names.length === 0;
}

function showMethod(index) {
  method = methods[$("method").selectedIndex = index];
  selectedLine = 0;
  $("story").textContent = method.Story + (method.Source ? "" : " Its source is not at hand.");
  $("front").hidden = !method.Source;
  showRows("source", method.Source, "");
  showRows("tokens", method.Tokens, "None to show.");
  showRows("tree", method.Tree, "None to show.");
  showRows("types", method.Types, report.Rejected ? "The compiler did not get this far." : "None to show.");
  showRows("bytecode", method.Bytecode, "");
  const outcome = [...method.Deoptimizations ?? [note("No code of this method was deoptimised.")]];
  showRows("outcome", method.BreakEven ? [{ t: method.BreakEven }, ...outcome] : outcome);

  const compilations = method.Compilations ?? [];
  // It opens on the last code that ran, unless only code that was made on request has its passes.
  const ran = compilations.findLastIndex(c => c.Code && !c.Note), last = compilations.length - 1;
  offer("compilation", compilations.map(c => c.Title), ran >= 0 && (compilations[ran].Passes || !compilations[last].Passes) ? ran : last);
  showCompilation();

  $("controls").hidden = !method.Recording;
  $("step").max = (method.Recording?.Steps.length ?? 1) - 1;
  showStep(0);
}

const compilation = () => method.Compilations?.[$("compilation").selectedIndex] ?? {};

function showCompilation() {
  const c = compilation(), passes = c.Passes ?? [];
  showRows("asm", [...c.Note ? [note(c.Note)] : [], ...c.Code ?? []], "There is none.");
  showRows("decisions", [
    ...method.Profile ?? [note("It had no profile of its own.")],
    ...c.Title ? [note(c.Inlining ? `Calls in ${c.Title}` : "This code has no calls to inline."), ...c.Inlining ?? []] : [],
  ]);
  offer("pass", passes.map((pass, i) => `${i + 1} of ${passes.length}: ${pass.Name}`), passes.length - 1);
  showPass();
}

// showPass marks the lines that the pass has made or changed.
function showPass() {
  const c = compilation(), index = $("pass").selectedIndex;
  const before = new Set(c.Passes?.[Math.max(0, index - 1)].Rows);
  showRows("graph", c.Passes?.[index].Rows.map(i => ({ ...c.Graph[i], className: before.has(i) ? "" : "new" })),
    c.Title ? "The passes of this compilation were not kept. Name the method with --method." : "There is none.");
}

function showStep(index) {
  const recording = method.Recording, step = recording?.Steps[index];
  if (!recording) {
    fill($("frame"), [element("p", "quiet", "No call of it was recorded. If it ran in the interpreter, naming it with --method records one.")]);
  }
  if (!step) return;
  $("step").value = index;
  const instruction = method.Bytecode[step.Row];
  const values = texts => texts?.length ? texts.map(text => element("code", "", text)) : [" none"];
  fill($("frame"), [
    element("p", "", `Step ${index + 1} of ${recording.Steps.length}, before`, ...values([instruction.t.trim().replace(/ +/g, " ")])),
    element("p", "", "Operands, top last:", ...values(step.Stack)),
    element("p", "", "Live locals:", ...values(step.Locals?.map(local => `${local.Name || "local " + local.Slot} = ${local.Value}`))),
    element("p", "quiet", index === recording.Steps.length - 1 ? recording.End : ""),
  ]);
  selectLine(instruction.l ?? 0);
  const row = rowAt($("bytecode"), step.Row);
  $("bytecode").querySelector(".next")?.classList.remove("next");
  row.classList.add("next");
  reveal($("bytecode"), row);
}

$("method").onchange = () => showMethod($("method").selectedIndex);
$("compilation").onchange = showCompilation;
$("pass").onchange = showPass;
$("step").oninput = () => showStep($("step").valueAsNumber);
$("back").onclick = () => showStep($("step").valueAsNumber - 1);
$("forward").onclick = () => showStep($("step").valueAsNumber + 1);

// linkTo returns the text, as a link if the page has that method.
function linkTo(name, text = name, line = 0) {
  const index = methods.findIndex(m => m.Name === name);
  if (index < 0) return element("span", "", text);
  const link = element("a", "", text);
  link.href = "#code";
  link.onclick = () => {
    showMethod(index);
    if (line) selectLine(line);
  };
  return link;
}

// The run

function showShares(id, shares) {
  const most = Math.max(1, ...shares.map(share => share.Time));
  fill($(id), shares.map(share => {
    const bar = element("i"), name = linkTo(share.Name);
    bar.style.width = `${100 * share.Time / most}%`;
    name.title = share.Name;
    return element("div", "share", name, bar, element("span", "", duration(share.Time)));
  }));
}

const kinds = {
  load: "Load", verify: "Verify", link: "Link", initialise: "Initialise", compile: "Compile",
  replace: "On-stack replacement", deoptimise: "Deoptimise", collect: "Collect",
};
const pageOfMoments = 200;
let shownMoments = pageOfMoments;

function lane(name, moments) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
  const places = new Set(moments.map(moment => Math.round(1000 * moment.At / report.Duration)));
  svg.setAttribute("viewBox", "0 0 1000 1");
  svg.setAttribute("preserveAspectRatio", "none");
  path.setAttribute("d", [...places].map(x => `M${x} 0v1`).join(""));
  return element("div", "lane", element("span", "", name), svg, element("span", "", count(moments.length)));
}

function showTimeline() {
  const sought = $("search").value.toLowerCase(), withJDK = $("jdk").checked, kind = $("kind").value;
  const found = (report.Timeline ?? []).filter(m => (withJDK || m.Own) && (!sought || m.Subject.toLowerCase().includes(sought)));
  const axis = element("div", "axis", element("span", "", "0"), element("span", "", duration(report.Duration)));
  fill($("lanes"), [
    ...Object.entries(kinds).map(([kind, name]) => lane(name, found.filter(m => m.Kind === kind))),
    element("div", "lane", element("span"), axis, element("span")),
  ]);
  const listed = found.filter(m => !kind || m.Kind === kind);
  fill($("moments"), listed.slice(0, shownMoments).map(m => element("div", "",
    element("span", "quiet", duration(m.At)), element("span", "", kinds[m.Kind]),
    element("span", "", element("b", "", m.Subject), ` ${m.What}`, m.Took && !m.What.startsWith("#") ? ` (${duration(m.Took)})` : ""))));
  $("counted").textContent = `${count(Math.min(shownMoments, listed.length))} of ${count(listed.length)} events.` +
    (report.Untold ? ` ${count(report.Untold)} more were not kept.` : "");
  $("more").hidden = shownMoments >= listed.length;
}

function showRun() {
  showShares("tiers", report.Tiers);
  showShares("hottest", report.Hottest ?? []);
  $("compiling").textContent = `Samples taken: ${count(report.Samples)}${report.Samples < 100 ? ", so these times are rough" : ""}. The compiler worked for ${duration(report.Compiling)}.`;
  $("kind").append(...Object.entries(kinds).map(([kind, name]) => new Option(name, kind)));
  $("jdk").checked = !report.Timeline?.some(m => m.Own && m.Kind === "load");
  $("kind").oninput = $("search").oninput = $("jdk").oninput = () => { shownMoments = pageOfMoments; showTimeline(); };
  $("more").onclick = () => { shownMoments *= 2; showTimeline(); };
  showTimeline();
  $("route").insertAdjacentHTML("beforeend", report.Route); // it has only bromo's own words
}

document.title = `${report.Program} · bromo explain`;
$("program").textContent = report.Program;
$("summary").textContent = report.Rejected ? "It does not compile." : `It ran for ${duration(report.Duration)}, and ended with status ${report.Status}.`;
$("unshown").textContent = report.Unshown ? `${count(report.Unshown)} more methods are not shown. Name one with --method.` : "";
for (const part of document.querySelectorAll(".ran")) part.hidden = report.Rejected;
for (const mistake of report.Errors ?? []) {
  $("errors").hidden = false;
  $("errors").append(element("div", "mistake", `${mistake.Stage}, found this at `,
    linkTo(mistake.File, `line ${mistake.Line}`, mistake.Line), ":", element("pre", "", mistake.Text)));
}
offer("method", methods.map(m => m.Name + (m.Time ? ` · ${duration(m.Time)}` : "")), 0);
$("code").hidden = methods.length === 0;
if (methods.length) showMethod(0);
if (!report.Rejected) showRun();
else if (report.Errors?.[0].File === method?.Name) selectLine(report.Errors[0].Line);

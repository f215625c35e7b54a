// Show and save what was checked. All markup here is the report's, escaped by the server.
// The address says what is shown, so that the browser's Back button works.
const element = (id) => document.getElementById(id);
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
const links = () => [...element("table").querySelectorAll("tbody a")];
let outcome = null;
let opened = null;

export const isShown = () => document.body.dataset.view === "results";

export function present(checked, { stay }) {
  outcome = checked;
  const report = parsed(checked.report);
  const overview = report.getElementById("overview");
  overview?.removeAttribute("id"); // Else the browser would scroll the settings out of sight.
  element("table").replaceChildren(overview ?? "");
  element("cautions").replaceChildren(report.getElementById("limits"));
  if (!stay) history.pushState(null, "", "#overview");
  show({ moveFocus: !stay });
}

function show({ moveFocus }) {
  const { hash } = location;
  if (hash === "#limits" && isShown()) return;
  const hasResults = outcome && /^#(overview|limits|text-\d+)$/.test(hash);
  document.body.dataset.view = hasResults ? "results" : "compose";
  document.title = `${hasResults ? "Results" : "Check a text"} · whowrote`;
  element("problem").hidden = true;
  const target = hasResults ? showResults(hash) : element("text");
  if (!moveFocus) return;
  const isRow = target.matches("a");
  if (target.matches("h1, h2")) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  if (isRow) target.scrollIntoView({ block: "center" });
  else scrollTo(0, 0);
}

// Returns where the reader goes on from.
function showResults(hash) {
  const rows = links();
  const isAlone = !element("table").querySelector(".overview");
  const place = rows.findIndex((link) => link.hash === hash);
  const card = isAlone ? outcome.cards[0] : place < 0 ? "" : outcome.cards[hash.slice(6) - 1];
  element("card").innerHTML = card;
  element("table").hidden = Boolean(card);
  element("pager").hidden = place < 0;
  element("place").textContent = `${place + 1} of ${rows.length}`;
  element("previous").disabled = place < 1;
  element("next").disabled = place === rows.length - 1;
  const left = opened;
  opened = rows[place];
  if (card) return element("card").querySelector("h2");
  return left?.isConnected ? left : element("table").querySelector("h1");
}

function step(by) {
  const rows = links();
  location.hash = rows[rows.indexOf(opened) + by].hash;
}

function wholeReport() {
  const report = parsed(outcome.report);
  report.querySelectorAll("article.result").forEach((blank, index) => {
    blank.outerHTML = outcome.cards[index];
  });
  return `<!doctype html>\n${report.documentElement.outerHTML}`;
}

function save(download, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

addEventListener("hashchange", () => show({ moveFocus: true }));
element("previous").onclick = () => step(-1);
element("next").onclick = () => step(1);
element("table").onclick = ({ target }) => {
  if (!target.closest("a")) target.closest("tbody tr")?.querySelector("a").click();
};
element("save-report").onclick = () => save("whowrote-report.html", "text/html", wholeReport());
// Without the mark at the start, Excel misreads accented names.
element("save-csv").onclick = () => save("whowrote-results.csv", "text/csv", `\ufeff${outcome.csv}`);

// The form: what to check, with which settings, and how far the check has come.
import { checkDocuments, figure, limits, readFiles } from "./checking.js";
import { named, onDrop } from "./dropping.js";
import { isShown, present } from "./outcome.js";
import { call, Refusal } from "./requests.js";

const element = (id) => document.getElementById(id);
const [text, model, fpr, method, column] = ["text", "model", "fpr", "method", "column"].map(element);
const [cautious, standard, sensitive] = fpr.options;
const MOST_CAUTIOUS_ODDS = 1000;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;
const sentence = (words) => `${words[0].toUpperCase()}${words.slice(1)}.`;
let models = [];
let loading = null;
let running = null;
let shown = null; // The input and the settings behind the results.

const chosenModel = () => models[model.selectedIndex];

function loadModels() {
  loading ??= call("v1/models").then(
    (answer) => {
      models = answer.models;
      const label = ({ name, slow }) => name[0].toUpperCase() + name.slice(1) + (slow ? ", slow" : "");
      model.replaceChildren(...models.map((one) => new Option(label(one), one.name)));
      describeSettings();
    },
    (error) => {
      loading = null;
      throw error;
    },
  );
  return loading;
}

function describeSettings() {
  const { lowest_fpr, exact } = chosenModel();
  const bestOdds = lowest_fpr ? Math.floor(1 / lowest_fpr) : 0;
  cautious.value = Math.min(MOST_CAUTIOUS_ODDS, bestOdds - (bestOdds % 100));
  cautious.disabled = Number(cautious.value) <= standard.value;
  sensitive.disabled = bestOdds < sensitive.value;
  if (fpr.selectedOptions[0].disabled) standard.selected = true;
  method.options[0].text = exact ? "Exact" : "None";
  element("hint").textContent =
    fpr.value > bestOdds
      ? "This model cannot promise a rate of false flags."
      : `At most 1 in ${figure(Number(fpr.value))} human texts should be flagged by mistake.`;
  countWords();
}

function countWords() {
  const words = text.value.match(/\S+/g)?.length ?? 0;
  const fewest = chosenModel()?.min_words;
  const advice = words < fewest ? `, ${fewest}\u00a0needed` : "";
  element("count").textContent = words ? `${figure(words)} word${words > 1 ? "s" : ""}${advice}` : "";
  element("clear").hidden = !text.value;
}

function complain(title, detail) {
  element("problem").hidden = false;
  element("problem-title").textContent = title;
  element("problem-detail").textContent = sentence(detail);
  element("problem").scrollIntoView({ block: "nearest" });
}

function progress(words, done = 0, total = 1) {
  element("stage").textContent = words;
  if (total > 1) element("bar").value = done / total;
  else element("bar").removeAttribute("value");
}

function setBusy(busy) {
  element("progress").hidden = !busy;
  element("outcome").ariaBusy = busy;
  element("save-report").disabled = element("save-csv").disabled = busy;
}

// An input has `documents`, or `files` to read them from.
async function check(input, { stay = false } = {}) {
  running?.abort();
  const { signal } = (running = new AbortController());
  const run = { signal, progress };
  element("problem").hidden = true;
  element("status").textContent = "Checking…";
  progress("Checking…");
  setBusy(true);
  try {
    await loadModels();
    const chosen = [model, fpr, method].map((select) => select.selectedOptions[0]);
    const rate = standard.selected ? undefined : 1 / fpr.value;
    const settings = { model: chosenModel(), fpr: rate, method: method.value };
    const documents = input.documents ?? (await readFiles(input.files, column.value.trim(), run));
    const checked = await checkDocuments(documents, settings, run);
    const [first, second] = checked.results;
    const isTable = ({ name }) => name.toLowerCase().split(".").slice(1).some((part) => limits.tables.includes(part));
    const hasColumns = input.files?.some(isTable) || documents.some((one) => /Column of/.test(one.error));
    if (first.error && !second && !hasColumns) {
      complain(`${first.id} could not be checked`, first.error);
      return;
    }
    shown = { input: { ...input, documents }, chosen };
    element("column-field").hidden = !hasColumns;
    present(checked, { stay });
  } catch (error) {
    if (signal.aborted) return;
    complain("The check did not finish", error instanceof Refusal ? error.message : String(error));
  } finally {
    if (running.signal === signal) finish(signal);
  }
}

function finish(signal) {
  setBusy(false);
  const failed = !element("problem").hidden;
  element("status").textContent = signal.aborted ? "Stopped." : failed ? "" : "The results are ready.";
  if (!isShown()) return;
  // Older results stay after a stop or a failure, so their settings come back too.
  for (const option of shown.chosen) option.selected = true;
  describeSettings();
}

function checkText() {
  if (text.value.trim()) return check({ documents: [{ id: "Pasted text", text: text.value }] });
  complain("There is nothing to check yet", "paste a text, choose files, or try an example");
  text.focus();
}

function checkFiles(files) {
  if (!files.length) return complain("There is nothing to check", "that folder holds no files");
  column.value = "";
  check({ files: files.sort((a, b) => byName(a.name, b.name)) });
}

element("composer").onsubmit = (event) => {
  event.preventDefault();
  if (!isShown()) checkText();
};
for (const control of [model, fpr, method]) {
  control.onchange = () => {
    if (models.length) describeSettings();
    if (isShown()) check(shown.input, { stay: true });
  };
}
column.onchange = () => check({ files: shown.input.files }, { stay: true });
text.oninput = countWords;
text.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) checkText();
};
element("clear").onclick = () => {
  text.value = "";
  countWords();
  text.focus();
};
element("stop").onclick = () => running.abort();
addEventListener("keydown", ({ key }) => key === "Escape" && running?.abort());
addEventListener("hashchange", () => isShown() || running?.abort());
element("choose").onclick = () => element("files").click();
element("files").onchange = ({ target }) => {
  if (target.files.length) checkFiles([...target.files].map(named));
  target.value = "";
};
onDrop(checkFiles);

const examples = [...document.querySelectorAll(".example")];
const asDocument = ({ dataset }) => ({ id: dataset.title, text: dataset.text });
for (const one of examples) one.onclick = () => check({ documents: [asDocument(one)] });
element("all-examples").onclick = () => check({ documents: examples.map(asDocument) });

loadModels().catch((error) => complain("The page could not start", error.message));

// The form: what to check, and how far the check has come.
import { checkDocuments, figure, readFiles } from "./checking.js";
import { named, onDrop } from "./dropping.js";
import { isShown, present } from "./outcome.js";
import { Refusal } from "./requests.js";
import { chosenModel, chosenSettings, controls, describeSettings, loadModels } from "./settings.js";

const element = (id) => document.getElementById(id);
const text = element("text");
const byName = new Intl.Collator(undefined, { numeric: true }).compare;
const sentence = (words) => `${words[0].toUpperCase()}${words.slice(1)}.`;
let running = null;
let shown = null; // The input and the settings behind the results.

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
    const chosen = controls.map((select) => select.selectedOptions[0]);
    const settings = chosenSettings();
    const read = input.documents ? input : await readFiles(input, run);
    const checked = await checkDocuments(read.documents, settings, run);
    const [first, second] = checked.results;
    if (first.error && !second) {
      complain(`${first.id} could not be checked`, first.error);
      return;
    }
    shown = { input: read, chosen };
    element("columns").hidden = !read.hasTable;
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
  if (isShown()) restoreSettings();
}

// Results can be older than the settings: after a stop, a failure, or the browser's Back button.
function restoreSettings() {
  // The model comes first, as it decides which of the other options are there.
  for (const option of shown.chosen) {
    option.selected = true;
    describeSettings();
  }
}

function checkText() {
  if (text.value.trim()) return check({ documents: [{ id: "Pasted text", text: text.value }] });
  complain("There is nothing to check yet", "paste a text, choose files, or try an example");
  text.focus();
}

function checkFiles(files) {
  if (!files.length) return complain("There is nothing to check", "that folder holds no files");
  check({ files: files.sort((a, b) => byName(a.name, b.name)) });
}

element("composer").onsubmit = (event) => {
  event.preventDefault();
  if (!isShown()) checkText();
};
for (const control of controls) {
  control.onchange = () => {
    describeSettings();
    countWords();
    if (isShown()) check(shown.input, { stay: true });
  };
}
element("columns").onclick = () => {
  const { files, choice } = shown.input;
  check({ files, choice, asksAnyway: true });
};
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
addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape" && !target.closest("dialog")) running?.abort();
});
addEventListener("hashchange", () => {
  if (!isShown()) running?.abort();
  else if (element("progress").hidden) restoreSettings();
});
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

loadModels().then(countWords, (error) => complain("The page could not start", error.message));

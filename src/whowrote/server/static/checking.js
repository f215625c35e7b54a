// From files to documents, and from documents to the parts of a report.
// A `run` is { signal, progress(words, done, total) }.
import { askForColumns } from "./dialogs.js";
import { call, Refusal } from "./requests.js";

const limits = JSON.parse(document.getElementById("composer").dataset.settings);
export const figure = (number) => number.toLocaleString("en");

// One input that is too large is no reason to give up on the others.
const concernsOneInput = (error) => error instanceof Refusal && error.status === 413;

function send(run, path, body) {
  const onBusy = () => run.progress("The server is busy. Waiting for a turn…");
  return call(path, { body, signal: run.signal, onBusy });
}

const NAMES_A_FIELD = /: name the right one with (text|id)_column$/;

// A table without the columns of `choice` is asked about, and with `asksAnyway` the first one is.
export async function readFiles({ files, choice = {}, asksAnyway }, run) {
  const documents = [];
  let characters = 0;
  let hasTable = false;
  for (const [done, { name, file }] of files.entries()) {
    run.progress(`Reading ${name}`, done, files.length);
    let read = await readFile(name, file, choice, run);
    if (read.columns.length && (read.lacksColumn || (asksAnyway && !hasTable))) {
      const answer = await askForColumns(name, read.columns, choice);
      if (answer) read = await readFile(name, file, (choice = answer), run);
    }
    hasTable ||= read.columns.length > 0;
    for (const one of read.documents) {
      documents.push(one);
      characters += one.text.length;
    }
    if (documents.length > limits.mostTexts || characters > limits.mostCharacters) {
      const most = `${figure(limits.mostTexts)} texts and ${figure(limits.mostCharacters)} characters`;
      throw new Refusal(413, `this page takes up to ${most} at a time. Check them in smaller lots`);
    }
  }
  return { files, choice, documents, hasTable };
}

async function readFile(name, file, choice, run) {
  const failed = (error) => ({ documents: [{ id: name, text: "", error }], columns: [] });
  if (file?.size > limits.mostFileBytes) {
    return failed(`the file is over the limit of ${Math.round(limits.mostFileBytes / 1e6)} MB`);
  }
  const content = await file?.arrayBuffer().catch(() => null);
  if (!content) return failed("the browser could not open the file: choose it again");
  const form = new FormData();
  // A form would spell the quotation marks in a name as %22, so the name is put back afterwards.
  const standIn = `upload${name.match(/(\.\w+){1,2}$/)?.[0] ?? ""}`;
  form.append("file", new Blob([content]), standIn);
  for (const field of Object.entries(choice)) form.append(...field);
  try {
    const { documents, columns } = await send(run, "page/read", form);
    const renamed = documents.map((one) => ({
      ...one,
      id: one.id.startsWith(standIn) ? name + one.id.slice(standIn.length) : one.id,
      error: one.error?.replace(NAMES_A_FIELD, ""),
    }));
    return { documents: renamed, columns, lacksColumn: documents.some((one) => NAMES_A_FIELD.test(one.error)) };
  } catch (error) {
    if (concernsOneInput(error)) return failed(error.message);
    throw error;
  }
}

export async function checkDocuments(documents, { model, fpr, method }, run) {
  const results = [];
  const cards = [];
  for (const [done, { id, text, warnings, error }] of documents.entries()) {
    const place = documents.length > 1 ? `${figure(done + 1)} of ${figure(documents.length)}: ` : "";
    run.progress(`Checking ${place}${id}`, done, documents.length);
    try {
      if (error) throw new Refusal(413, error);
      const body = { id, text, warnings, model: model.name, fpr, method };
      const { result, html } = await send(run, "page/card", body);
      results.push(result);
      cards.push(html);
    } catch (failure) {
      if (!concernsOneInput(failure)) throw failure;
      results.push({ id, model: model.title, error: failure.message });
    }
  }
  return { results, cards, ...(await send(run, "page/summary", { results, fpr })) };
}

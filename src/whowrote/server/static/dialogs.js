// Questions that interrupt a check. Each gives null if it is dismissed.
const element = (id) => document.getElementById(id);

async function answered(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return Boolean(dialog.returnValue);
}

export async function askForKey(wasWrong) {
  if (wasWrong) element("key-note").textContent = "That key is not the right one. Check it and try again.";
  element("key").value = "";
  return (await answered(element("key-dialog"))) ? element("key").value.trim() : null;
}

// `columns` holds each heading with the number of characters under it.
export async function askForColumns(fileName, columns, before) {
  const [texts, typed, names] = ["text-column", "typed-column", "id-column"].map(element);
  const headings = columns.map(([heading]) => heading);
  const options = () => headings.map((heading) => new Option(heading, heading));
  const [fullest] = columns.reduce((most, one) => (one[1] > most[1] ? one : most));
  const id = headings.find((heading) => heading.toLowerCase() === "id");
  element("columns-file").textContent = fileName;
  // Rows of titles above a table can hide its headings, so one can be typed too.
  texts.replaceChildren(...options(), new Option("Another heading…", ""));
  names.replaceChildren(...(id ? [] : [new Option("Row numbers", "")]), ...options());
  texts.value = headings.includes(before.text_column) ? before.text_column : fullest;
  names.value = headings.includes(before.id_column) ? before.id_column : (id ?? "");
  texts.onchange = () => (typed.hidden = typed.disabled = Boolean(texts.value));
  texts.onchange();
  if (!(await answered(element("columns-dialog")))) return null;
  return { text_column: texts.value || typed.value, id_column: names.value };
}

for (const button of document.querySelectorAll("dialog .dismiss")) {
  button.onclick = () => button.closest("dialog").close("");
}

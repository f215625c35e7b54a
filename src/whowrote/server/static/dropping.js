// Files and folders dropped anywhere on the page. Each comes as { name, file }.
export function onDrop(take) {
  const veil = document.getElementById("veil");
  const listen = (type, handle) =>
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return; // Dragged text is the text box's.
      event.preventDefault();
      handle(event);
    });
  let depth = 0; // Each element under the pointer has its own enter and leave.
  listen("dragenter", () => (veil.hidden = ++depth < 1));
  listen("dragleave", () => (veil.hidden = --depth < 1));
  listen("dragover", () => {});
  listen("drop", async ({ dataTransfer }) => {
    [depth, veil.hidden] = [0, true];
    const found = [...dataTransfer.items]
      .filter((item) => item.kind === "file")
      .map((item) => {
        const entry = item.webkitGetAsEntry();
        return entry?.isDirectory ? filesUnder(entry) : named(item.getAsFile());
      });
    take((await Promise.all(found)).flat());
  });
}

export const named = (file) => ({ name: file.name, file });

async function filesUnder(entry) {
  if (/^(\.|~\$|(__macosx|thumbs\.db|desktop\.ini)$)/i.test(entry.name)) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve) => entry.file(resolve, () => resolve(null)));
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = entry.createReader();
  const found = [];
  for (;;) {
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return found;
    for (const child of some) found.push(...(await filesUnder(child)));
  }
}

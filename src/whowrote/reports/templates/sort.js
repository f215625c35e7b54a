const byName = new Intl.Collator(undefined, { numeric: true }).compare;
// On the document, as the web page adds its table later.
document.addEventListener("click", (event) => {
  const heading = event.target.closest(".sortable th");
  if (!heading) return;
  const numeric = heading.classList.contains("number");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const body = heading.closest("table").tBodies[0];
  const rows = Array.from(body.rows, (row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: numeric ? cell.dataset.value : cell.textContent };
  });
  const order = (a, b) => (numeric ? a - b : byName(a, b)) * (descending ? -1 : 1);
  // Rows without a value go last either way.
  rows.sort((a, b) => (a.key && b.key ? order(a.key, b.key) : !a.key - !b.key));
  body.replaceChildren(...rows.map(({ row }) => row));
});

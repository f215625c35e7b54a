// "Send" beside each route of the API's description.
for (const form of document.querySelectorAll(".trial")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const [json, status, answer] = ["textarea", "output", "pre"].map((tag) => form.querySelector(tag));
    const key = document.getElementById("key")?.value.trim();
    const headers = key ? { Authorization: `Bearer ${key}` } : {};
    if (json) headers["Content-Type"] = "application/json";
    const method = form.dataset.verb;
    const body = json?.value ?? (method === "POST" ? new FormData(form) : undefined);
    status.value = "Sending…";
    try {
      const response = await fetch(`.${form.dataset.path}`, { method, headers, body });
      answer.textContent = JSON.stringify(await response.json(), null, 2);
      answer.hidden = false;
      status.value = `${response.status} ${response.statusText}`;
    } catch {
      status.value = "The server did not answer.";
    }
  });
}

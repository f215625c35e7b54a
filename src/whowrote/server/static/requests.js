// Calls to the server: they wait out a busy spell, and ask for the key where one is needed.
import { askForKey } from "./dialogs.js";

const MOST_TRIES = 5;

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function call(path, { body, signal, onBusy } = {}) {
  const isJson = body && !(body instanceof FormData);
  for (let tries = 1; ; tries++) {
    const key = sessionStorage.getItem("key");
    const headers = key ? { Authorization: `Bearer ${key}` } : {};
    if (isJson) headers["Content-Type"] = "application/json";
    const request = { method: body ? "POST" : "GET", body: isJson ? JSON.stringify(body) : body };
    const response = await fetch(path, { ...request, headers, signal }).catch(() => {
      signal?.throwIfAborted();
      throw new Refusal(0, "the server is not answering. Make sure that whowrote is running, then try again");
    });
    if (response.ok) return response.json();
    if (response.status === 401) {
      const given = await askForKey(Boolean(key));
      if (!given) throw new Refusal(401, "this server cannot be used without its key");
      sessionStorage.setItem("key", given);
    } else if (response.status === 503 && tries < MOST_TRIES) {
      onBusy?.();
      await pause(Number(response.headers.get("Retry-After") ?? 1), signal);
    } else {
      const { detail } = await response.json().catch(() => ({}));
      throw new Refusal(response.status, detail ?? `the server answered ${response.status}`);
    }
  }
}

function pause(seconds, signal) {
  return new Promise((resolve, reject) => {
    setTimeout(resolve, 1000 * seconds);
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
  });
}

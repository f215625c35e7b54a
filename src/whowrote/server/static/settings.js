// The choice of model, explanation and strictness, and what the page says about them.
import { call } from "./requests.js";

const element = (id) => document.getElementById(id);
export const controls = ["model", "method", "fpr"].map(element);
const [model, method, fpr] = controls;
const [cautious, standard, sensitive] = fpr.options;
const MOST_CAUTIOUS_ODDS = 1000;
const languageNames = new Intl.DisplayNames("en", { type: "language" });
let models = [];
let loading = null;

export const chosenModel = () => models[model.selectedIndex];

export const chosenSettings = () => ({
  model: chosenModel(),
  fpr: standard.selected ? undefined : 1 / fpr.value,
  method: method.value,
});

export function loadModels() {
  loading ??= call("v1/models").then(offer, (error) => {
    loading = null;
    throw error;
  });
  return loading;
}

function offer(answer) {
  models = answer.models;
  const label = ({ name, slow }) => name[0].toUpperCase() + name.slice(1) + (slow ? ", slow" : "");
  model.replaceChildren(...models.map((one) => new Option(label(one), one.name)));
  document.body.classList.toggle("has-thorough", models.some(({ name }) => name === "thorough"));
  describeSettings();
}

export function describeSettings() {
  if (!models.length) return;
  const { lowest_fpr, exact, languages, min_words } = chosenModel();
  const bestOdds = lowest_fpr ? Math.floor(1 / lowest_fpr) : 0;
  cautious.value = Math.min(MOST_CAUTIOUS_ODDS, bestOdds - (bestOdds % 100));
  cautious.disabled = Number(cautious.value) <= standard.value;
  sensitive.disabled = bestOdds < sensitive.value;
  if (fpr.selectedOptions[0].disabled) standard.selected = true;
  method.options[0].text = exact ? "Exact" : "None";
  element("hint").textContent =
    fpr.value > bestOdds
      ? "This model cannot promise a rate of false flags."
      : `At most 1 in ${Number(fpr.value).toLocaleString("en")} human texts should be flagged by mistake.`;
  const names = new Intl.ListFormat("en").format(languages.map(languageName));
  const reach = names && `The chosen model judges ${names}${min_words > 1 ? `, from ${min_words} words up` : ""}.`;
  for (const line of document.querySelectorAll(".reach")) line.textContent = reach;
}

function languageName(code) {
  return /^[a-z]{2,3}$/.test(code) ? languageNames.of(code) : code;
}

for (const button of document.querySelectorAll(".opens-help")) {
  button.onclick = () => element("help").showModal();
}

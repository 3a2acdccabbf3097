// What the agent believes, and how that came about.

import { forgetChat } from "./chat.js";
import { $, attempt, button, confirmed, element, get, percent, post, sentence } from "./kit.js";

const STANCES = {
  favourite: "Favourite",
  liked: "Likes",
  fine: "Fine with",
  disliked: "Dislikes",
  hard_limit: "Never",
  required: "Must have",
};
const QUOTES_SHOWN = 20;
const CHANGES_SHOWN = 100;
const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
let latest = 0;
let drawn = "";

export async function showMemory(user) {
  const mine = ++latest;
  const known = await Promise.all([get("preferences", { user }), get("history", { user })]);
  // Drawing again would take the keyboard's focus away, so it happens only on a change.
  if (mine !== latest || drawn === (drawn = JSON.stringify([user, known]))) return;
  const [preferences, history] = known;
  const focused = $("#preferences").contains(document.activeElement) && document.activeElement.id;
  $("#count").textContent = preferences.length || "";
  $("#preferences").replaceChildren(...preferences.map((one) => card(user, one)));
  $("#timeline").replaceChildren(...history.slice(-CHANGES_SHOWN).reverse().map(moment));
  if (focused !== false) (document.getElementById(focused) ?? $("#believes")).focus();
}

function card(user, preference) {
  const { id, text, stance, scope, kind, confidence, evidence } = preference;
  const quotes = evidence.slice(-QUOTES_SHOWN).reverse().map((one) => element("blockquote", {}, one));
  const change = async (path, more) => {
    await post(path, { user, preference_id: id, ...more });
    // The chat that this tab keeps may quote what is erased.
    if (path === "forget") forgetChat(user);
    await showMemory(user);
  };
  const correct = (to, label) => button(label, () => change("correct", { stance: to }));
  const others = Object.entries(STANCES).filter(([name]) => name !== stance);
  const erase = async () => {
    if (await confirmed(`Erase “${text}” and the words behind it?`)) await change("forget");
  };
  return element(
    "li",
    { className: stance },
    element(
      "div",
      { className: "row" },
      element("h3", {}, sentence(text)),
      element("meter", { value: confidence, ariaLabel: "Confidence" }),
      element("span", { className: "share" }, percent(confidence)),
    ),
    element("p", { className: "note" }, scope ? `For: ${scope}` : kind ? `Any ${kind}` : "Everywhere"),
    quotes[0],
    element(
      "div",
      { className: "actions" },
      quotes.length > 1 && element("details", {}, element("summary", {}, `${evidence.length - 1} more`), quotes.slice(1)),
      stance in STANCES &&
        element(
          "details",
          {},
          element("summary", { id: `correct-${id}`, ariaLabel: `Correct: ${text}` }, "Correct"),
          element("div", { className: "choices" }, others.map(([to, label]) => correct(to, label))),
        ),
      button("Delete", erase, { id: `delete-${id}`, className: "link", ariaLabel: `Delete: ${text}` }),
    ),
  );
}

function moment(learned) {
  const effects = [
    ...learned.replaced.map((one) => element("del", {}, one.text)),
    ...learned.new.map((one) => element("ins", {}, one.text)),
    ...learned.confirmed.map((one) => element("span", {}, `confirms: ${one.text}`)),
  ];
  return element(
    "li",
    { className: learned.effect },
    element("time", { dateTime: learned.at }, when.format(new Date(learned.at))),
    element("p", {}, learned.quote),
    element("p", { className: "effects" }, effects.length ? effects : learned.reason),
  );
}

export async function download(user) {
  const file = new Blob([JSON.stringify(await get("export", { user }), null, 2)], { type: "application/json" });
  const href = URL.createObjectURL(file);
  element("a", { href, download: `penchant-${user}.json` }).click();
  URL.revokeObjectURL(href);
}

export const refresh = (user) => showMemory(user).catch((error) => attempt(() => Promise.reject(error)));

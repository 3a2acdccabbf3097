// The conversation.

import { $, button, element, percent, post } from "./kit.js";

const KEPT = 100;
const key = (user) => `chat of ${user}`;

export const forgetChat = (user) => sessionStorage.removeItem(key(user));

export function startChat(user, catalogue, changed) {
  // The tab keeps each exchange, so that a reload can show it again.
  const fresh = { conversation: crypto.getRandomValues(new Uint32Array(4)).join("-"), past: [] };
  const { conversation, past } = JSON.parse(sessionStorage.getItem(key(user))) ?? fresh;
  const kinds = [...new Set(catalogue.map((option) => option.kind).filter(Boolean))];
  const offer = `I can choose among ${catalogue.length} things${kinds.length ? `: ${kinds.slice(0, 8).join(", ")}` : ""}.`;
  // Each conversation has its own list, so a late reply cannot land in the next person's.
  const list = element("div");
  $("#log").replaceChildren(list);

  function add(who, ...parts) {
    const bubble = element("div", { className: `bubble ${who}` }, ...parts);
    list.append(bubble);
    $("#log").scrollTop = $("#log").scrollHeight;
    return bubble;
  }

  async function exchange(said, path, body) {
    const shown = [add("person", said), add("agent waiting", "…")];
    $("#message").focus({ preventScroll: true });
    try {
      past.push([said, path, await post(path, { user, ...body })]);
    } finally {
      for (const bubble of shown) bubble.remove();
    }
    show(...past.at(-1));
    sessionStorage.setItem(key(user), JSON.stringify({ conversation, past: past.slice(-KEPT) }));
    changed();
  }

  function show(said, path, result) {
    const turn = { say: result.turn, answer: result }[path];
    // A statement leaves the open question or offer as it was.
    if (turn || path === "feedback" || result.intent === "feedback") {
      for (const row of list.querySelectorAll(".choices")) row.remove();
    }
    add("person", said);
    const noted = lesson(path === "feedback" ? result : result.learned);
    if (turn) showTurn(turn, noted);
    else if (path === "say") add("agent", element("p", {}, result.text));
    else add("agent", noted.length ? noted : "Noted.");
  }

  const say = (text) => exchange(text, "say", { text, conversation });

  function showTurn(turn, noted) {
    if (turn.question) return ask(turn, noted);
    const accept = () => exchange("Good choice", "feedback", { turn_id: turn.id, accepted: true });
    const buttons = [button("Good choice", accept), button("Not that", () => say("Not that"))];
    add(
      "agent",
      noted,
      turn.withheld.slice(0, 1).map((one) => warning(`I left out ${one.option}, as ${one.reason}. You told me: `, quoted(one.limit))),
      element("p", {}, headline(turn), turn.choice && element("span", { className: "tag" }, `${percent(turn.confidence)} sure`)),
      turn.details.length > 0 && element("p", { className: "details" }, turn.details.join(" · ")),
      turn.unmet.length > 0 && warning(`Not met: ${turn.unmet.join("; ")}`),
      turn.because
        .filter((quote) => quote !== turn.withheld[0]?.limit)
        .slice(0, 2)
        .map((quote) => element("p", { className: "note" }, "Because: ", quoted(quote))),
      turn.unchecked.map((quote) => warning("Not checked against: ", quoted(quote))),
      (turn.choice || turn.text) && element("div", { className: "choices" }, buttons, turn.choice && button("Show another", () => say("Show another"))),
    );
  }

  function ask({ id, question }, noted) {
    const choices = question.choices.length === 1 ? ["Yes", "No"] : [...question.choices, "I don't mind"];
    const answer = (choice) => {
      const text = typeof choice === "boolean" ? (choice ? "Yes" : "No") : String(choice);
      const body = { turn_id: id, question_id: question.id, text };
      return button(text, () => exchange(text, "answer", body));
    };
    add("agent", noted, element("p", {}, question.text), element("div", { className: "choices" }, choices.map(answer)));
  }

  add("agent", element("p", {}, `Hello, ${user}. ${offer}`));
  for (const earlier of past) show(...earlier);
  return say;
}

const quoted = (text) => element("q", {}, text);

const warning = (...parts) => element("p", { className: "note warning" }, ...parts);

function headline({ status, text, choice, unmet }) {
  if (status === "blocked") return "Nothing here passes your hard limits.";
  if (text) return text;
  if (!choice) return unmet.length ? "I have nothing that fits." : "I'd go with none of these.";
  return [unmet.length ? "The nearest I have is " : "I'd go with ", element("strong", {}, choice.label), "."];
}

function lesson(learned) {
  if (!learned) return [];
  return [["Noted", learned.new], ["Confirmed", learned.confirmed], ["No longer", learned.replaced]]
    .filter(([, group]) => group.length)
    .map(([name, group]) => element("p", {}, `${name}: ${group.map((one) => one.text).join("; ")}.`));
}

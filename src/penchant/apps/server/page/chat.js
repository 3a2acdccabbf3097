// The conversation.

import { $, button, element, percent, post, sentence } from "./kit.js";

export function startChat(user, catalogue, changed) {
  const conversation = crypto.getRandomValues(new Uint32Array(4)).join("-");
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
      const result = await post(path, { user, ...body });
      for (const row of list.querySelectorAll(".choices")) row.remove();
      changed();
      return result;
    } catch (error) {
      shown[0].remove();
      throw error;
    } finally {
      shown[1].remove();
    }
  }

  function showTurn(turn) {
    if (turn.question) return ask(turn);
    const headline =
      turn.status === "blocked"
        ? "Nothing here passes your hard limits."
        : (turn.text ?? ["I'd go with ", element("strong", {}, turn.choice?.label ?? "none of these"), "."]);
    const rate = (label, accepted) =>
      button(label, async () =>
        showLesson(await exchange(label, "feedback", { turn_id: turn.id, accepted })),
      );
    add(
      "agent",
      element("p", {}, headline, turn.choice && element("span", { className: "tag" }, `${percent(turn.confidence)} sure`)),
      turn.because.slice(0, 2).map((quote) => element("p", { className: "note" }, "Because: ", element("q", {}, quote))),
      turn.unchecked.map((quote) => element("p", { className: "note warning" }, "Not checked against: ", element("q", {}, quote))),
      turn.status === "done" && element("div", { className: "choices" }, rate("Good choice", true), rate("Not that", false)),
    );
  }

  function ask({ id, question }) {
    const choices = question.choices.length === 1 ? ["Yes", "No"] : [...question.choices, "I don't mind"];
    const answer = (choice) => {
      const text = typeof choice === "boolean" ? (choice ? "Yes" : "No") : String(choice);
      const body = { turn_id: id, question_id: question.id, text };
      return button(text, async () => showTurn(await exchange(text, "answer", body)));
    };
    add("agent", element("p", {}, question.text), element("div", { className: "choices" }, choices.map(answer)));
  }

  function showLesson(learned) {
    const lines = [["Noted", learned.new], ["Confirmed", learned.confirmed], ["No longer", learned.replaced]]
      .filter(([, group]) => group.length)
      .map(([name, group]) => `${name}: ${group.map((one) => one.text).join("; ")}.`);
    const nothing = learned.source === "statement" ? learned.reason : "Noted.";
    add("agent", (lines.length ? lines : [nothing]).map((line) => element("p", {}, sentence(line))));
  }

  add("agent", element("p", {}, `Hello, ${user}. ${offer}`));
  return async (text) => {
    const { intent, turn, learned } = await exchange(text, "say", { text, conversation });
    if (turn) showTurn(turn);
    else if (intent === "request" && learned.effect === "nothing") add("agent", `I can't help with that one. ${offer}`);
    else showLesson(learned);
  };
}

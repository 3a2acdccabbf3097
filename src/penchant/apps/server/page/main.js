// Whose page this is, and the controls around the two panes.

import { startChat } from "./chat.js";
import { $, attempt, confirmed, get, post, send } from "./kit.js";
import { download, refresh } from "./memory.js";

let user, say, watching;

async function open(name) {
  const catalogue = await get("catalogue");
  user = $("#user").value = sessionStorage.user = name;
  say = startChat(name, catalogue, () => name === user && refresh(name));
  watching?.abort();
  watch(name, (watching = new AbortController()).signal);
  await refresh(name);
}

// Other programs teach the agent too. EventSource cannot send a token, so this reads the stream.
async function watch(name, signal) {
  while (!signal.aborted) {
    try {
      const events = (await send(`events?${new URLSearchParams({ user: name })}`, { signal })).body;
      const reader = events.pipeThrough(new TextDecoderStream()).getReader();
      for (let part; !(part = await reader.read()).done; ) {
        if (part.value.includes("preference_") && !signal.aborted) await refresh(name);
      }
    } catch {
      // The next thing that the person does will report a server that is down.
    }
    await new Promise((resolve) => setTimeout(resolve, 3000));
  }
}

function onSubmit(form, work) {
  $(form).onsubmit = (event) => {
    event.preventDefault();
    attempt(work);
  };
}

onSubmit("#who", () => open($("#user").value.trim() || user));
onSubmit("#composer", async () => {
  const text = $("#message").value.trim();
  if (!text || !say) return;
  $("#message").value = "";
  await say(text).catch((error) => {
    $("#message").value ||= text;
    throw error;
  });
});
$("#export").onclick = () => attempt(() => download(user));
$("#forget").onclick = () =>
  attempt(async () => {
    if (!(await confirmed(`Erase all that is known of ${user}?`))) return;
    await post("forget", { user });
    await open(user);
  });
for (const tab of document.querySelectorAll("nav button")) {
  tab.onclick = () => {
    document.body.dataset.pane = tab.dataset.show;
    for (const other of tab.parentNode.children) other.ariaPressed = String(other === tab);
  };
}

// The token comes in the fragment, which browsers never send, and leaves the address at once.
function start() {
  const given = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  if (given.has("token")) sessionStorage.token = given.get("token");
  attempt(() => open(given.get("user") ?? sessionStorage.user ?? "guest"));
}
addEventListener("hashchange", start);
start();

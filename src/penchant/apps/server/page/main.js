// Whose page this is, and the controls around the two panes.

import { forgetChat, startChat } from "./chat.js";
import { $, attempt, confirmed, get, post, takeToken } from "./kit.js";
import { download, refresh } from "./memory.js";

const WATCH_EVERY = 2000;
let user, say, seen;

async function open(name) {
  try {
    const [catalogue] = await Promise.all([get("catalogue"), get("preferences", { user: name })]);
    if (name !== user) $("#message").value = "";
    user = sessionStorage.user = name;
    seen = undefined;
    say = startChat(name, catalogue, () => name === user && refresh(name));
    await refresh(name);
  } finally {
    showName();
  }
}

// A name that was typed and not switched to must not stand over someone else's data.
const showName = () => ($("#user").value = user ?? "");
$("main").addEventListener("focusin", showName);

// Other programs and tabs teach the agent too, and can erase the person.
async function watch() {
  const name = user;
  if (name !== undefined && !document.hidden && !$("#sign-in").open) {
    // The next thing that the person does will report a server that is down.
    const now = await get("preferences", { user: name }).then(JSON.stringify, () => seen);
    if (name === user && now !== seen) {
      const emptied = now === "[]" && $("#timeline").children.length > 0;
      seen = now;
      await refresh(name);
      if (emptied && !$("#timeline").children.length) await attempt(() => startAfresh(name));
    }
  }
  setTimeout(watch, WATCH_EVERY);
}

function startAfresh(name) {
  forgetChat(name);
  return open(name);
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
  showName();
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
    await startAfresh(user);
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
  if (given.has("token")) takeToken(given.get("token"));
  attempt(() => open(given.get("user") ?? sessionStorage.user ?? "guest"));
}
addEventListener("hashchange", start);
start();
watch();

// Calls to the server, and elements. Text only ever enters the page as text nodes.

export const $ = (selector) => document.querySelector(selector);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

// The second click of two does nothing, even if another button has come under it.
export function button(label, work, properties = {}) {
  let busy = false;
  const onclick = async (event) => {
    if (busy || event.detail > 1) return;
    busy = true;
    await attempt(work);
    busy = false;
  };
  return element("button", { type: "button", onclick, ...properties }, label);
}

export const percent = (share) => `${Math.round(100 * share)}%`;

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export async function attempt(work) {
  $("#problem").hidden = true;
  try {
    await work();
  } catch (error) {
    Object.assign($("#problem"), { textContent: error.message, hidden: false });
  }
}

export function takeToken(token) {
  sessionStorage.token = token;
  $("#sign-in").close("link");
}

async function send(path, options = {}) {
  const token = sessionStorage.token;
  const headers = {
    Authorization: `Bearer ${token}`,
    "Content-Type": "application/json",
  };
  const response = await fetch(`v1/${path}`, { ...options, headers }).catch(() => {
    throw new Error("The server is not answering.");
  });
  if (response.status === 401) {
    if (token === sessionStorage.token) {
      $("#refused").hidden = !token;
      if ((await closed($("#sign-in"))) !== "link") sessionStorage.token = $("#token").value.trim();
    }
    return send(path, options);
  }
  if (!response.ok) throw new Error((await response.json()).message);
  return response;
}

export const get = async (path, query = {}) =>
  (await send(`${path}?${new URLSearchParams(query)}`)).json();

export async function post(path, body) {
  const response = await send(path, { method: "POST", body: JSON.stringify(body) });
  return response.status === 204 ? null : response.json();
}

export function confirmed(text) {
  $("#confirm-text").textContent = text;
  return closed($("#confirm")).then((value) => value === "yes");
}

function closed(dialog) {
  dialog.returnValue = "";
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }),
  );
}

// Calls to the server, and elements. Text only ever enters the page as text nodes.

export const $ = (selector) => document.querySelector(selector);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const button = (label, work, properties = {}) =>
  element("button", { type: "button", onclick: () => attempt(work), ...properties }, label);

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

export async function send(path, options = {}) {
  const headers = {
    Authorization: `Bearer ${sessionStorage.token}`,
    "Content-Type": "application/json",
  };
  const response = await fetch(`v1/${path}`, { ...options, headers }).catch(() => {
    throw new Error("The server is not answering.");
  });
  if (response.status === 401) {
    await closed($("#sign-in"));
    sessionStorage.token = $("#token").value.trim();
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

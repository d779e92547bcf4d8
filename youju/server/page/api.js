// The server's API. The token is kept by origin: a cookie would also go to this host's other ports.

import { language, t } from "./messages.js";

export const savedToken = () => localStorage.getItem("token");

export const setToken = (token) => localStorage.setItem("token", token);

export function signOutHere() {
  localStorage.removeItem("token");
  sessionStorage.clear();
  location.reload();
}

export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

const signed = () => ({ Authorization: `Bearer ${savedToken()}`, "Accept-Language": language });

export async function request(method, path, body, { accept = "*/*", signal } = {}) {
  const headers = { ...signed(), Accept: accept, "Content-Type": "application/json" };
  const options = { method, headers, signal, body: body && JSON.stringify(body) };
  const response = await fetch(`v1/${path}`, options).catch(unreachable);
  if (response.ok) return response;
  throw refusal(response.status, await response.json().catch(() => null));
}

export async function call(method, path, body) {
  const response = await request(method, path, body);
  return response.status === 204 ? null : response.json().catch(unreachable);
}

// Gives the turn. EventSource can send neither a body nor a token, so the stream is read here.
export async function ask(body, signal, onProgress) {
  const response = await request("POST", "ask", body, { accept: "text/event-stream", signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) unreachable();
    const events = (rest + value).split("\n\n");
    rest = events.pop();
    for (const event of events) {
      const [, name, data] = event.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
      if (name === "turn") return JSON.parse(data);
      if (name === "progress") onProgress(JSON.parse(data));
    }
  }
}

// `fetch` cannot tell how much of a body has been sent.
export async function upload(path, file, signal, onProgress) {
  const sending = new XMLHttpRequest();
  sending.open("PUT", `v1/${path}`);
  sending.responseType = "json";
  for (const [name, value] of Object.entries(signed())) sending.setRequestHeader(name, value);
  sending.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 1);
  signal.onabort = () => sending.abort();
  await new Promise((ended) => {
    sending.onloadend = ended;
    sending.send(file);
  });
  if (!sending.status) unreachable();
  if (sending.status >= 300) throw refusal(sending.status, sending.response);
}

// A sign-in that has run out leaves this tab's draft and conversation, which are kept by user.
function refusal(status, problem) {
  if (status === 401 && savedToken()) {
    localStorage.removeItem("token");
    sessionStorage.setItem("refused", "yes");
    location.reload();
  }
  const { code, message = `HTTP ${status}` } = problem?.error ?? {};
  return Object.assign(new Error(message), { status, code, passing: status >= 429 });
}

function unreachable(error) {
  const message = t(error?.name === "AbortError" ? "stopped" : "unreachable");
  throw Object.assign(new Error(message), { passing: true });
}

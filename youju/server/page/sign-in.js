// Three ways to get a token: the first start's link, pasting one, and the identity provider.

import { savedToken, setToken } from "./api.js";
import { action, button, h, notice } from "./dom.js";
import { t } from "./messages.js";

const here = location.origin + location.pathname;

const provider = () =>
  fetch("sign-in").then(
    (reply) => (reply.ok ? reply.json() : null),
    () => null,
  );

// Takes a token or a code out of the address, so that it stays out of history and bookmarks.
export async function finishSignIn() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (!given.has("token") && !given.has("state")) return;
  history.replaceState(null, "", here);
  const token = given.get("token") ?? (await redeem(given).catch(() => null));
  // Anyone can send a link, and what is then saved would go to the sender's account.
  const replaces = savedToken() && savedToken() !== token;
  if (!wellFormed(token)) sessionStorage.setItem("refused", "yes");
  else if (!replaces || confirm(t("switchUser"))) setToken(token);
}

export async function signInView() {
  const settings = await provider();
  const refused = sessionStorage.getItem("refused");
  sessionStorage.removeItem("refused");
  const input = h("input", {
    type: "password",
    required: true,
    autocomplete: "off",
    autofocus: true,
  });
  const submit = () => {
    const token = input.value.split("#token=").pop().trim();
    if (!wellFormed(token)) throw new Error(t("refused"));
    setToken(token);
    location.reload();
  };
  return h(
    "form.sign-in",
    { onsubmit: action(submit) },
    h("img", { src: "page/icon.svg", alt: "" }),
    h("h1", {}, t("signInTitle")),
    h("p.muted", {}, t("tagline")),
    refused && notice(t("refused")),
    settings && button(".primary", () => redirect(settings), t("signInWithProvider")),
    h("label", {}, t("token"), input),
    h(settings ? "button" : "button.primary", {}, t("signIn")),
    h("p.muted.small", {}, t("tokenHint"), " ", h("code", {}, "youju token NAME")),
  );
}

const wellFormed = (token) => /^[\w.~+/=-]+$/.test(token ?? "");

// The authorization code flow with PKCE (RFC 7636).
async function redirect({ authorization_endpoint, client_id, scope }) {
  const random = () => base64url(crypto.getRandomValues(new Uint8Array(32)));
  const [state, verifier] = [random(), random()];
  sessionStorage.setItem(`verifier ${state}`, verifier);
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  const url = new URL(authorization_endpoint);
  Object.entries({
    client_id,
    scope,
    state,
    redirect_uri: here,
    response_type: "code",
    response_mode: "fragment",
    code_challenge: base64url(new Uint8Array(hash)),
    code_challenge_method: "S256",
  }).forEach(([name, value]) => url.searchParams.set(name, value));
  location.assign(url);
}

async function redeem(given) {
  const code_verifier = sessionStorage.getItem(`verifier ${given.get("state")}`);
  if (!code_verifier || !given.has("code")) return null;
  const { token_endpoint, client_id } = await provider();
  const grant = { grant_type: "authorization_code", code: given.get("code"), code_verifier };
  const body = new URLSearchParams({ ...grant, client_id, redirect_uri: here });
  return (await (await fetch(token_endpoint, { method: "POST", body })).json()).access_token;
}

const base64url = (bytes) =>
  btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

// The frame around the views, and the way between them.

import { call, savedToken } from "./api.js";
import { approvalsView } from "./approvals.js";
import { conversation } from "./conversation.js";
import { documentsView } from "./documents.js";
import { button, empty, fill, h, icon, iconButton, notice } from "./dom.js";
import { gapsView } from "./gaps.js";
import { historyView } from "./history.js";
import { live, poll } from "./live.js";
import { me } from "./me.js";
import { accountView } from "./account.js";
import { finishSignIn, signInView } from "./sign-in.js";
import { closeSource, sourcePanel } from "./source.js";
import { usageView } from "./usage.js";
import { language, t } from "./messages.js";

const root = document.getElementById("root");

function preferences() {
  const switchLanguage = () => {
    localStorage.setItem("language", language === "zh" ? "en" : "zh");
    location.reload();
  };
  const switchTheme = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (localStorage.getItem("theme") ?? system) === "dark" ? "light" : "dark";
    if (next === system) localStorage.removeItem("theme");
    else localStorage.setItem("theme", next);
    applyTheme();
  };
  return h(
    ".preferences",
    {},
    button(".quiet", switchLanguage, language === "zh" ? "English" : "中文"),
    iconButton("theme", t("theme"), switchTheme),
  );
}

function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";
}

function start(signedIn) {
  Object.assign(me, signedIn);
  const asking = conversation(); // made once, so that a run goes on behind the other views
  // Each is given what follows its name in the address, as in #usage/90.
  const views = {
    ask: asking.show,
    history: historyView,
    approvals: approvalsView,
    documents: documentsView,
    gaps: (part) => gapsView(part, asking),
    ...(me.owner && { usage: usageView }),
    mine: accountView,
  };
  const link = (name) =>
    h(
      "a",
      { href: `#${name}` },
      icon(name),
      h("span", {}, t(name)),
      name === "approvals" && badge(),
    );
  const links = Object.keys(views)
    .filter((name) => name !== "mine")
    .map(link);
  const user = h(
    "a.user",
    { href: "#mine", "aria-label": `${t("mine")}: ${me.name}` },
    h("i", {}, [...me.name][0]),
    h("span", {}, me.name),
  );
  live(
    user,
    () => call("GET", "me"),
    (now) => Object.assign(me, now),
  );
  const logo = h("img", { src: "page/icon.svg", alt: "" });
  const brand = h(".brand", {}, logo, h("b", {}, "有据"), "youju");
  const sidebar = h("header.sidebar", {}, brand, h("nav", {}, links), user, preferences());
  const main = h("main", { tabindex: -1 });
  const stale = h(".stale", { role: "status" });
  fill(root, h(".frame", {}, sidebar, main, sourcePanel), stale);

  async function show() {
    const address = location.hash;
    if (address.startsWith("#token=")) return location.reload();
    const [wanted, part] = address.slice(1).split("/");
    const name = Object.hasOwn(views, wanted) ? wanted : "ask";
    for (const each of [...links, user])
      each.ariaCurrent = each.hash === `#${name}` ? "page" : null;
    document.title = `${t(name)} · youju 有据`;
    closeSource();
    main.ariaBusy = true;
    const made = async () => views[name](part && decodeURIComponent(part));
    const view = await made().catch((error) => trouble(error, show));
    if (address !== location.hash) return;
    if (name === "ask" && part) history.replaceState(null, "", "#ask"); // the tab remembers it
    const fromWithin = main.contains(document.activeElement);
    fill(main, view).ariaBusy = null;
    if (fromWithin) (main.querySelector(".tabs [aria-current]") ?? main).focus();
    view.dispatchEvent(new Event("shown"));
  }

  addEventListener("hashchange", show);
  // A file that misses the drop zone would otherwise replace the page.
  for (const name of ["dragover", "drop"])
    addEventListener(
      name,
      (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
    );
  show();
  poll((error) => fill(stale, error && notice(t("stale", { why: error.message }))));
}

function badge() {
  const element = h("span.badge");
  const count = async () =>
    (await call("GET", "approvals")).filter((one) => one.may_approve).length;
  live(element, count, (waiting) => (element.textContent = waiting || ""))().catch(() => null);
  return element;
}

const trouble = (error, retry) =>
  h(".trouble", { role: "alert" }, empty("warning", error.message), button("", retry, t("retry")));

document.documentElement.lang = language;
applyTheme();
await finishSignIn();
// Another tab signed out, or in as someone else.
addEventListener("storage", ({ key }) => {
  if (key !== "token") return;
  sessionStorage.clear();
  location.reload();
});
if (savedToken()) {
  call("GET", "me").then(start, (error) =>
    fill(
      root,
      trouble(error, () => location.reload()),
    ),
  );
} else {
  addEventListener("hashchange", () => location.reload());
  fill(root, h("main.outside", {}, preferences(), await signInView()));
}

// What a run did on its way to the answer.

import { origin } from "./approvals.js";
import { button, h, icon, pill } from "./dom.js";
import { dotted } from "./list.js";
import { t } from "./messages.js";

// Gives the button, and what it shows and hides.
export function trace(result) {
  const facts = dotted(
    t("found", { found: result.candidates.length, shown: result.context_ids.length }),
    result.usage && t("tokens", { count: result.usage.total_tokens }),
    result.memory.length && t("memoryUsed", { list: result.memory.join("; ") }),
    result.error?.code,
    t("run", { id: result.id }),
  );
  const steps = h(
    ".trace",
    { hidden: true },
    result.trace.length ? h("ol", {}, result.trace.map(step)) : h("p", {}, t("noCalls")),
    h("p.muted.small", {}, facts),
  );
  const toggle = button(".quiet", show, icon("trace"), t("trace"));
  toggle.ariaExpanded = false;

  function show() {
    steps.hidden = !steps.hidden;
    toggle.ariaExpanded = !steps.hidden;
    steps.scrollIntoView({ block: "nearest" });
  }

  return [toggle, steps];
}

const step = ({ tool, outcome, sources = {} }) =>
  h(
    "li",
    {},
    h("code", {}, tool),
    pill(outcome === "OK" ? "good" : "warn", outcome),
    Object.entries(sources).map(([name, from]) =>
      h("small", {}, h("code", {}, name), " ", origin(from)),
    ),
  );

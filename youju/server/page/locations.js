// Where in its document a citation stands, in words.

import { t } from "./messages.js";

const DETAILS = ["page", "sheet", "row", "line", "version", "effective", "expires"];
const MOST_LISTED = 3;

// A pinned answer's file name means nothing to a reader, and its version is its author and date.
export const isPinned = ({ source }) => /^pinned\/[0-9a-f]{10}\.md$/.test(source);

export const nameOf = (located) => (isPinned(located) ? t("pinnedAnswer") : located.source);

export const headingOf = ({ heading }) => heading.replaceAll(" > ", " › ");

// Of one or more quotes from one section.
export function placeOf(...located) {
  if (isPinned(located[0]) && located[0].version) {
    const { version, expires } = located[0];
    return [version, expires && t("at.expires", { value: expires })].filter(Boolean);
  }
  return DETAILS.flatMap((name) => {
    const values = [...new Set(located.map((each) => each[name]).filter(Boolean))];
    values.sort((a, b) => a - b);
    const value = values.length > MOST_LISTED ? `${values[0]}–${values.at(-1)}` : values.join(", ");
    return values.length ? t(`at.${name}`, { value }) : [];
  });
}

// Who is signed in, as /v1/me gave it when the page was opened.

export const me = {};

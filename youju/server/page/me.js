// Who is signed in, as /v1/me last gave it.

export const me = {};

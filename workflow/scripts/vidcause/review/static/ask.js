"use strict";

/** The server's reply with its `status`, which is 0 if none came. If anything is wrong, `problem` says what. */
async function ask(address, method = "GET", content = undefined) {
  let response;
  try {
    response = await fetch(address, { method, body: content && JSON.stringify(content) });
    return { ...(await response.json()), status: response.status };
  } catch {
    if (response) return { status: response.status, problem: "The server failed. Its terminal says why." };
    return { status: 0, problem: "The server does not answer. Is `vidcause review` still running?" };
  }
}

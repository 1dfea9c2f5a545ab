// The calls that the game makes, named as in the OpenAPI spec. URLs are relative, so any path prefix works.

const TIMEOUT_MS = 15_000;

/** The service's own refusal: an RFC 9457 problem. */
export class Problem extends Error {
  constructor({ code, detail }) {
    super(detail);
    this.code = code;
  }
}

/** No usable answer: the network, a proxy or the clock got in the way. */
export class Unreachable extends Error {}

async function request(path, options) {
  let response, body;
  try {
    response = await fetch(`v1/${path}`, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
    body = await response.json();
  } catch (cause) {
    throw new Unreachable(path, { cause });
  }
  if (!response.ok) throw body?.code ? new Problem(body) : new Unreachable(path);
  return body;
}

const get = (path, query) => request(query ? `${path}?${new URLSearchParams(query)}` : path);

const post = (path, body) =>
  request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

export const listRulesets = (lang) => get("rulesets", { lang });
export const getRuleset = (id, lang) => get(`rulesets/${id}`, { lang });
export const getPoints = (id) => get(`rulesets/${id}/points`);
export const getDice = (ruleset) => get("dice", { ruleset });
export const getDaily = (ruleset, tz) => get("daily/today", { ruleset, tz });
export const checkScorecard = (body) => post("scorecard", body);
export const listCategories = (body) => post("categories", body);
export const scoreDice = (body) => post("score", body);
export const getAdvice = (body) => post("advice", body);
export const getBatchAdvice = (body) => post("advice/batch", body);
export const getDeclaration = (body) => post("declaration", body);
export const playComputerTurn = (body) => post("computer-turn", body);
export const reviewGame = (body) => post("reviews", body);
export const verifyDaily = (date, body) => post(`daily/${date}/verify`, body);

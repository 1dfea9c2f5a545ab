// The calls that the game makes, named as in the OpenAPI spec. URLs are relative, so any path prefix works.

import * as shapes from "./shapes.js";

const TIMEOUT_MS = 15_000;

/** The service's own RFC 9457 problem. */
export class Problem extends Error {
  constructor({ code, detail, errors }, status) {
    super(detail);
    Object.assign(this, { code, status, pointer: errors?.[0]?.pointer ?? "" });
  }
}

/** No usable answer: the network, a gateway or the clock got in the way. */
class Unreachable extends Error {}

/** Whether the service has said no, and would say so again. */
export const isRefusal = (error) =>
  error instanceof Problem && error.status < 500 && ![408, 429].includes(error.status);

export const isFailure = (error) => error instanceof Problem || error instanceof Unreachable;

async function request(shape, path, options) {
  let response, body;
  try {
    response = await fetch(`v1/${path}`, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
    body = await response.json();
  } catch (cause) {
    throw new Unreachable(path, { cause });
  }
  if (response.ok && shape(body)) return body;
  const isOurs = String(body?.type).startsWith("urn:yatzy:problem:");
  throw isOurs ? new Problem(body, response.status) : new Unreachable(path);
}

// A cached answer is always revalidated, since the server's rules or daily secret may have changed.
const get = (shape, path, query) =>
  request(shape, `${path}?${new URLSearchParams(query)}`, { cache: "no-cache" });

const post = (shape, path, body) =>
  request(shape, path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

const segment = encodeURIComponent;

export const listRulesets = (lang) => get(shapes.RULESETS, "rulesets", { lang });
export const getRuleset = (id, lang) => get(shapes.RULESET, `rulesets/${segment(id)}`, { lang });
export const createRuleset = (body, lang) => post(shapes.RULESET, `rulesets?lang=${lang}`, body);
export const startMatch = (body) => post(shapes.MATCH, "matches", body);
export const actInMatch = (body) => post(shapes.MATCH, "matches/actions", body);
export const checkScorecard = (body) => post(shapes.CARD, "scorecard", body);
export const listCategories = (body) => post(shapes.CATEGORIES, "categories", body);
export const scoreDice = (body) => post(shapes.CARD, "score", body);
export const getAdvice = (body) => post(shapes.ADVICE, "advice", body);
export const getBatchAdvice = (body) => post(shapes.BATCH_ADVICE, "advice/batch", body);
export const reviewGame = (body) => post(shapes.REVIEW, "reviews", body);
export const getDaily = (date, ruleset) => get(shapes.DAY, `daily/${segment(date)}`, { ruleset });
export const getPuzzles = (date, ruleset) => get(shapes.PUZZLES, `daily/${date}/puzzles`, { ruleset });
export const verifyDaily = (date, body) => post(shapes.VERIFIED, `daily/${date}/verify`, body);

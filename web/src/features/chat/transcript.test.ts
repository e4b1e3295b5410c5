import { expect, test } from "vitest";
import type { Turn, TurnDelta } from "@/api/schema";
import { withDelta, withTurn } from "./transcript";

const turn = (id: string, state: Turn["state"], more?: Partial<Turn>) => ({ id, state, ...more }) as Turn;

const numbered = (...deltas: [TurnDelta["kind"], string, number?][]) =>
  deltas.map(([kind, text, keep], index) => ({
    turn: "1",
    chat: "1",
    pipeline: "p",
    kind,
    text,
    keep,
    revision: index + 1,
  }));

test("turns keep their order and never go back, however the news arrives", () => {
  const news = [turn("2", "pending"), turn("1", "reverted"), turn("2", "running"), turn("1", "applied")];
  expect(news.reduce(withTurn, [])).toEqual([turn("1", "reverted"), turn("2", "pending")]);
});

test("a turn pauses and goes on, and late news of the pause is ignored", () => {
  const [paused, resumed] = [turn("1", "paused", { revision: 3 }), turn("1", "running", { revision: 4 })];
  expect([turn("1", "running"), paused].reduce(withTurn, [])).toEqual([paused]);
  expect([paused, resumed, paused].reduce(withTurn, [])).toEqual([resumed]);
});

test("a turn that a restart interrupted goes on from a lower revision", () => {
  const resumed = turn("1", "running", { revision: 1 });
  expect([turn("1", "interrupted", { revision: 9 }), resumed].reduce(withTurn, [])).toEqual([resumed]);
});

test("approved code stays approved", () => {
  const held = turn("1", "pending", { holds_code: true });
  expect([held, turn("1", "pending"), held].reduce(withTurn, [])).toEqual([turn("1", "pending")]);
});

test("a reply gathers its text since the last restart, apart from the reasoning", () => {
  const deltas = numbered(
    ["text", "old"],
    ["restart", ""],
    ["reasoning", "hm"],
    ["text", "a"],
    ["text", "b"],
  );
  const streamed = deltas.reduce(withDelta, [turn("1", "running")]);
  expect(withTurn(streamed, turn("1", "running"))[0]).toMatchObject({ partial: "ab", reasoning: "hm" });
});

test("a turn that was fetched midway takes only the deltas that it lacks", () => {
  const deltas = numbered(["text", "a"], ["html", "<p>a</p>"], ["text", "b"], ["html", "b</p>", 4]);
  const fetched = turn("1", "running", { revision: 2, partial: "a", html: "<p>a</p>" });
  expect(deltas.reduce(withDelta, [fetched])[0]).toMatchObject({ partial: "ab", html: "<p>ab</p>" });
});

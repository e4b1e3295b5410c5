import { expect, test } from "vitest";
import type { Turn, TurnDelta } from "@/api/schema";
import { withDelta, withTurn } from "./transcript";

const turn = (id: string, state: Turn["state"]) => ({ id, state }) as Turn;
const delta = (kind: TurnDelta["kind"], text: string): TurnDelta => ({
  turn: "1",
  pipeline: "p",
  kind,
  text,
});

test("turns keep their order and never go back, however the news arrives", () => {
  const news = [turn("2", "pending"), turn("1", "accepted"), turn("2", "running"), turn("1", "pending")];
  expect(news.reduce(withTurn, [])).toEqual([turn("1", "accepted"), turn("2", "pending")]);
});

test("a reply gathers its text since the last restart, apart from the reasoning", () => {
  const deltas = [
    delta("text", "old"),
    delta("restart", ""),
    delta("reasoning", "hm"),
    delta("text", "a"),
    delta("text", "b"),
  ];
  const streamed = deltas.reduce(withDelta, [turn("1", "running")]);
  expect(withTurn(streamed, turn("1", "running"))[0]).toMatchObject({ partial: "ab", reasoning: "hm" });
});

test("a running turn takes a new search, and keeps it when older news follows", () => {
  const searched = { ...turn("1", "running"), searches: [{ queries: ["rates"] }] };
  expect([turn("1", "running"), searched, turn("1", "running")].reduce(withTurn, [])).toEqual([searched]);
});

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Refused, Unreachable } from "@/api/errors";
import type { Item, Save } from "@/api/schema";
import { Draft, type DraftHost, type Unsaved } from "./draft";
import { codeOf, type Files, withCode, withLayout } from "./files";

function item(version: number, code: string, id = "1"): Item {
  const summary = { id, path: id, kind: "pipeline", version, code_version: version, updated: "" } as const;
  return { ...summary, files: withCode({}, code), facts: {}, can_undo: false, can_redo: false };
}

/** A server whose answers the test gives by hand. */
function setUp(restored?: Unsaved) {
  const saves: { id: string; save: Save; resolve(item: Item): void; reject(error: Error): void }[] = [];
  const browser = { backup: restored };
  const host: DraftHost = {
    get: async () => item(7, "theirs"),
    save: (id, save) => new Promise((resolve, reject) => saves.push({ id, save, resolve, reject })),
    backUp: (unsaved) => Object.assign(browser, { backup: structuredClone(unsaved) }),
  };
  const draft = new Draft(item(1, "a"), host, restored);
  return {
    draft,
    browser,
    code: () => codeOf(draft.state.files),
    sent: () => saves.map(({ id, save }) => [id, save.base, codeOf(save.before ?? {}), codeOf(save.after)]),
    answer(answer: Item | Error) {
      if (answer instanceof Error) saves.at(-1)?.reject(answer);
      else saves.at(-1)?.resolve(answer);
      return wait(0);
    },
  };
}

const wait = (milliseconds: number) => vi.advanceTimersByTimeAsync(milliseconds);

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("steady typing is saved within a second", async () => {
  const { draft, sent } = setUp();
  for (let letters = 1; letters <= 9; letters++) {
    draft.type("b".repeat(letters));
    await wait(100);
  }
  expect(sent()).toEqual([["1", 1, "a", "bbbbb"]]);
});

test("typing during a save stays on screen and is saved after it", async () => {
  const { draft, code, sent, answer, browser } = setUp();
  draft.type("ab");
  await wait(1000);
  draft.type("abc");
  await answer(item(2, "ab"));
  expect([code(), draft.state.sync]).toEqual(["abc", "saving"]);
  expect(sent().at(-1)).toEqual(["1", 2, "ab", "abc"]);
  await answer(item(3, "abc"));
  expect([draft.state.sync, browser.backup]).toEqual(["saved", undefined]);
});

test("a save that the server merged shows the merge", async () => {
  const { draft, code, answer } = setUp();
  draft.type("ab");
  await wait(1000);
  await answer(item(3, "theirs ab"));
  expect(code()).toBe("theirs ab");
});

test("a save whose answer was lost is sent again before later edits", async () => {
  const { draft, sent, answer } = setUp();
  draft.type("ab");
  await wait(1000);
  await answer(new Unreachable());
  draft.type("abc");
  expect(draft.state.sync).toBe("offline");
  await wait(3000);
  await answer(item(2, "ab"));
  expect(sent().slice(1)).toEqual([
    ["1", 1, "a", "ab"],
    ["1", 2, "ab", "abc"],
  ]);
});

test("unsaved edits come back after a reload", async () => {
  const first = setUp();
  first.draft.type("ab");
  const second = setUp(first.browser.backup);
  expect(second.code()).toBe("ab");
  await wait(0);
  expect(second.sent()).toEqual([["1", 1, "a", "ab"]]);
});

test("another tab's version replaces a saved draft but not an unsaved one", async () => {
  const { draft, code, sent } = setUp();
  draft.receive(item(2, "theirs"));
  expect(code()).toBe("theirs");
  draft.type("ours");
  draft.receive(item(3, "theirs again"));
  await wait(1000);
  expect([code(), sent()]).toEqual(["ours", [["1", 2, "theirs", "ours"]]]);
});

test("after a conflict, what was typed meanwhile reaches the copy too", async () => {
  const { draft, code, sent, answer } = setUp();
  const copy = item(1, "ab", "copy");
  draft.type("ab");
  await wait(1000);
  draft.type("abc");
  await answer(new Refused(409, { detail: "Both changed it.", copy }));
  expect(sent().at(-1)).toEqual(["copy", 1, "", "abc"]);
  await answer(item(2, "abc", "copy"));
  const edit = { before: withCode({}, "a"), after: withCode({}, "abc") };
  expect([code(), draft.state.refusal]).toEqual(["theirs", { message: "Both changed it.", copy, edit }]);
});

test("a refused edit stays on screen, and the next edit is sent in its place", async () => {
  const { draft, code, sent, answer } = setUp();
  draft.type("far too long");
  await wait(1000);
  await answer(new Refused(413, { detail: "Too large." }));
  expect([code(), draft.state.sync]).toEqual(["far too long", "refused"]);
  draft.type("short");
  await wait(1000);
  await answer(item(2, "short"));
  expect([sent().at(-1), draft.state.refusal]).toEqual([["1", 1, "a", "short"], undefined]);
});

test("carrying step ids over saves nothing", async () => {
  const { draft, sent } = setUp();
  const { files } = draft.state;
  draft.carry(files, "ids");
  await wait(1000);
  expect([draft.state.files, sent()]).toEqual([withLayout(files, "ids"), []]);
});

const append = (letter: string, takes: number) => async (files: Files) => {
  await new Promise((resolve) => setTimeout(resolve, takes));
  return withCode(files, codeOf(files) + letter);
};

test("an edit that changes nothing does not save the carried step ids", async () => {
  const { draft, sent } = setUp();
  draft.carry(draft.state.files, "ids");
  await draft.change(async (files) => ({ ...files }));
  await wait(1000);
  expect(sent()).toEqual([]);
});

test("a save takes in what a field is holding back", async () => {
  const { draft, sent } = setUp();
  const flush = () => {
    draft.beforeSave.delete(flush);
    draft.change(async (files) => withCode(files, "held"));
  };
  draft.beforeSave.add(flush);
  draft.save();
  await wait(0);
  expect(sent()).toEqual([["1", 1, "a", "held"]]);
});

test("structured edits are made in the order asked for, and a save waits for them", async () => {
  const { draft, code, sent, answer } = setUp();
  draft.change(append("b", 50));
  const refused = expect(draft.change(() => Promise.reject(new Error("no")))).rejects.toThrow("no");
  draft.change(append("c", 1));
  const saved = vi.fn();
  draft.save().then(saved);
  await wait(60);
  await answer(item(2, "ab"));
  await wait(10);
  expect([code(), saved.mock.calls.length]).toEqual(["abc", 0]);
  await answer(item(3, "abc"));
  expect(saved).toHaveBeenCalled();
  expect(sent().map((save) => save.at(-1))).toEqual(["ab", "abc"]);
  await refused;
});

test("structured edits go on while the server hangs or is away, and are kept", async () => {
  const { draft, code, sent, answer, browser } = setUp();
  draft.change(append("b", 1));
  draft.change(append("c", 1));
  await wait(1100);
  expect([code(), draft.state.sync]).toEqual(["abc", "saving"]);
  await answer(new Unreachable());
  draft.change(append("d", 1));
  await wait(2);
  expect([codeOf(browser.backup?.files ?? {}), draft.state.sync]).toEqual(["abcd", "offline"]);
  await wait(2000);
  await answer(item(2, "ab"));
  expect(sent().at(-1)).toEqual(["1", 2, "ab", "abcd"]);
});

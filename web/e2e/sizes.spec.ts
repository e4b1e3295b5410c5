import { Api } from "./support/api";
import { expect, test } from "./support/fixtures";

test("many files, a long log and a long chat are drawn in part", async ({ app, page, server, model }) => {
  const api = await Api.beside(page, server);

  await test.step("the sidebar lists more files when asked, and a new one at once", async () => {
    for (let n = 100; n < 160; n++) await api.send("POST", `files?name=day${n}.csv`, new Blob(["a\n1\n"]));
    const files = page.getByRole("region", { name: "Files" });
    const file = (name: string) => files.getByRole("button", { name, exact: true });
    await app.upload({ "week.csv": "a\n1\n" });
    await expect(file("week.csv")).toBeVisible();
    await expect(file("day159.csv")).toHaveCount(0);
    await file("Show more").click();
    await expect(file("day159.csv")).toBeVisible();
    await expect(file("Show more")).toHaveCount(0);
  });

  await test.step("only the end of a log is fetched", async () => {
    const files = { "script.sh": "seq 500000" };
    await api.send("POST", "deployed", { items: [{ kind: "script", path: "u/admin/count", files }] });
    const { id } = await api.send("POST", "runs", { kind: "script", path: "u/admin/count" });
    await expect.poll(async () => (await api.send("GET", `runs/${id}`)).status).toBe("succeeded");
    let parts = 0;
    page.on("request", (request) => request.url().includes("/log?") && parts++);
    await page.goto(`${server.url}/#/runs/${id}`);
    await expect(page.getByRole("log", { name: "Log" })).toContainText(/^Earlier lines.*499999\s500000\s$/s);
    expect(parts).toBe(2);
  });

  await test.step("a chat shows its earlier messages when asked", async () => {
    const { id } = await api.send("POST", "chats", {});
    const state = async () => (await api.send("GET", `chats/${id}/turns`)).turns.at(-1).state;
    for (let n = 1; n <= 42; n++) {
      model.says({ text: `Answer ${n}.` });
      await api.send("POST", `chats/${id}/turns`, { request: `Question ${n}?` });
      await expect.poll(state, { intervals: [20] }).toBe("answered");
    }
    await page.goto(`${server.url}/#/chats/${id}`);
    const turns = page.getByRole("log", { name: "Chat" }).getByRole("article");
    await expect(turns).toHaveCount(40);
    await expect(turns.last()).toContainText("Answer 42.");
    await app.button("Show earlier messages").click();
    await expect(turns).toHaveCount(42);
    await expect(app.button("Show earlier messages")).toHaveCount(0);
  });
});

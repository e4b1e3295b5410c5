import { queryOptions } from "@tanstack/react-query";
import { api, baseUrl, tab } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { AppJob, AppPage } from "@/api/schema";
import type { Following } from "@/appkit/protocol";
import { inItem } from "@/core/draft/drafts";
import type { Backend } from "./Scene";

export interface Deployed {
  page: AppPage;
  backend: Backend;
}

/** A browser has six connections to a server, and waiting for jobs must not take them all. */
const mostWaiting = 3;
const pollDelay = 300;
let waiting = 0;

async function sparingly(following: Following, get: (query: Following) => Promise<AppJob>): Promise<AppJob> {
  if (!following.wait) return get(following);
  if (waiting >= mostWaiting) {
    await new Promise((resolve) => setTimeout(resolve, pollDelay));
    return get({ ...following, wait: false });
  }
  waiting++;
  return get(following).finally(() => waiting--);
}

export const memberJob = (item: string, job: string, following: Following) =>
  sparingly(following, (query) =>
    unwrap(api.GET("/api/apps/{item}/jobs/{job}", { params: { path: { item, job }, query } })),
  );

async function asMember(name: string): Promise<Deployed> {
  const page = await unwrap(api.GET("/api/apps/{item}", inItem(name)));
  const backend: Backend = {
    start: async (runnable, args) =>
      (await unwrap(api.POST("/api/apps/{item}/jobs", { ...inItem(page.id), body: { runnable, args } }))).job,
    job: (job, query) => memberJob(page.id, job, query),
  };
  return { page, backend };
}

async function asStranger(name: string): Promise<Deployed> {
  const { workspace } = tab;
  const page = await unwrap(
    api.GET("/api/public/{workspace}/apps/{item}", { params: { path: { workspace, item: name } } }),
  );
  const path = { workspace, item: page.id };
  const backend: Backend = {
    start: async (runnable, args) =>
      (
        await unwrap(
          api.POST("/api/public/{workspace}/apps/{item}/jobs", {
            params: { path },
            body: { runnable, args },
          }),
        )
      ).job,
    job: (job, following) =>
      sparingly(following, (query) =>
        unwrap(
          api.GET("/api/public/{workspace}/apps/{item}/jobs/{job}", {
            params: { path: { ...path, job }, query },
          }),
        ),
      ),
  };
  return { page, backend };
}

/** Opens a deployed app by its id or custom path. A member who may not read it may still open it as anyone would. */
export const deployedQuery = (name: string, isMember: boolean, release?: number) =>
  queryOptions({
    queryKey: ["deployed app", name, isMember, release],
    queryFn: () =>
      isMember
        ? asMember(name).catch((refusal) => asStranger(name).catch(() => Promise.reject(refusal)))
        : asStranger(name),
    staleTime: "static",
    gcTime: 0,
  });

export const addressOf = (name: string) => `${baseUrl}a/${encodeURIComponent(tab.workspace)}/${name}`;

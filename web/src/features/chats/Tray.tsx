import { useMutation, useQuery } from "@tanstack/react-query";
import { FilePen, Square } from "lucide-react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { ChatJob } from "@/api/schema";
import { formatCount } from "@/core/format";
import { Button, IconButton } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import { JobLine } from "../chat/JobLine";
import { runHref } from "../runs/links";
import { isUnderWay } from "../runs/marks";
import styles from "./Chats.module.css";
import { draftsOf, editsQuery, jobsQuery, review } from "./work";

/** What a chat has under way: its background jobs, and the drafts that wait for review. */
export function Tray({ chat, showsEdits }: { chat: string; showsEdits?: boolean }) {
  const { data: jobs = [] } = useQuery(jobsQuery(chat));
  const { data: edits = [] } = useQuery(editsQuery(chat));
  const drafts = showsEdits ? draftsOf(edits) : [];
  const going = jobs.filter(({ status }) => isUnderWay(status)).length;
  if (jobs.length + drafts.length === 0) return null;
  return (
    <div className={styles.tray}>
      {jobs.length > 0 && (
        <section aria-label="Background jobs">
          <Disclosure
            key={String(going > 0)}
            title={`${formatCount(jobs.length, "background job")} · ${going ? `${going} under way` : "all ended"}`}
            defaultExpanded={going > 0}
          >
            <div className={styles.jobs}>
              {jobs.toReversed().map((job) => (
                <Job key={job.id} chat={chat} job={job} />
              ))}
            </div>
          </Disclosure>
        </section>
      )}
      {drafts.length > 0 && (
        <section className={styles.drafts} aria-label="Drafts">
          <FilePen />
          <span className="truncate spacer" title={drafts.map(({ path }) => path).join("\n")}>
            {formatCount(drafts.length, "draft")}
          </span>
          <Button variant="quiet" onPress={() => review(drafts)}>
            Review the changes
          </Button>
        </section>
      )}
    </div>
  );
}

function Job({ chat, job }: { chat: string; job: ChatJob }) {
  const params = { path: { chat, job: job.id } };
  const cancel = useMutation({
    mutationFn: () => unwrap(api.POST("/api/chats/{chat}/jobs/{job}/cancel", { params })),
  });
  return (
    <JobLine job={job}>
      {job.status === "waiting" && <Button onPress={() => location.assign(runHref(job.id))}>Answer</Button>}
      {isUnderWay(job.status) && (
        <IconButton
          icon={Square}
          label={`Cancel the run of ${job.item.path}`}
          isPending={cancel.isPending}
          onPress={() => cancel.mutate()}
        />
      )}
    </JobLine>
  );
}

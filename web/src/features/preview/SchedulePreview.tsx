import { useQuery } from "@tanstack/react-query";
import { Facts } from "@/ui/Facts";
import { Notice } from "@/ui/Status";
import { FileTexts } from "../deploy/FileDiffs";
import lists from "../items/Lists.module.css";
import { NextTimes } from "../triggers/parts";
import { nextTimesQuery, specQuery } from "../triggers/queries";
import { presetOf } from "../triggers/times";
import type { PreviewProps } from "./Preview";

export default function SchedulePreview({ files }: PreviewProps) {
  const written = useQuery(specQuery("schedule", files));
  const { schedule = "", timezone = "UTC", script_path } = written.data?.spec ?? {};
  const next = useQuery(nextTimesQuery({ schedule, timezone }));
  const error = written.error ?? next.error;
  const facts = {
    runs: script_path,
    when: presetOf(schedule)?.label ?? <code>{schedule}</code>,
    "time zone": timezone,
  };
  return (
    <div className={lists.body}>
      {error && <Notice tone="danger">{error.message}</Notice>}
      {written.data && <Facts facts={facts} />}
      {next.data && <NextTimes times={next.data.times} />}
      <FileTexts files={files} />
    </div>
  );
}

import { useQueries, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { ListBox, ListBoxItem, OverlayArrow, Popover, Text } from "react-aria-components";
import type { KnownFile, NextStep } from "@/api/schema";
import { codeOf } from "@/core/draft/files";
import { hasServer } from "@/core/host";
import { lang } from "@/core/lang/client";
import { type Haunt, hideGhosts, hideGhostsSoon, keepGhosts, leaveGhosts, useHaunt } from "../canvas/ghosts";
import { iconOf } from "../canvas/looks";
import type { StepEdits } from "../canvas/useStepEdits";
import { useEditor } from "../editor/context";
import { descriptionQuery, filesQuery } from "../files/queries";
import { ModelMark, ModelNote, useSentDialog } from "./ModelNote";
import { useAdded } from "./queries";
import styles from "./Suggest.module.css";

/** Only the newest files are looked into for something to join. */
const mostDescribed = 12;

function useKnownFiles(): KnownFile[] {
  const { data: files = [] } = useQuery({ ...filesQuery, enabled: hasServer });
  const newest = files.toSorted((a, b) => Date.parse(b.modified) - Date.parse(a.modified));
  const described = useQueries({ queries: newest.slice(0, mostDescribed).map(descriptionQuery) });
  return newest.map(({ name, format }, i) => {
    const found = described[i]?.data;
    return { path: name, format, columns: found?.columns, arguments: found?.arguments };
  });
}

/** The steps that could follow the output that is pointed at or has the focus. */
export default function Ghosts({ take }: Pick<StepEdits, "take">) {
  const { haunt } = useHaunt();
  const files = useKnownFiles();
  const [sentDialog, showSent] = useSentDialog();
  useEffect(() => hideGhosts, []);
  return (
    <>
      {haunt && <Choices key={JSON.stringify(haunt.after)} {...{ haunt, files, take, showSent }} />}
      {sentDialog}
    </>
  );
}

interface Props extends Pick<StepEdits, "take"> {
  haunt: Haunt;
  files: KnownFile[];
  showSent(): void;
}

function Choices({ haunt: { after, anchor, entered }, files, take, showSent }: Props) {
  const { open, version } = useEditor();
  const triggerRef = useMemo(() => ({ current: anchor }), [anchor]);
  const [local, setLocal] = useState<NextStep[]>();
  // A file that is described later would reorder what is on show.
  const [data_files] = useState(files);
  useEffect(() => {
    if (!version) return;
    const request = { files: version.files, facts: open.checker.facts, after, data_files };
    lang.next_steps(request).then(({ steps }) => setLocal(steps), hideGhosts);
  }, [open, version, after, data_files]);

  // An output that has gained a step no longer tells when the pointer or the focus leaves it.
  const isUsed = version?.graph.nodes.some(({ inputs }) =>
    inputs.some(({ node, port }) => node === after.node && port === after.port),
  );
  useEffect(() => {
    if (isUsed && !entered) hideGhosts();
  }, [isUsed, entered]);

  const outputs = version?.graph.nodes.find(({ id }) => id === after.node)?.outputs;
  const added = useAdded({ after }, [codeOf(version?.files ?? {}), outputs], Boolean(local?.length));
  if (!local || (local.length === 0 && !entered)) return null;
  const steps = [...local, ...(added.steps ?? [])];

  function choose(step: NextStep) {
    leaveGhosts();
    take(after, step);
  }

  return (
    <Popover
      isOpen
      isNonModal
      triggerRef={triggerRef}
      placement="bottom"
      offset={0}
      shouldFlip={false}
      onOpenChange={hideGhosts}
      className={styles.ghosts}
    >
      <OverlayArrow className={styles.stem} style={{ bottom: "auto" }} />
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only hears of what happens to its controls */}
      <div
        className={styles.veil}
        onPointerEnter={keepGhosts}
        onPointerLeave={hideGhostsSoon}
        onFocus={keepGhosts}
        onKeyDownCapture={({ key }) => key === "Escape" && leaveGhosts()}
      >
        <ListBox
          key={String(entered)}
          aria-label="Next steps"
          layout="grid"
          autoFocus={entered && "first"}
          renderEmptyState={() => <p className={styles.note}>Nothing to suggest after this step.</p>}
        >
          {steps.map((step, i) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: steps are only ever appended
            <Ghost key={i} id={i} step={step} fromModel={i >= local.length} onAction={() => choose(step)} />
          ))}
        </ListBox>
        <ModelNote
          added={added}
          onShowSent={() => {
            leaveGhosts();
            showSent();
          }}
        />
      </div>
    </Popover>
  );
}

function Ghost({
  step,
  fromModel,
  ...item
}: {
  id: number;
  step: NextStep;
  fromModel: boolean;
  onAction(): void;
}) {
  const Icon = iconOf(step);
  return (
    <ListBoxItem {...item} textValue={step.title} className={styles.ghost}>
      <Text slot="label">
        <Icon className={styles.icon} />
        <span className="spacer">{step.title}</span>
        {fromModel && <ModelMark />}
      </Text>
      <Text slot="description" className="truncate" title={step.code}>
        {step.code}
      </Text>
    </ListBoxItem>
  );
}

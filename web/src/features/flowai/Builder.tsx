import { useMutation } from "@tanstack/react-query";
import { CalendarClock, ListOrdered, Plus, Radar, RefreshCw, Rocket, Sparkles, X } from "lucide-react";
import { useStore } from "zustand";
import type { StepPlace } from "@/api/schema";
import { perform } from "@/core/actions/registry";
import { formatCount } from "@/core/format";
import { href } from "@/core/route";
import { Button, IconButton } from "@/ui/Button";
import { Empty, Notice } from "@/ui/Status";
import { useModelLack } from "../assists/useModelCall";
import panel from "../chat/Panel.module.css";
import { showModelSettings } from "../settings/queries";
import { useEditing } from "../workflows/context";
import { describe, instructionsOf, isUnwritten } from "../workflows/steps";
import styles from "./Builder.module.css";
import { changeBuilding, openBuilder } from "./building";
import { Outline } from "./OutlineList";
import { type Part, plan, subjectOf } from "./outline";
import { type Build, useBuild } from "./useBuild";

/** The workflow as an outline in words, from which each step is written and reviewed in turn. */
export default function Builder() {
  const { draft, graph, checked } = useEditing();
  const build = useBuild();
  const lack = useModelLack();
  const { mutate } = useMutation({
    mutationFn: ([part, at]: [Part, StepPlace]) => plan(draft, graph, part, at),
    onSuccess: (node) => openBuilder(draft.id, node),
  });
  const add = (part: Part, at: StepPlace = { parent: "", index: 0 }) => mutate([part, at]);
  const starts = (
    <>
      <Button variant="primary" icon={Plus} onPress={() => add("step")} autoFocus>
        First step
      </Button>
      <Button icon={Radar} onPress={() => add("trigger")}>
        Start from a trigger
      </Button>
    </>
  );
  return (
    <aside className={panel.panel} aria-label="Step-by-step builder">
      <div className={panel.header}>
        <h2 className="spacer">Build step by step</h2>
        <IconButton
          icon={X}
          label="Close the builder"
          onPress={() => changeBuilding(draft.id, { isOpen: false })}
        />
      </div>
      <div className={styles.body}>
        {lack && (
          <Notice
            tone="warning"
            actions={lack.mayConnect && <Button onPress={showModelSettings}>Connect</Button>}
          >
            {lack.reason} The plus on the canvas offers ready-made scripts without one.
          </Notice>
        )}
        {!checked.graph && <Notice tone="warning">The outline follows once the YAML reads again.</Notice>}
        {graph.nodes.length > 0 ? (
          <Outline parent="" {...{ build, add }} />
        ) : (
          <Empty icon={ListOrdered} tone="accent" title="Outline it in your own words" actions={starts}>
            Say what each step does. The copilot writes and wires them one at a time, for you to review. A
            trigger checks for new items, and handles each.
          </Empty>
        )}
        <ScheduleOffer />
      </div>
      {graph.nodes.length > 0 && <Footer build={build} isDisabled={Boolean(lack) || !checked.graph} />}
    </aside>
  );
}

function Footer({ build, isDisabled }: { build: Build; isDisabled: boolean }) {
  const { draft, graph } = useEditing();
  const described = graph.nodes.filter((node) => instructionsOf(node) && subjectOf(node, graph));
  const unwritten = described.filter(isUnwritten);
  if (build.queue) {
    return (
      <div className={styles.footer}>
        <span className="muted spacer" role="status">
          {build.queue.length > 0 ? `${build.queue.length} more after this one` : "This is the last one"}
        </span>
        <Button isDisabled={build.isBusy || build.turn?.state === "pending"} onPress={build.goOn}>
          Skip
        </Button>
        <Button onPress={() => changeBuilding(draft.id, { queue: undefined })}>End here</Button>
      </div>
    );
  }
  const isIdle = !isDisabled && !build.isBusy;
  const writeAll = (nodes: typeof described) => build.writeAll(nodes.map(({ id }) => id));
  return (
    <div className={styles.footer}>
      <Button
        variant="primary"
        icon={Sparkles}
        isDisabled={!isIdle || unwritten.length === 0}
        onPress={() => writeAll(unwritten)}
      >
        Write {unwritten.length > 0 ? formatCount(unwritten.length, "step") : "the steps"}
      </Button>
      <Button
        icon={RefreshCw}
        isDisabled={!isIdle || described.length === unwritten.length}
        onPress={() => writeAll(described)}
      >
        Regenerate all
      </Button>
    </div>
  );
}

function ScheduleOffer() {
  const { draft, graph, editable } = useEditing();
  const { path, release } = useStore(draft.store, ({ item }) => item);
  if (
    !editable ||
    graph.nodes.some(isUnwritten) ||
    !graph.nodes.some((node) => describe(node).kind === "trigger")
  )
    return null;
  return (
    <div className={styles.schedule}>
      <p>A trigger finds new items each time that a schedule runs the deployed workflow.</p>
      {release ? (
        <Button
          icon={CalendarClock}
          onPress={() => location.assign(href("schedules", "new", "workflow", path))}
        >
          Schedule it
        </Button>
      ) : (
        <Button icon={Rocket} onPress={() => perform("pipeline.deploy")}>
          Deploy, then schedule
        </Button>
      )}
    </div>
  );
}

import { useState } from "react";
import type { ResultsTab } from "../results/Results";
import type { Version } from "./version";

/** Which rows are on show. A choice lasts until the occasion changes; until one is made, the suggested rows show. */
export function useFocus(occasion: string, suggested: ResultsTab, startedHere: string | undefined) {
  const [chosen, setChosen] = useState<{ occasion: string; tab: ResultsTab }>();
  // A run that the user starts is shown, whatever is selected.
  const [announced, setAnnounced] = useState(startedHere);
  if (startedHere && startedHere !== announced) {
    setAnnounced(startedHere);
    setChosen({ occasion, tab: "run" });
  }
  // A profile or a chart follows the selection, until a run is there to be seen.
  const follows = suggested === "preview" && chosen?.tab !== "run";
  return {
    tab: chosen && (chosen.occasion === occasion || follows) ? chosen.tab : suggested,
    showTab: (tab: ResultsTab) => setChosen({ occasion, tab }),
  };
}

/** The selected step, or else the result. A step that a proposal removes shows its rows from before. */
export function stepToPreview({ files, graph, parses, review }: Version, selected: string | undefined) {
  const removed = review?.diff.steps.find(({ id, kind }) => id === selected && kind === "removed")?.before;
  if (review && removed)
    return { files: review.before, node: removed, port: 0, caption: "before it is removed" };

  const find = (id: string | undefined) => graph.nodes.find((node) => node.id === id);
  const node = find(selected) ?? find(graph.result?.node) ?? graph.nodes.at(-1);
  if (!node) return undefined;
  return {
    files,
    node: parses ? node : { ...node, status: "blocked" as const },
    port: node.id === graph.result?.node ? graph.result.port : 0,
    caption: review ? "with the proposed change" : "",
  };
}

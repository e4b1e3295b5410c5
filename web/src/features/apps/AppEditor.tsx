import { useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { useStore } from "zustand";
import type { FileDiagnostic, Span } from "@/api/schema";
import type { Picked } from "@/appkit/protocol";
import type { Draft } from "@/core/draft/draft";
import { usePreferences } from "@/core/preferences";
import { useMediaQuery } from "@/core/useMediaQuery";
import { Split } from "@/ui/Split";
import { AppChat, elementChip } from "../appai/AppChat";
import { ProposalBar } from "../appai/Proposal";
import { ChatButton } from "../chat/ItemChat";
import { usePendingTurn } from "../chat/queries";
import { openChat } from "../chat/unsent";
import { LanguagePane } from "../code/LanguagePane";
import layout from "../editor/Editor.module.css";
import { ItemBar } from "../items/ItemBar";
import { SaveNotices } from "../items/SaveNotices";
import { useProgress } from "../review/progress";
import runs from "../runs/Runs.module.css";
import { AssistedCode } from "../scriptai/AssistedCode";
import { CodeAi } from "../scriptai/CodeAi";
import { proposedFiles, useCodeEditor } from "../scriptai/editing";
import { languagesQuery } from "../scripts/languages";
import { AddressButton } from "./AddressButton";
import FileTree from "./FileTree";
import {
  backendFolder,
  clientFile,
  grammarOf,
  holdsData,
  isBinary,
  isGenerated,
  scriptLanguageOf,
  treeOf,
} from "./files";
import { Panel } from "./Panel";
import { Picture } from "./Picture";
import { PreviewPane } from "./PreviewPane";
import { type Place, spanOfLine } from "./places";
import { useBackendCheck, usePreview } from "./usePreview";

export default function AppEditor({ draft }: { draft: Draft }) {
  const saved = useStore(draft.store, (state) => state.files);
  const pending = usePendingTurn(draft.id);
  const proposed = Object.keys(proposedFiles(pending));
  const preview = usePreview(draft, { proposal: useProgress(pending).setAside ? undefined : pending });
  const built = useStore(preview.store, (state) => state.built);
  const buildProblems = useStore(preview.store, (state) => state.diagnostics);
  const backend = useBackendCheck(saved);
  const diagnostics = useMemo(
    () => [...buildProblems, ...(backend?.diagnostics ?? [])],
    [buildProblems, backend],
  );

  const added = Object.fromEntries(proposed.map((name) => [name, ""]));
  const files: Record<string, string> = { ...added, ...saved, [clientFile]: backend?.client ?? "" };
  const names = Object.keys(files);
  const [shown, show] = useState<{ file: string; cursor?: Span }>({ file: "App.tsx" });
  const file =
    shown.file in files ? shown.file : (treeOf(names).find(({ children }) => !children)?.path ?? clientFile);

  function reveal({ file, line, span }: Place) {
    if (Object.hasOwn(files, file))
      show({ file, cursor: span ? { ...span } : spanOfLine(files[file] ?? "", line ?? 1) });
  }
  function pick(element: Picked) {
    if (element.file) reveal({ file: element.file, line: element.line });
    openChat(draft.id, { chips: [elementChip(element)] });
  }
  useNextProposed(proposed, file, (next) => show({ file: next }));

  const faulty = diagnostics.flatMap((found) => (found.severity === "error" ? found.file : []));
  const tree = (
    <FileTree {...{ draft, names, faulty, proposed }} open={file} onOpen={(name) => show({ file: name })} />
  );
  const checked = file.startsWith(backendFolder) ? backend?.checked : built;
  const code = (
    <Code
      key={file}
      {...{ draft, file, diagnostics }}
      text={files[file] ?? ""}
      checkedText={checked?.[file] ?? ""}
      cursor={shown.cursor}
    />
  );
  // Five columns would leave the code too narrow to read.
  const isNarrow = useMediaQuery("(width < 1800px)");
  const isTight = usePreferences(({ chatOpen }) => chatOpen) && isNarrow;
  const source = (
    <Split
      key={`${isTight}`}
      name={isTight ? "files above code" : "files and code"}
      orientation={isTight ? "vertical" : "horizontal"}
      first={{ id: "files", size: isTight ? 240 : 176, minSize: isTight ? 39 : 120, content: tree }}
      second={{ id: "code", minSize: 200, content: code }}
    />
  );
  const result = (
    <Split
      name="preview and panel"
      orientation="vertical"
      first={{
        id: "preview",
        minSize: 160,
        content: <PreviewPane preview={preview} onReveal={reveal} onPick={pick} />,
      }}
      second={{
        id: "panel",
        size: "26%",
        minSize: 39,
        content: <Panel {...{ preview, diagnostics }} onReveal={reveal} />,
      }}
    />
  );
  return (
    <>
      <main className={layout.editor}>
        <ItemBar draft={draft}>
          <AddressButton draft={draft} />
          <ChatButton />
        </ItemBar>
        <SaveNotices draft={draft} />
        {pending && <ProposalBar draft={draft} turn={pending} />}
        <Split
          name="code and preview"
          orientation="horizontal"
          first={{ id: "source", minSize: 320, content: source }}
          second={{ id: "result", size: "46%", minSize: 280, content: result }}
        />
      </main>
      <AppChat draft={draft} />
    </>
  );
}

/** Goes to a file that has hunks left, when a change comes or the open file's are done, unless the user is typing. */
function useNextProposed(proposed: string[], open: string, onOpen: (file: string) => void) {
  const asked = useCodeEditor(({ reviews }) => reviews);
  const earlier = useRef(proposed);
  const advance = useEffectEvent((left: string) => {
    // A review that ends hands the focus to the code, which is not typing.
    const wasReviewed = earlier.current.includes(open);
    const isTyping = !asked && !wasReviewed && document.activeElement?.closest("[data-editor]");
    earlier.current = proposed;
    if (left && proposed[0] && !proposed.includes(open) && !isTyping) onOpen(proposed[0]);
  });
  const cause = proposed.length > 0 ? `${asked} ${proposed}` : "";
  useEffect(() => advance(cause), [cause]);
}

interface CodeProps {
  draft: Draft;
  file: string;
  text: string;
  checkedText: string;
  diagnostics: FileDiagnostic[];
  cursor?: Span;
}

function Code({ draft, file, diagnostics, ...props }: CodeProps) {
  const { data: languages = [] } = useQuery(languagesQuery);
  const language = scriptLanguageOf(file, languages);
  const own = useMemo(() => diagnostics.filter((found) => found.file === file), [diagnostics, file]);
  const type = (typed: string) => draft.typeFiles({ ...draft.state.files, [file]: typed });
  const note = isGenerated(file)
    ? "Written by Headrace"
    : file.startsWith(backendFolder) && (language?.missing ?? "Runs on the server");
  const place = useMemo(() => ({ file }), [file]);
  const grammar = language?.name ?? grammarOf(file);
  const isCode = !isGenerated(file) && !isBinary(file) && !holdsData(file);
  const pane = isBinary(file) ? (
    <Picture file={file} address={props.text} />
  ) : (
    <LanguagePane
      {...props}
      label="Code"
      language={grammar}
      diagnostics={own}
      onChange={isGenerated(file) ? undefined : type}
    />
  );
  return (
    <div className={runs.pane}>
      <div className={runs.bar}>
        <h2 className="truncate">{file}</h2>
        <span className="muted spacer truncate">{note}</span>
        {isCode && <CodeAi compact {...{ draft, place }} isBlank={!props.text.trim()} />}
      </div>
      {isGenerated(file) ? (
        pane
      ) : (
        <AssistedCode {...{ draft, place }} language={grammar} completes={isCode}>
          {pane}
        </AssistedCode>
      )}
    </div>
  );
}

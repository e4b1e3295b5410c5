import { ChevronDown } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import type { Availability, Diagnostic, Mention } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { Button } from "@/ui/Button";
import { Menu } from "@/ui/Menu";
import { MenuChoices } from "@/ui/MenuChoices";
import { Segmented } from "@/ui/Segmented";
import { Split } from "@/ui/Split";
import { ChatButton } from "../chat/ItemChat";
import { LanguagePane } from "../code/LanguagePane";
import layout from "../editor/Editor.module.css";
import { ItemBar } from "../items/ItemBar";
import { SaveNotices } from "../items/SaveNotices";
import { schemaMention } from "../mentions/mentions";
import { Remedies, ScriptOutput } from "../runs/Output";
import runs from "../runs/Runs.module.css";
import { NotRun, TestButton, TestForm } from "../runs/TestControls";
import { type Test, useTest } from "../runs/useTest";
import { AiFix } from "../scriptai/AiFix";
import { AssistedCode } from "../scriptai/AssistedCode";
import { CodeAi } from "../scriptai/CodeAi";
import { type CodeSubject, useCodeEditor, useReviewAction } from "../scriptai/editing";
import { ScriptChat } from "../scriptai/ScriptChat";
import { ScriptSettings } from "../scriptai/ScriptSettings";
import { useItemSettings } from "../scriptai/settings";
import { codeFile, LanguageChoice, lockFile, settingsFile, starterFiles } from "./LanguageChoice";
import { ScriptSource } from "./ScriptSource";
import { useSignature } from "./signature";

interface Props {
  draft: Draft;
  languages: Availability[];
}

export function ScriptEditor({ draft, languages }: Props) {
  const files = useStore(draft.store, (state) => state.files);
  const language = languages.find((known) => codeFile(known) in files);
  const test = useTest(draft);
  const begin = (chosen: Availability) =>
    draft.change(async (present) => ({ ...starterFiles(chosen), ...present }));
  const subject = { draft, place, implied: chosenSchemas(test, language) };
  return (
    <>
      <main className={layout.editor}>
        <ItemBar draft={draft}>
          {language && <ChatButton />}
          <TestButton test={test} word="Test" enabled={language !== undefined} />
        </ItemBar>
        <SaveNotices draft={draft} />
        {language ? (
          <Split
            name="code and test"
            orientation="horizontal"
            first={{ id: "code", minSize: 280, content: <Source {...{ subject, languages, language }} /> }}
            second={{
              id: "test",
              size: "40%",
              minSize: 280,
              content: (
                <Trial
                  test={test}
                  subject={subject}
                  language={language.name}
                  code={files[codeFile(language)] ?? ""}
                />
              ),
            }}
          />
        ) : (
          <LanguageChoice languages={languages} onChoose={begin} />
        )}
      </main>
      {language && <ScriptChat {...subject} />}
    </>
  );
}

const place = {};

/** That of the database or GraphQL API in the test's form. */
function chosenSchemas({ inputs }: Test, language?: Availability): Mention[] {
  const chosen = /sql$/.test(language?.extension ?? "")
    ? inputs.database
    : language?.name === "graphql" && inputs.api;
  return typeof chosen === "string" && chosen.startsWith("$res:")
    ? [schemaMention(chosen.slice("$res:".length))]
    : [];
}

const noProblems: Diagnostic[] = [];

interface SourceProps {
  subject: CodeSubject;
  languages: Availability[];
  language: Availability;
}

function Source({ subject, languages, language }: SourceProps) {
  const { draft } = subject;
  const files = useStore(draft.store, (state) => state.files);
  const [tab, setTab] = useState("code");
  // A review that is asked for is of the code.
  if (useReviewAction(draft) && tab !== "code") setTab("code");
  const tabs: Record<string, string> = {
    code: "Code",
    [settingsFile]: "Settings",
    ...(files[lockFile] && { [lockFile]: "Dependencies" }),
  };
  const name = tab !== "code" && tab in tabs ? tab : codeFile(language);
  const text = files[name] ?? "";
  const type = (typed: string) => draft.typeFiles({ ...draft.state.files, [name]: typed });

  // Code that is still the starter becomes the new language's. Other code stays, to be rewritten.
  function switchTo(chosen: Availability = language) {
    draft.change(async ({ [codeFile(language)]: code = "", [lockFile]: _, ...others }) => ({
      ...others,
      [codeFile(chosen)]: code === language.starter || !code.trim() ? chosen.starter : code,
    }));
  }
  const trigger = (
    <Button variant="quiet" aria-label={`Language: ${language.title}`}>
      {language.title} <ChevronDown />
    </Button>
  );
  return (
    <div className={runs.pane}>
      <div className={runs.bar}>
        <Segmented
          label="File"
          options={tabs}
          value={tab}
          onChange={(chosen) => {
            useCodeEditor.setState({ reviews: 0 });
            setTab(chosen);
          }}
        />
        <span className="muted spacer truncate">
          {tab === lockFile
            ? "Locked at the last deploy"
            : tab === settingsFile && "summary, description, and timeout in seconds"}
        </span>
        {name === codeFile(language) && (
          <CodeAi {...subject} isBlank={text === language.starter || !text.trim()} />
        )}
        <Menu trigger={trigger}>
          <MenuChoices
            title="Language"
            options={languages.map(({ name, title, missing }) => ({
              id: name,
              label: title,
              note: missing && "not installed",
            }))}
            chosen={[language.name]}
            onPick={(id) => id !== language.name && switchTo(languages.find(({ name }) => name === id))}
          />
        </Menu>
      </div>
      {name === settingsFile && (
        <ScriptSettings draft={draft} language={language.name} code={files[codeFile(language)] ?? ""} />
      )}
      {name === codeFile(language) ? (
        <AssistedCode {...subject} language={language.name}>
          <ScriptSource label="Code" language={language.name} code={text} onChange={type} />
        </AssistedCode>
      ) : (
        <LanguagePane
          key={name}
          label={tabs[name] ?? name}
          language="yaml"
          text={text}
          checkedText={text}
          diagnostics={noProblems}
          onChange={name === lockFile ? undefined : type}
        />
      )}
    </div>
  );
}

interface TrialProps {
  test: Test;
  subject: CodeSubject;
  language: string;
  code: string;
}

function Trial({ test, subject, language, code }: TrialProps) {
  const signature = useSignature(language, code);
  const filling = useItemSettings(test.draft, settingsFile).settings?.form_filling;
  const schema = filling?.enabled ? { ...signature.schema, prompt_for_ai: "" } : signature.schema;
  const form = <TestForm test={test} schema={schema} hint="The script's parameters appear here as a form." />;
  const output = test.run ? (
    <Remedies value={<AiFix {...subject} run={test.run.id} />}>
      <ScriptOutput run={test.run} />
    </Remedies>
  ) : (
    <NotRun word="Test">The result and the log of your draft appear here.</NotRun>
  );
  return (
    <Split
      name="inputs and output"
      orientation="vertical"
      first={{ id: "inputs", size: "36%", minSize: 100, content: form }}
      second={{ id: "output", minSize: 160, content: output }}
    />
  );
}

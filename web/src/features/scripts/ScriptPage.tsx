import { useQuery } from "@tanstack/react-query";
import { useRoute } from "@/core/route";
import { Page } from "@/ui/Page";
import { useCreateItem } from "../items/queries";
import { Unopened } from "../items/Unopened";
import { Runnable } from "../runs/Runnable";
import { LanguageChoice, starterFiles } from "./LanguageChoice";
import { languagesQuery } from "./languages";
import { ScriptEditor } from "./ScriptEditor";

export default function ScriptPage() {
  const [id = "new"] = useRoute("scripts") ?? [];
  const query = useQuery(languagesQuery);
  const create = useCreateItem();
  const languages = query.data;
  if (!languages) return <Unopened query={query} />;
  if (id !== "new")
    return <Runnable key={id} id={id} editor={(draft) => <ScriptEditor {...{ draft, languages }} />} />;
  return (
    <Page title="New script">
      <LanguageChoice
        languages={languages}
        onChoose={(language) =>
          create.isPending || create.mutate({ kind: "script", files: starterFiles(language) })
        }
      />
    </Page>
  );
}

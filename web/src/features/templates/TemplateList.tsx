import { Info } from "lucide-react";
import { href } from "@/core/route";
import { IconButton } from "@/ui/Button";
import { ListRow, ListSection } from "@/ui/List";
import { Spinner } from "@/ui/Status";
import { templateIcon, useStartTemplate, useTemplates } from "./queries";

export function TemplateList() {
  const { data } = useTemplates();
  const start = useStartTemplate();
  const more = (
    <IconButton icon={Info} label="About the templates" onPress={() => location.assign(href("templates"))} />
  );
  return (
    <ListSection title="Templates" action={more}>
      {data?.templates.map((template) => {
        const { id, title, summary } = template;
        const Icon = start.isPending && start.variables === id ? Spinner : templateIcon(template);
        return (
          <ListRow key={id}>
            <button type="button" title={summary} onClick={() => start.isPending || start.mutate(id)}>
              <Icon />
              <span className="truncate">{title}</span>
            </button>
          </ListRow>
        );
      })}
    </ListSection>
  );
}

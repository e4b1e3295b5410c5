import { Button } from "@/ui/Button";
import { Failure } from "@/ui/Failure";
import { Page } from "@/ui/Page";
import { Loading } from "@/ui/Status";
import lists from "../items/Lists.module.css";
import { templateIcon, useStartTemplate, useTemplates } from "./queries";
import styles from "./Templates.module.css";

export default function TemplatesPage() {
  const { data, error, refetch } = useTemplates();
  const start = useStartTemplate();
  return (
    <Page title="Templates">
      <div className={lists.body}>
        <p className="muted">
          Each sets up a whole job with made-up data, and walks you through it. None needs a model or another
          server, and none changes anything that you have.
        </p>
        {error && <Failure error={error} retry={refetch} />}
        {!data && !error && <Loading>Loading…</Loading>}
        <ul className={styles.cards}>
          {data?.templates.map((template) => {
            const { id, title, summary } = template;
            const Icon = templateIcon(template);
            return (
              <li key={id}>
                <h2>
                  <Icon /> {title}
                </h2>
                <p className="muted">{summary}</p>
                <Button
                  aria-label={`Start: ${title}`}
                  isPending={start.isPending && start.variables === id}
                  onPress={() => start.mutate(id)}
                >
                  Start
                </Button>
              </li>
            );
          })}
        </ul>
      </div>
    </Page>
  );
}

import type { ModelSettings } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Badge } from "@/ui/Status";
import styles from "./Settings.module.css";

interface Props {
  settings: ModelSettings;
  onOverride?: () => void;
}

/** Models that somebody else has set up, which can be used here but not changed. */
export function InheritedPage({ settings, onOverride }: Props) {
  const lead = onOverride
    ? "This workspace has no provider of its own, so it uses the server’s."
    : `Your admins set these up${settings.own_keys ? ", and you may add others with your own key" : ""}. Switch among them in the chat.`;
  const lack = settings.own_keys
    ? "No model is connected yet. Choose a provider and give your own key, or ask an admin of this workspace."
    : "No model is connected yet. Ask an admin of this workspace for one.";
  return (
    <>
      <header>
        <h3>{onOverride ? "The server’s models" : "Models in use"}</h3>
        <p className="muted">{settings.configured ? lead : lack}</p>
      </header>
      {settings.models.map((model) => (
        <section key={model.id} className={styles.card} aria-label={model.title}>
          <div className={styles.row}>
            <strong className="truncate">{model.title}</strong>
            <span className={styles.aside}>
              {settings.providers.find(({ name }) => name === model.provider)?.title}
            </span>
            {settings.providers.some(({ name, setup }) => name === model.provider && setup?.saved) && (
              <Badge tone="neutral">Your key</Badge>
            )}
            {model.id === settings.active?.id && <Badge tone="accent">Default</Badge>}
            {model.id === settings.small && <Badge tone="neutral">Small tasks</Badge>}
          </div>
        </section>
      ))}
      {onOverride && (
        <div>
          <Button variant="primary" onPress={onOverride}>
            Override for this workspace
          </Button>
        </div>
      )}
    </>
  );
}

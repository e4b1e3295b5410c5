import { actionIds, actions, areaOf, areas } from "@/core/actions/table";
import { Dialog } from "@/ui/Dialog";
import styles from "./Commands.module.css";
import { Keys } from "./Keys";

export default function HelpSheet({ onClose }: { onClose: () => void }) {
  const groups = Map.groupBy(
    actionIds.filter((id) => actions[id].keys),
    areaOf,
  );
  return (
    <Dialog title="Keyboard shortcuts" size="large" onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div className={styles.sheet} tabIndex={0}>
        {[...groups].map(([area, ids]) => (
          <section key={area}>
            <h3>{areas[area]}</h3>
            <dl>
              {ids.map((id) => (
                <div key={id}>
                  <dt>{actions[id].title}</dt>
                  <dd>
                    <Keys of={id} />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Code, Maximize2 } from "lucide-react";
import { useState } from "react";
import { useIsDark } from "@/core/useIsDark";
import { useSettled } from "@/core/useSettled";
import { IconButton } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Listing } from "./Listing";
import styles from "./Prose.module.css";

/** A diagram that is still being written is drawn when it pauses for so many milliseconds. */
const pause = 400;

/** A Mermaid diagram, or its source for as long as that cannot be drawn. */
export function Diagram({ source }: { source: string }) {
  const settled = useSettled(source, pause);
  const isDark = useIsDark();
  const [showsSource, setShowsSource] = useState(false);
  const [enlarged, setEnlarged] = useState(false);
  const { data: picture, isError } = useQuery({
    queryKey: ["diagram", settled, isDark],
    queryFn: async () => (await import("./drawDiagram")).drawDiagram(settled, isDark),
    placeholderData: keepPreviousData,
  });
  const image = picture && <img {...picture} alt="Diagram" />;
  const actions = picture && (
    <>
      <IconButton icon={Maximize2} label="Enlarge the diagram" onPress={() => setEnlarged(true)} />
      <IconButton
        icon={Code}
        label="Show the diagram’s source"
        aria-pressed={showsSource}
        onPress={() => setShowsSource(!showsSource)}
      />
    </>
  );
  return (
    <>
      <Listing
        title={isError && settled === source ? "This diagram could not be drawn" : "Diagram"}
        text={source}
        copyLabel="Copy the diagram’s source"
        actions={actions}
      >
        {!showsSource && image}
      </Listing>
      {enlarged && (
        <Dialog title="Diagram" size="large" onClose={() => setEnlarged(false)}>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
          <section className={styles.enlarged} aria-label="The diagram at full size" tabIndex={0}>
            {image}
          </section>
        </Dialog>
      )}
    </>
  );
}

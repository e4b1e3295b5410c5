import type { AddReader, NextStep, Port, Slot } from "@/api/schema";
import { copyText } from "@/core/clipboard";
import { capitalised } from "@/core/format";
import { lang } from "@/core/lang/client";
import { toast } from "@/ui/Toasts";
import { type Edit, useEditor } from "../editor/context";
import { type Point, type Positions, placesOf } from "./geometry";
import { besideAll, between, freePlace, makeRoom } from "./layout";
import type { Drawing } from "./steps";
import type { Site } from "./task";
import type { Layout } from "./useLayout";

/** A data file that a new step can read. */
export interface Source {
  name: string;
  reader(): Promise<AddReader>;
}

/** Says why an edit was refused, and reports whether it was made. */
function reporting<Args extends unknown[]>(act: (...args: Args) => Promise<unknown>) {
  return (...args: Args) =>
    act(...args).then(
      () => true,
      ({ message }: Error) => {
        toast("danger", capitalised(message));
        return false;
      },
    );
}

export type StepEdits = ReturnType<typeof useStepEdits>;

/** What can be done to the steps. Each is one undo step, and the language service makes the edit to the text. */
export function useStepEdits({ links }: Drawing, { shape, positions }: Layout) {
  const { open, version, edit, openForm, select, selectMany } = useEditor();
  const linkInto = (input?: Slot) => links.find(({ to, slot }) => to === input?.node && slot === input.slot);

  function placeFor({ after, before, position }: Site): { position: Point; move?: Positions } {
    if (position) return { position: freePlace(position, positions) };
    const link = linkInto(before);
    if (link) return makeRoom(shape, positions, link.from, link.to);
    if (!after && !before) return { position: besideAll(positions) };
    const [inputs, consumers] = [after, before].map((end) => placesOf(end ? [end.node] : [], positions));
    return { position: freePlace(between(inputs ?? [], consumers ?? []), positions) };
  }

  /** Makes an edit that adds a step, then places it, connects it to an input and opens its form. */
  async function addBy(adding: Edit, site: Site, feeds: Slot | undefined) {
    const { position, move } = placeFor(site);
    const {
      nodes: [node = ""],
    } = await edit(adding, ({ nodes: [added = ""] }) => ({
      move: { ...move, [added]: position },
      connect: feeds && { from: { node: added, port: 0 }, ...feeds },
    }));
    openForm(node);
  }

  async function codeFor(nodes: string[]) {
    const files = version?.review ? version.files : open.draft.state.files;
    return (await lang.copy({ files, nodes })).code;
  }

  async function paste(code: string, position?: Point) {
    const { nodes } = await edit({ paste: { code, position: position && freePlace(position, positions) } });
    selectMany(nodes);
  }

  async function remove(nodes: string[]) {
    await edit({ delete: { nodes } });
    select(undefined);
  }

  return {
    add: reporting((op: string, takesInput: boolean, site: Site) => {
      const inserts = takesInput && linkInto(site.before) !== undefined;
      const wiring = inserts ? { before: site.before } : { input: takesInput ? site.after : undefined };
      const where = takesInput ? site : { ...site, after: undefined };
      return addBy({ add_step: { op, ...wiring } }, where, inserts ? undefined : site.before);
    }),
    /** Adds a step that was suggested. It is filled in already, so the keys stay with the canvas. */
    take: reporting(async (after: Port, step: NextStep) => {
      const { position } = placeFor({ after });
      const { node } = await edit({ take: { after, step } }, ({ node = "" }) => ({
        move: { [node]: position },
      }));
      select(node);
    }),
    read: reporting(async (source: Source, { before, position }: Site) =>
      addBy({ add_reader: await source.reader() }, { before, position }, before),
    ),
    /** `replaced` is an input that gives up its link at the same time. */
    connect: reporting((from: Port, to: Slot, replaced?: Slot) =>
      edit({ connect: { from, ...to } }, replaced && (() => ({ disconnect: replaced }))),
    ),
    disconnect: reporting((input: Slot) => edit({ disconnect: input })),
    move: reporting((move: Positions) => edit({ move })),
    setResult: reporting((result: Port) => edit({ set_result: result })),
    remove: reporting(remove),
    copy: reporting(async (nodes: string[]) => copyText(await codeFor(nodes))),
    cut: reporting(async (nodes: string[]) => {
      copyText(await codeFor(nodes));
      await remove(nodes);
    }),
    paste: reporting(async (code: string | Promise<string>, position?: Point) => paste(await code, position)),
    duplicate: reporting(async (nodes: string[]) => paste(await codeFor(nodes))),
  };
}

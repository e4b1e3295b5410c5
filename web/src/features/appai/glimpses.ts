import cameraUrl from "@/appkit/camera.ts?worker&url";
import { placeOf, spell } from "../apps/places";
import type { Preview } from "../apps/preview";
import { within } from "../apps/Scene";

const mostLines = 40;
/** Far more than the server passes on, so that it can recognise a secret before it cuts. */
const longestLine = 20_000;
const patience = 15_000;

const latest = (lines: string[]) => lines.slice(-mostLines).map((line) => line.slice(0, longestLine));

export function consoleOf({ stage }: Preview): string[] {
  const { lines, bundle, failure, blank } = stage.store.getState();
  const printed = lines.map(({ level, text, stack }) => {
    const place = placeOf(stack, bundle);
    return `${level}${place ? ` at ${spell(place)}` : ""}: ${text}`;
  });
  const ending = failure ? `The app was stopped. ${failure}` : blank && "The page is blank.";
  return latest(ending ? [...printed, ending] : printed);
}

export function runsOf({ store }: Preview): string[] {
  const lines = store.getState().calls.map(({ runnable, args, outcome }) => {
    const { status = "running", error, result } = outcome ?? {};
    const gave = error ? `${error.name}: ${error.message}` : JSON.stringify(result);
    return `${runnable}(${JSON.stringify(args)}) ${status}${gave ? `: ${gave}` : ""}`;
  });
  return latest(lines.toReversed());
}

/** Returns a PNG as a data: address. */
export async function screenshotOf({ stage }: Preview): Promise<string> {
  const camera = await (await fetch(cameraUrl)).text();
  const picture = await within(patience, stage.frame?.ask("screenshot", camera));
  // The app could have sent anything.
  if (typeof picture !== "string" || !picture.startsWith("data:image/png;base64,"))
    throw new Error("The app is not running.");
  return picture;
}

export function dataUrlOf(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** A file as the API takes it. */
export async function encode(blob: Blob, name: string) {
  return { name, data: (await dataUrlOf(blob)).split(",")[1] ?? "" };
}

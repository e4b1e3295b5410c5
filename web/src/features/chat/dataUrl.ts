/** Reads a blob as a data URL, and as its base64 alone. */
export function readEncoded(blob: Blob): Promise<{ url: string; data: string }> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => {
      const url = String(reader.result);
      resolve({ url, data: url.split(",")[1] ?? "" });
    };
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

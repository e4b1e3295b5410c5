import type { DragEvent } from "react";

export const fileDragType = "application/x-headrace-file";

/** Makes an element one that can be dragged onto the canvas, to read the data file of that name. */
export function draggableFile(name: string) {
  return {
    draggable: true,
    onDragStart({ dataTransfer }: DragEvent) {
      dataTransfer.setData(fileDragType, name);
      dataTransfer.effectAllowed = "copy";
    },
  };
}

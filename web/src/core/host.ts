/** False in the static page that `task lite` builds. It is fixed at build time, so the other branch is left out. */
export const hasServer = import.meta.env.MODE !== "lite";

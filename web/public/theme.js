// Runs before the first paint, so that a chosen theme never flashes the other one.
// It reads what src/core/preferences.ts stores.
document.documentElement.dataset.theme =
  JSON.parse(localStorage.getItem("headrace.preferences"))?.state.theme ?? "system";

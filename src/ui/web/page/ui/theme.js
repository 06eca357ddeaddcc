// Applies the chosen theme before the first paint. It is no module, since a module runs too late.

try {
  const texts = ["inarow-board", "inarow"].flatMap((key) => [sessionStorage.getItem(key), localStorage.getItem(key)]);
  document.documentElement.dataset.theme = JSON.parse(texts.find(Boolean) ?? "{}").settings?.theme ?? "";
} catch {
  // The system's theme will do, and store.js reports the cause.
}

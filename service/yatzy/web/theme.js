// Runs before the first paint, which modules do not, so that the other theme never flashes by.
try {
  document.documentElement.dataset.theme = JSON.parse(localStorage.getItem("yatzy")).preferences.theme;
} catch {
  // Nothing readable is stored, so the device's theme applies.
}

/** The named keys, as Windows and WebDriver number them. */
export const KEY_CODES = Object.fromEntries([
  ['Tab', 9, 0xE004], ['Enter', 13, 0xE006], ['Shift', 16, 0xE008], ['Escape', 27, 0xE00C], [' ', 32, 0xE00D],
  ['PageUp', 33, 0xE00E], ['PageDown', 34, 0xE00F], ['End', 35, 0xE010], ['Home', 36, 0xE011], ['ArrowLeft', 37, 0xE012],
  ['ArrowUp', 38, 0xE013], ['ArrowRight', 39, 0xE014], ['ArrowDown', 40, 0xE015],
].map(([key, windows, webDriver]) => [key, {windows, webDriver: String.fromCharCode(webDriver)}]));

// Paints the board's wood: straight grain that wanders a little, as in quarter-sawn kaya.

/**
 * A repeatable number from 0 to 1.
 * @param {number} n
 */
const chance = (n) => Math.abs(Math.sin(n * 127.1) * 43758.5453) % 1;

/** @param {HTMLCanvasElement} canvas */
export function paintWood(canvas) {
  const side = (canvas.width = canvas.height = 1000);
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const light = pen.createLinearGradient(0, 0, side, side);
  light.addColorStop(0, "#f0cd8c");
  light.addColorStop(0.55, "#e6ba72");
  light.addColorStop(1, "#d9a85e");
  pen.fillStyle = light;
  pen.fillRect(0, 0, side, side);
  for (let i = 1; i <= 460; i++) {
    const isBand = i <= 40;
    const x = chance(i) * (side + 60) - 30;
    const ink = chance(i + 0.1) < 0.7 ? "140 84 24" : "255 238 196";
    pen.strokeStyle = `rgb(${ink} / ${isBand ? 0.025 : 0.03 + 0.08 * chance(i + 0.2)})`;
    pen.lineWidth = isBand ? 12 + 30 * chance(i + 0.3) : 0.5 + 1.3 * chance(i + 0.3);
    pen.beginPath();
    for (let y = -25; y <= side + 25; y += 25) {
      pen.lineTo(x + 9 * Math.sin(y / 310 + x / 260) + 1.5 * Math.sin(y / 70 + x / 45), y);
    }
    pen.stroke();
  }
}

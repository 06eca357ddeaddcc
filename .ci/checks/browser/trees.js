// Made-up game trees.

/** SGF with about `count` nodes: legal Gomoku, with lines of 20 to 40 stones and forks all along them. */
export function bushyTree(count) {
  // Stones on every other point of every other row never make a line.
  const points = [..."acegikm"].flatMap((column) => [..."acegikm"].map((row) => column + row));
  let seed = 1;
  const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const grow = (free, size) => {
    const depth = points.length - free.length;
    const forks = depth < 20 && size > 40 && (depth === 0 || random(2) === 0) ? 3 : 1;
    const first = random(free.length - forks);
    const branches = free.slice(first, first + forks).map((point) => {
      const share = size / forks - 1;
      const rest = share > 0 && depth < 40 ? grow(free.filter((other) => other !== point), share) : "";
      return `;${"WB"[depth % 2]}[${point}]${random(10) === 0 ? `C[at ${point}]` : ""}${rest}`;
    });
    return forks > 1 ? `(${branches.join(")(")})` : branches[0];
  };
  return `(;RU[gomoku];B[hh]${grow(points, count)})`;
}

/** White loses at move 2, and Black lets the win go at move 5. */
export const FLAWED = "(;RU[tictactoe];B[bb];W[ba];B[aa];W[cc];B[bc];W[ab];B[ac];W[ca];B[cb])";

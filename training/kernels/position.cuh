// A position as it is kept in a tensor, with what the teacher is told about it. games.py has the same layout.
enum Mark { STONE = 3, EDGE = 3, NEAR = 4, ALLOWED = 8, FORBIDDEN = 16, THREAT = 32 };
struct Position {
  // Each is 0 for empty or 1 + the stone's colour, plus marks. THREAT begins a short VCF that the opponent would
  // have after a pass.
  u8 cells[CELLS];
  u8 stones, rule, status;
};

// A position in which the short VCF wins is over, since the engine never asks its network about such a one.
enum { SHORT_TURNS = P == 1 ? 11 : 1, SHORT_NODES = 32 };
// The long one costs as much as several evaluations, so only the root of a search has it.
enum { LONG_TURNS = P == 1 ? 16 : 6, LONG_NODES = 300 };
enum { MOST_STONES = 240 };

DEVICE void set_up(Board &board, const Position &position) {
  board = {};
  board.stones = position.stones, board.rule = position.rule;
  for (int c = 0; c < CELLS; c++)
    if (int stone = position.cells[c] & STONE) toggle(board, stone - 1, c);
  for (int lane = 0; lane < LANES; lane++) ripen(board, lane);
}

// The bits of row `y` that are two steps from a stone, or three along a lane.
DEVICE u32 near_bits(const Board &board, int y) {
  u32 near = 0;
  for (int dy = -3; dy <= 3; dy++) {
    if (y + dy < 0 || y + dy >= N) continue;
    u32 row = board.lanes[BLACK][y + dy] | board.lanes[WHITE][y + dy];
    near |= row;
    if (dy * dy < 9) near |= row << 1 | row >> 1 | row << 2 | row >> 2;
    if (dy % 3 == 0) near |= row << 3 | row >> 3;
  }
  return near;
}

// Plays `point`, unless it is NO_POINT, and then any stones that are forced. Writes the status and the marks.
// Notes the point of each stone in `line`, if there is one, at the number of stones before it.
RECURSIVE Status advance(Position &position, int point, i64 *line) {
  SCRATCH(Board, board);
  for (int c = 0; c < CELLS; c++) position.cells[c] &= STONE;
  set_up(board, position);
  Blocks blocks;
  Status status;
  do {
    if (point != NO_POINT && line) line[board.stones] = point;
    if (point != NO_POINT) position.cells[point] = 1 + mover(board.stones), place(board, point);
    status = board.stones < MOST_STONES ? judge(board, blocks) : DRAW;
    point = blocks.points[0];
  } while (status == OPEN && blocks.count == 1);
  if (status == OPEN && vcf(board, SHORT_TURNS, SHORT_NODES) != NO_POINT) status = WIN;
  position.stones = board.stones, position.status = status;
  if (status != OPEN) return status;

  int choices = blocks.count;
  for (int y = 0; y < N; y++) EACH_BIT(x, near_bits(board, y) & extent(y) & ~board.lanes[BLACK][y] & ~board.lanes[WHITE][y]) {
    bool is_foul = board.rule == RENJU && ruling(board, y * N + x) == FOUL;
    bool is_allowed = !blocks.count && !(is_foul && mover(board.stones) == BLACK);
    position.cells[y * N + x] = NEAR | is_foul * FORBIDDEN | is_allowed * ALLOWED;
    choices += is_allowed;
  }
  if (!choices) return position.status = DRAW, DRAW;
  for (int b = 0; b < blocks.count; b++) position.cells[blocks.points[b]] |= ALLOWED;
  board.stones += left(board.stones);
  int threat = blocks.count ? NO_POINT : vcf(board, SHORT_TURNS, SHORT_NODES);
  if (threat != NO_POINT) position.cells[threat] |= THREAT;
  return OPEN;
}

KERNEL advance_all(int count, Position *positions, const i64 *points, i64 *lines) {
  EACH(i) advance(positions[i], points[i], lines ? lines + (u64)i * CELLS : nullptr);
}

// The first stone of a long VCF in each of these open positions, or NO_POINT.
KERNEL attacks(int count, const Position *positions, i64 *points) {
  SCRATCH(Board, board);
  EACH(i) {
    set_up(board, positions[i]);
    points[i] = vcf(board, LONG_TURNS / 3, LONG_NODES);
    if (points[i] == NO_POINT) points[i] = vcf(board, LONG_TURNS, LONG_NODES);
  }
}

// The point that lies `distance` steps from `point` in a direction, or NO_POINT.
DEVICE int along(int point, int direction, int distance) {
  int x = point % N + (direction != 1) * distance, y = point / N + (direction == 3 ? -1 : direction != 0) * distance;
  return x >= 0 && y >= 0 && x < N && y < N ? y * N + x : NO_POINT;
}
DEVICE int content(const Position &position, int point) { return point == NO_POINT ? EDGE : position.cells[point] & STONE; }

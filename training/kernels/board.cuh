// The rules. A lane is a row, a column or a diagonal, and a window is K points of a lane.
enum { CELLS = N * N, LANES = 6 * N - 2, LANE_WORDS = (LANES + 31) / 32 };
enum Colour { BLACK, WHITE };
enum Rule { OVERLINE, EXACT, RENJU };
// For the side to move.
enum Status { OPEN, WIN, LOSS, DRAW };

DEVICE int mover(int stones) { return (P == 1 ? stones : (stones + 1) / 2) & 1; }
DEVICE int left(int stones) { return P == 2 && (stones & 1) ? 2 : 1; }
DEVICE bool has_fouls(int rule, int colour) { return rule == RENJU && colour == BLACK; }
DEVICE bool is_exact(int rule, int colour) { return rule == EXACT || has_fouls(rule, colour); }

DEVICE int lane_of(int direction, int point) {
  int x = point % N, y = point / N;
  return direction == 0 ? y : direction == 1 ? N + x : direction == 2 ? 3 * N - 1 + x - y : 4 * N - 1 + x + y;
}
DEVICE int bit_of(int direction, int point) { return direction == 1 ? point / N : point % N; }
DEVICE int point_of(int lane, int bit) {
  if (lane < 2 * N) return lane < N ? lane * N + bit : bit * N + lane - N;
  return (lane < 4 * N - 1 ? bit + 3 * N - 1 - lane : lane - (4 * N - 1) - bit) * N + bit;
}
// The bits of a lane that are on the board.
DEVICE u32 extent(int lane) {
  u32 all = (1u << N) - 1;
  if (lane < 2 * N) return all;
  int shift = lane - (lane < 4 * N - 1 ? 3 * N - 1 : 5 * N - 2);
  return all & (shift < 0 ? all >> -shift : all << shift);
}

// [colour][n]: the lanes with a window that lacks at most P + n stones.
struct Ripe {
  u32 lanes[2][P + 1][LANE_WORDS];
};
struct Board {
  u32 lanes[2][LANES];
  Ripe ripe;
  int stones, rule;
};

// The first bits of the windows in which a colour can still win, by the most stones that they lack.
struct Windows {
  u32 lacking[2 * P + 1];
};
DEVICE Windows windows(const Board &board, int colour, int lane) {
  u32 own = board.lanes[colour][lane], room = extent(lane) & ~board.lanes[!colour][lane];
  u32 open = is_exact(board.rule, colour) ? ~(own << 1 | own >> K) : ~0u, over[2 * P + 1] = {};
  for (int j = 0; j < K; j++) {
    open &= room >> j;
    for (int n = 2 * P; n >= 0; n--) over[n] |= (n ? over[n - 1] : ~0u) & ~own >> j;
  }
  Windows found;
  for (int n = 0; n <= 2 * P; n++) found.lacking[n] = open & ~over[n];
  return found;
}

DEVICE void ripen(Board &board, int lane) {
  for (int colour = 0; colour < 2; colour++) {
    if (ones(board.lanes[colour][lane]) < K - 2 * P) continue;
    Windows found = windows(board, colour, lane);
    for (int n = 0; n <= P; n++) {
      u32 &word = board.ripe.lanes[colour][n][lane / 32], bit = 1u << lane % 32;
      word = found.lacking[P + n] ? word | bit : word & ~bit;
    }
  }
}

DEVICE void toggle(Board &board, int colour, int point) {
  for (int d = 0; d < 4; d++) board.lanes[colour][lane_of(d, point)] ^= 1u << bit_of(d, point);
}
DEVICE void place(Board &board, int point) {
  toggle(board, mover(board.stones++), point);
  for (int d = 0; d < 4; d++) ripen(board, lane_of(d, point));
}
DEVICE void take_back(Board &board, int point, const Ripe &before) {
  toggle(board, mover(--board.stones), point);
  board.ripe = before;
}

// Renju, as in src/rules/renju.rs. A slice is a lane, shifted so that the judged stone is at MIDDLE.
enum { MIDDLE = 5 };
enum Ruling { PLAIN, FIVE, FOUL };
DEVICE int run(u32 black) { return lowest(~(black >> MIDDLE)) + leading_zeros(~(black << (32 - MIDDLE))); }
DEVICE int five_points(u32 black, u32 empty) {
  int found = 0;
  EACH_BIT(bit, empty) found += run(black | 1u << bit) == 5;
  return found;
}
DEVICE bool is_straight_four(u32 black, u32 empty) { return run(black) == 4 && five_points(black, empty) == 2; }

RECURSIVE Ruling ruling(Board &board, int point) {
  u32 black[4], empty[4], extensions[4] = {};
  bool is_overline = false;
  for (int d = 0; d < 4; d++) {
    int lane = lane_of(d, point), bit = bit_of(d, point);
    u32 own = board.lanes[BLACK][lane] | 1u << bit;
    black[d] = own << MIDDLE >> bit & 0x7ff;
    empty[d] = (extent(lane) & ~own & ~board.lanes[WHITE][lane]) << MIDDLE >> bit & 0x3fe;
    if (run(black[d]) == 5) return FIVE;
    is_overline |= run(black[d]) > 5;
  }
  int fours = 0, threes = 0;
  for (int d = 0; d < 4; d++) {
    if (ones(black[d]) < 3) continue;
    int here = is_straight_four(black[d], empty[d]) ? 1 : five_points(black[d], empty[d]);
    fours += here;
    if (here) continue;
    EACH_BIT(bit, empty[d]) extensions[d] |= is_straight_four(black[d] | 1u << bit, empty[d] ^ 1u << bit) << bit;
    threes += extensions[d] != 0;
  }
  if (is_overline || fours > 1) return FOUL;
  if (threes < 2) return PLAIN;
  toggle(board, BLACK, point);
  int real_threes = 0;
  for (int d = 0; d < 4; d++) {
    bool is_real = false;
    EACH_BIT(bit, extensions[d])
      is_real = is_real || ruling(board, point_of(lane_of(d, point), bit_of(d, point) + bit - MIDDLE)) == PLAIN;
    real_threes += is_real;
  }
  toggle(board, BLACK, point);
  return real_threes > 1 ? FOUL : PLAIN;
}

DEVICE bool is_legal(Board &board, int point) {
  return !has_fouls(board.rule, mover(board.stones)) || ruling(board, point) != FOUL;
}

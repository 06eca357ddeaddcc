// Immediate threats, and wins by continuous fours (VCF).
enum { MOST_HOT = 24, MOST_BLOCKS = 8, NO_POINT = -1 };

#define EACH_RIPE_LANE(lane, board, colour, n)   \
  for (int word = 0; word < LANE_WORDS; word++)  \
    EACH_BIT(index, (board).ripe.lanes[colour][n][word]) for (int lane = 32 * word + index; lane >= 0; lane = -1)

// The stones that the mover must spend on blocking, and the points that do not lose at once.
struct Blocks {
  int needed, count;
  short points[MOST_BLOCKS];
};

RECURSIVE Status judge(Board &board, Blocks &blocks) {
  int own = mover(board.stones), hot = 0;
  blocks.needed = blocks.count = 0;
  EACH_RIPE_LANE(lane, board, own, 0)
    if (windows(board, own, lane).lacking[left(board.stones)]) return WIN;
  // The one or two empty points of each window that the opponent could fill in a turn.
  short gaps[MOST_HOT][2];
  EACH_RIPE_LANE(lane, board, !own, 0) EACH_BIT(start, windows(board, !own, lane).lacking[P]) {
    u32 empty = ((1u << K) - 1) << start & ~board.lanes[!own][lane];
    if (!empty || hot == MOST_HOT) return LOSS;
    gaps[hot][0] = point_of(lane, lowest(empty));
    gaps[hot++][1] = point_of(lane, 31 - leading_zeros(empty));
  }
  if (!hot) return OPEN;
  auto first_missed = [&](int a, int b) {
    int w = 0;
    while (w < hot && (gaps[w][0] == a || gaps[w][1] == a || gaps[w][0] == b || gaps[w][1] == b)) w++;
    return w;
  };
  blocks.needed = 2;
  for (int h = 0; h < 2 * hot && blocks.count < MOST_BLOCKS; h++) {
    int a = gaps[h / 2][h % 2], missed = first_missed(a, a);
    bool holds = missed == hot, is_new = true;
    if (holds) blocks.needed = 1;
    for (int side = 0; side < 2 && !holds && left(board.stones) == 2; side++)
      holds = first_missed(a, gaps[missed][side]) == hot;
    for (int b = 0; b < blocks.count; b++) is_new &= blocks.points[b] != a;
    if (holds && is_new && is_legal(board, a)) blocks.points[blocks.count++] = a;
  }
  return blocks.count ? OPEN : LOSS;
}

struct PointSet {
  u32 words[(CELLS + 31) / 32];
};
DEVICE bool has(const PointSet &set, int point) { return set.words[point / 32] >> point % 32 & 1; }

// Adds the mover's points on `lane` that could be part of a forcing turn, with `n` stones still to come.
// Two stones that count only together must make both threats, so they share two windows.
DEVICE void add_attacks(const Board &board, int lane, int n, PointSet &attacks) {
  int own = mover(board.stones);
  u32 starts = windows(board, own, lane).lacking[P + n], once = 0, twice = 0;
  for (int j = 0; j < K; j++) twice |= once & starts << j, once |= starts << j;
  EACH_BIT(bit, (n == 1 ? once : twice) & ~board.lanes[own][lane]) {
    int point = point_of(lane, bit);
    attacks.words[point / 32] |= 1u << point % 32;
  }
}

struct Vcf {
  int attacker, nodes, first;
};

// Whether the attacker wins with this many more turns of threats. `tried` are the first stones of this turn that
// have been searched with every partner. Leaves the winning stone in `vcf.first`.
RECURSIVE bool wins(Board &board, Vcf &vcf, int turns, const PointSet *tried) {
  Blocks blocks;
  Status status = judge(board, blocks);
  int own = mover(board.stones), stones = left(board.stones);
  bool attacks = own == vcf.attacker;
  if (status != OPEN) return (status == WIN) == attacks;
  if (!turns || vcf.nodes <= 0 || (!attacks && blocks.needed < stones)) return false;
  Ripe before = board.ripe;
  PointSet done = {};
  auto wins_after = [&](int point) {
    vcf.nodes -= attacks;
    place(board, point);
    bool is_won = wins(board, vcf, turns - (attacks && stones == 1), attacks && stones == 2 ? &done : nullptr);
    take_back(board, point, before);
    done.words[point / 32] |= 1u << point % 32;
    vcf.first = point;
    return is_won;
  };
  for (int b = 0; b < blocks.count; b++)
    if (wins_after(blocks.points[b]) == attacks) return attacks;
  if (blocks.count) return !attacks;
  // A last turn needs three threats, so one of its stones makes a threat alone.
  for (int n = 1; n <= (turns > 1 ? stones : 1); n++) {
    PointSet candidates = {};
    EACH_RIPE_LANE(lane, board, own, n) add_attacks(board, lane, n, candidates);
    for (int word = 0; word < (CELLS + 31) / 32; word++) EACH_BIT(bit, candidates.words[word]) {
      int point = 32 * word + bit;
      if (vcf.nodes <= 0) return false;
      if (!has(done, point) && !(tried && has(*tried, point)) && is_legal(board, point) && wins_after(point)) return true;
    }
  }
  return false;
}

// The first stone of a VCF for the mover in an open position, or NO_POINT.
DEVICE int vcf(Board &board, int turns, int nodes) {
  Vcf search = {mover(board.stones), nodes, NO_POINT};
  return wins(board, search, turns, nullptr) ? search.first : NO_POINT;
}

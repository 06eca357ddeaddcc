// The teacher's 64 planes, as eight bytes for each direction and colour of a cell. Six count the open windows through
// the cell by their stones, and two carry facts about the cell or the game.
KERNEL planes(int count, const Position *positions, u64 *out) {
  EACH(i) {
    const Position &position = positions[i / CELLS];
    int point = i % CELLS, cell = position.cells[point], own = mover(position.stones), rule = position.rule;
    bool is_foul = cell & FORBIDDEN;
    bool facts[16] = {
        (cell & STONE) == 1 + own, (cell & STONE) == 2 - own, !(cell & STONE), left(position.stones) == 2,
        true, is_foul && own == BLACK, is_foul && own == WHITE, false,
        (cell & THREAT) != 0, (cell & ALLOWED) != 0, is_exact(rule, own), is_exact(rule, !own),
        has_fouls(rule, own), has_fouls(rule, !own), (cell & NEAR) != 0, false};
    for (int d = 0; d < 4; d++) {
      u32 stones[2] = {}, edges = 0;
      for (int j = 0; j <= 2 * K; j++) {
        int found = content(position, along(point, d, j - K));
        stones[0] |= (found == 1 + own) << j, stones[1] |= (found == 2 - own) << j, edges |= (found == EDGE) << j;
      }
      for (int side = 0; side < 2; side++) {
        int group = 2 * d + side;
        u64 bytes = (u64)facts[2 * group] << 48 | (u64)facts[2 * group + 1] << 56;
        for (int start = 1; start <= K; start++) {
          u32 window = ((1u << K) - 1) << start, ends = (window << 1 | window >> 1) & ~window;
          bool is_shut = window & (stones[!side] | edges) || (is_exact(rule, own ^ side) && ends & stones[side]);
          bytes += (u64)!is_shut << 8 * ones(window & stones[side]);
        }
        out[(u64)i * 8 + group] = bytes;
      }
    }
  }
}
